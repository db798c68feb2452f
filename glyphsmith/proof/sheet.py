"""Grids of glyph images."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

_LABEL_PX = 200


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def sheet(rows: Sequence[tuple[str, Sequence[np.ndarray]]]) -> bytes:
    """A PNG with one labelled row of equal square images, ink 1 and paper 0, for each entry."""
    side = len(rows[0][1][0])
    columns = max(len(images) for _, images in rows)
    page = Image.new("L", (_LABEL_PX + columns * side, len(rows) * side), 255)
    for row, (label, images) in enumerate(rows):
        ImageDraw.Draw(page).text((6, row * side + 8), label, fill=0, font_size=13)
        strip = Image.fromarray((255 - np.hstack(images) * 255).astype(np.uint8))
        page.paste(strip, (_LABEL_PX, row * side))
    return png(page)
