"""Ways to redraw a shape. Fitting uses them, and so do the synthetic training styles."""

from typing import NamedTuple

import numpy as np

from glyphsmith.field import field_of, shape_of
from glyphsmith.frame import FINE_PX, SIDE_UNITS
from glyphsmith.shape import Shape

_MITRE_LIMIT = 2.0


class Pen(NamedTuple):
    """A change to every stroke of a glyph."""

    grow_x_units: float = 0.0
    """Added to each side of upright strokes. Negative to thin them."""
    grow_y_units: float = 0.0
    """The same for level strokes."""
    radius_units: float = 0.0
    """Outward corners are rounded to this."""


def pushed(shape: Shape, grow_x: float, grow_y: float) -> Shape:
    """Move every edge outward and keep the corners. Edges may cross afterwards."""
    after = shape.edges / np.hypot(*shape.edges.T).clip(1e-9)[:, None]
    before = np.empty_like(after)
    before[shape.following] = after
    cosine = (before * after).sum(axis=1, keepdims=True)
    mitre = (before + after) / (1 + cosine).clip(2 / _MITRE_LIMIT**2)
    return shape.with_points(shape.points + mitre[:, ::-1] * (grow_x, -grow_y))


def redrawn_edge(shape: Shape, pen: Pen, size_px: int = FINE_PX) -> Shape:
    """A shape in the frame, drawn with the pen."""
    pixel_units = SIDE_UNITS / size_px
    radius = pen.radius_units
    core = pushed(shape, pen.grow_x_units - radius, pen.grow_y_units - radius)
    # Crossed edges leave false valleys inside the ink, so the true edge is found again.
    edge = shape_of(field_of(core, size_px, radius + 1.5 * pixel_units), -radius)
    return edge.simplified(0.06 * pixel_units)


def redrawn(shape: Shape, pen: Pen, size_px: int = FINE_PX) -> np.ndarray:
    """The field of `redrawn_edge`."""
    return field_of(redrawn_edge(shape, pen, size_px), size_px)
