"""From a glyph image's ink to its edge, at the best precision that its size allows."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from glyphsmith.frame import UNITS_PER_EM, Placement
from glyphsmith.shape import Shape

Enlarge = Callable[[np.ndarray], np.ndarray]
"""From ink to a finer field that is positive in the ink."""

_LARGEST_ENLARGED_EM_PX = 150
_DUST_SHARE = 0.003
"""An island this much smaller than the glyph's largest piece is dust. Real dots are 2% or more."""
_PADDING_PX = 6


class Edge(NamedTuple):
    shape: Shape
    """In font units."""
    blur_units: float
    """How large a detail the image may have lost."""


def rough_edge(ink: np.ndarray) -> Shape:
    """In pixels from the lower left. Empty for a blank image."""
    shape = Shape.around(ink, 0.5)
    return (
        shape.without_specks(_DUST_SHARE * shape.areas.max(), islands_only=True) if shape else shape
    )


def fine_edge(ink: np.ndarray, placement: Placement, enlarge: Enlarge) -> Edge:
    """`placement` maps the image's pixels to font units."""
    bilevel = np.mean((ink > 0.1) & (ink < 0.9)) < 1e-4
    # Only the inked part is worked on: samples may be small marks on a large canvas.
    left, top, width, height = cv2.boundingRect((ink > 0.1).astype(np.uint8))
    crop = np.pad(ink[top : top + height, left : left + width], _PADDING_PX)
    corner = Placement(1, left - _PADDING_PX, len(ink) - top - height - _PADDING_PX)
    if UNITS_PER_EM / placement.scale <= _LARGEST_ENLARGED_EM_PX:
        field = enlarge(crop)
        shape = Shape.around(field, 0).scaled(len(crop) / len(field), len(crop) / len(field))
        blur_px = 0.7 if bilevel else 0.3
    else:
        shape = Shape.around(cv2.GaussianBlur(crop, (0, 0), 0.9) if bilevel else crop, 0.5)
        blur_px = 2.8 if bilevel else 1.2
    shape = shape.placed(corner) or rough_edge(ink)
    shape = shape.without_specks(_DUST_SHARE * shape.areas.max(), islands_only=True)
    return Edge(shape.placed(placement), blur_px * placement.scale)
