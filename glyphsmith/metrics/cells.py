"""The images that every score is taken from."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from glyphsmith.raster.face import Face

CELL_PX = 56
_FILL, _PROBE_PX = 0.8, 200


def cells(glyphs: Sequence[tuple[Face, int]], cell_px: int = CELL_PX) -> np.ndarray:
    """(glyphs, cell_px, cell_px) centred ink. One scale makes the median glyph fill 80%."""
    size_px = np.median([max(face.render(n, _PROBE_PX)[0].shape) for face, n in glyphs])
    em_px = float(_PROBE_PX * _FILL * cell_px / size_px)
    images = []
    for face, glyph_id in glyphs:
        ink, cell = face.render(glyph_id, em_px)[0], Image.new("L", (cell_px, cell_px))
        cell.paste(Image.fromarray(ink), ((cell_px - ink.shape[1]) // 2, (cell_px - len(ink)) // 2))
        images.append(np.asarray(cell))
    return np.stack(images) / np.float32(255)
