"""What all effects share: their interface, and fields around a glyph wherever it lies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from glyphsmith.field import field_of, shape_of, values_at
from glyphsmith.fit.library import plain_shape
from glyphsmith.frame import (
    CAP_HEIGHT_UNITS,
    FINE_PX,
    IDEOGRAPH_MIDDLE_UNITS,
    SIDE_UNITS,
    UNITS_PER_EM,
    Placement,
    enclose,
)
from glyphsmith.outline.trace import trace
from glyphsmith.plane import as_pairs
from glyphsmith.shape import Shape

PIXEL_UNITS = SIDE_UNITS / FINE_PX
Samples = Mapping[str, Shape]
_LEAST_PIECE_UNITS = 400.0


class Effect(Protocol):
    @property
    def name(self) -> str: ...

    def removed(self, sample: Shape) -> Shape:
        """The plain letter under a sample. Empty if there is none."""

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        """A `square` glyph keeps its place in the ideograph's square, and has little room."""


@dataclass(frozen=True)
class Canvas:
    """Fields of shapes in font units, over a frame that is placed around one glyph."""

    placement: Placement

    @staticmethod
    def around(shape: Shape, margin_units: float = 0.0) -> "Canvas":
        return Canvas(enclose(shape.box.grown(margin_units)))

    def field(self, shape: Shape, reach_units: float = 2 * PIXEL_UNITS) -> np.ndarray:
        scale = self.placement.scale
        return field_of(shape.placed(self.placement), FINE_PX, reach_units * scale) / scale

    def shape(self, field: np.ndarray, level: float = 0.0) -> Shape:
        return shape_of(field, level).simplified(0.25).placed(self.placement.inverse())

    def sampled(self, field: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The field at some places, which are complex numbers."""
        scale, dx, dy = self.placement
        points = as_pairs(places.ravel() * scale + complex(dx, dy))
        return values_at(field, points).reshape(places.shape)

    def traced(self, field: np.ndarray) -> Shape:
        """The field's shape, with the corners that a field wears off."""
        return trace(self.shape(field)).flattened()

    def closed(self, shape: Shape, radius_units: float) -> np.ndarray:
        """The field of the shape with gaps under twice this width filled, and corners kept."""
        return self.field(
            shape.grown(radius_units).grown(-radius_units), radius_units + PIXEL_UNITS
        )


def regions(mask: np.ndarray) -> tuple[np.ndarray, range]:
    """A label for each pixel, and the labels of the mask's connected parts."""
    count, labels = cv2.connectedComponents(mask.astype(np.uint8), connectivity=4)
    return labels, range(1, count)


def only(field: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The field without those of its parts that lie outside the mask `kept`."""
    return np.where(kept, field, -np.abs(field))


class Topology(NamedTuple):
    pieces: int
    holes: int

    @staticmethod
    def of(shape: Shape) -> "Topology":
        return Topology(*(shape.count(side, _LEAST_PIECE_UNITS) for side in (1, -1)))


def usual_topologies(samples: Samples) -> dict[str, Topology]:
    """Those of the samples' characters in a plain face."""
    return {char: Topology.of(shape) for char in samples if (shape := plain_shape(char))}


def likeness(samples: Samples, remade: Samples) -> float:
    """The IoU of the samples with their remade forms, leaving out the worst quarter."""
    scores = []
    for char, sample in samples.items():
        canvas = Canvas.around(sample, 40)
        a, b = (canvas.field(shape) > 0 for shape in (sample, remade[char]))
        scores.append((a & b).sum() / max((a | b).sum(), 1))
    return float(np.mean(sorted(scores)[len(scores) // 4 :]))


def inset(margins: np.ndarray, square: bool) -> Placement:
    """Shrinks a glyph to make room for left, bottom, right and top margins around it."""
    left, bottom, right, top = margins
    if not square:
        return Placement(1 - (bottom + top) / CAP_HEIGHT_UNITS, 0.0, bottom)
    scale = 1 - 0.8 * max(left + right, bottom + top) / UNITS_PER_EM
    x, y = (middle * (1 - scale) for middle in (UNITS_PER_EM / 2, IDEOGRAPH_MIDDLE_UNITS))
    return Placement(scale, x + (left - right) / 2, y + (bottom - top) / 2)


def swept(shape: Shape, offset: complex) -> Shape:
    """All that the shape passes over as it moves by `offset`."""
    step = np.array([offset.real, offset.imag])
    leading = (shape.edges[:, ::-1] * (1, -1)) @ step > 0
    ends = np.stack([shape.points, shape.points + shape.edges], 1) + leading[:, None, None] * step
    return Shape(ends.reshape(-1, 2), 2 * shape.offsets).united()


def margins_of(offset: complex, line_units: float = 0.0) -> np.ndarray:
    return line_units + np.array([-offset.real, -offset.imag, offset.real, offset.imag]).clip(0)


def offset_between(samples: Samples, inner: Samples) -> complex:
    """How much further the samples reach beyond their inner parts on one side than on the other."""
    gaps = [np.subtract(samples[char].box, part.box) for char, part in inner.items() if part]
    left, bottom, right, top = np.median(gaps, axis=0)
    return complex(left + right, bottom + top)
