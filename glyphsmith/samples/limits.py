"""How much input is read. docs/samples.md states these."""

MOST_PIXELS = 150_000_000
MOST_FILE_BYTES = 500_000_000
MOST_ZIP_BYTES = 4_000_000_000
"""Unpacked."""
MOST_FILES = 100_000
"""Of any kind, in a folder with its subfolders or in a zip."""
MOST_UNNAMED = 500
"""Images whose names say no character, and pages of one file."""
