"""Matching content faces to samples, with no network."""
