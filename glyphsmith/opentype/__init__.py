"""A typeface to font files. A new font is made as an old one is extended: from an empty one."""
