"""A font's glyphs as the images that a user would bring."""

import string
from pathlib import Path

import numpy as np
from PIL import Image

from glyphsmith.raster.face import Face


def glyph_image(
    face: Face,
    char: str,
    em_px: int,
    side_px: int,
    baseline_px: float,
    origin_px: float | None = None,
) -> Image.Image:
    """Black on a white square. With no origin, the ink is centred across it."""
    shift = (origin_px or 0, side_px - baseline_px)
    ink, left, top = face.render(face.glyph_id(char), em_px, shift)
    image = Image.new("L", (side_px, side_px), 255)
    corner = ((side_px - ink.shape[1]) // 2 if origin_px is None else left, side_px - top)
    image.paste(0, corner, Image.fromarray(np.ascontiguousarray(ink)))
    return image


def write_style(
    face: Face, folder: Path, chars: str = string.ascii_letters, em_px: int = 256
) -> Path:
    folder.mkdir(parents=True)
    for char in chars:
        # Code point names, because A.png and a.png are one file on Windows and macOS.
        image = glyph_image(face, char, em_px, em_px * 3 // 2, em_px * 9 // 8)
        image.save(folder / f"U+{ord(char):04X}.png", optimize=True)
    return folder
