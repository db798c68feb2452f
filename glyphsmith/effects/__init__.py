"""Treatments of whole letters that no network of this size learns, such as pixels and outlines.

Each module finds its effect in the samples and takes it off them. The plain letters that are left
go through fitting and the generator, and the effect is then put on every made glyph.
"""
