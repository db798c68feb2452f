"""Distance fields to font outlines."""
