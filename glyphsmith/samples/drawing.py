"""From a glyph image's ink to its edge, at the best precision that its size allows."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from glyphsmith.frame import UNITS_PER_EM, Placement
from glyphsmith.samples.specks import DUST_SHARE
from glyphsmith.shape import Shape

Enlarge = Callable[[np.ndarray], np.ndarray]
"""From ink to a finer field that is positive in the ink."""

_LARGEST_ENLARGED_EM_PX = 150
_PADDING_PX = 6
_LARGEST_EMS = 15


class Edge(NamedTuple):
    shape: Shape
    """In font units."""
    blur_units: float
    """How large a detail the image may have lost."""


@dataclass(frozen=True)
class Patch:
    """The inked part of a canvas, packed so that thousands fit in memory.

    Places on the canvas are in the pixels or units of its file, from the lower left.
    """

    packed: bytes
    columns: int
    to_canvas: Placement
    canvas_size: tuple[float, float]
    """Width and height."""

    @staticmethod
    def of(ink: np.ndarray, zoom: float = 1.0) -> "Patch | None":
        """From ink between 0 and 1, at `zoom` times the size of the canvas. None if blank."""
        if ink.max() <= 0.51:
            return None
        left, top, width, height = cv2.boundingRect((ink > 0.1).astype(np.uint8))
        crop = np.pad(ink[top : top + height, left : left + width], _PADDING_PX)
        corner = (left - _PADDING_PX, len(ink) - top - height - _PADDING_PX)
        return Patch(
            zlib.compress(np.rint(crop * 255).astype(np.uint8).tobytes(), 1),
            crop.shape[1],
            Placement(1 / zoom, corner[0] / zoom, corner[1] / zoom),
            (ink.shape[1] / zoom, len(ink) / zoom),
        )

    def ink(self) -> np.ndarray:
        levels = np.frombuffer(zlib.decompress(self.packed), np.uint8)
        return levels.reshape(-1, self.columns) / np.float32(255)

    def with_ink(self, ink: np.ndarray) -> "Patch | None":
        """Some of its ink, on the same canvas."""
        part = Patch.of(ink, 1 / self.to_canvas.scale)
        return part and part.on_canvas(self.canvas_size, *self.to_canvas[1:])

    def on_canvas(self, size: tuple[float, float], dx: float, dy: float) -> "Patch":
        """Moved by this much onto another canvas."""
        scale, x, y = self.to_canvas
        return replace(self, to_canvas=Placement(scale, x + dx, y + dy), canvas_size=size)

    def rough_edge(self) -> Shape:
        """On the canvas."""
        return _dusted(Shape.around(self.ink(), 0.5)).placed(self.to_canvas)

    def is_vast(self, placement: Placement) -> bool:
        """Whether it would be far larger than any glyph."""
        side_px = max(self.ink().shape) - 2 * _PADDING_PX
        return side_px * self.to_canvas.scale * placement.scale > _LARGEST_EMS * UNITS_PER_EM

    def fine_edge(self, placement: Placement, enlarge: Enlarge) -> Edge:
        """`placement` maps the canvas to font units."""
        ink, units_per_px = self.ink(), placement.scale * self.to_canvas.scale
        bilevel = np.mean((ink > 0.1) & (ink < 0.9)) < 1e-4
        if UNITS_PER_EM / units_per_px <= _LARGEST_ENLARGED_EM_PX:
            field = enlarge(ink)
            shape = Shape.around(field, 0).scaled(len(ink) / len(field), len(ink) / len(field))
            blur_px = 0.7 if bilevel else 0.3
        else:
            shape = Shape.around(cv2.GaussianBlur(ink, (0, 0), 0.9) if bilevel else ink, 0.5)
            blur_px = 2.8 if bilevel else 1.2
        shape = _dusted(shape).placed(self.to_canvas) if shape else self.rough_edge()
        return Edge(shape.placed(placement), blur_px * units_per_px)


def _dusted(shape: Shape) -> Shape:
    return shape.without_specks(DUST_SHARE * shape.areas.max(), islands_only=True)
