"""Outlines to an OpenType font."""
