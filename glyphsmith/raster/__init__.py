"""Font files to bitmaps and shapes, through FreeType."""
