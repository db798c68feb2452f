"""From outlines to a typeface: spacing, accented letters, alternates, anchors and kerning.

A glyph's key is its character, followed by a suffix such as ".vert" if no character maps to it.
Lengths are in thousandths of the em.
"""
