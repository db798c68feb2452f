"""Tracing with potracer. It is GPL, so it is an optional extra and only this module imports it."""

from typing import Any

import numpy as np
from fontTools.misc.bezierTools import solveQuadratic, splitCubicAtT

from glyphsmith.errors import GlyphsmithError
from glyphsmith.field import field_of
from glyphsmith.frame import BOTTOM_UNITS, FINE_PX, SIDE_UNITS, enclose
from glyphsmith.glyph import Outline
from glyphsmith.outline.curves import rounded
from glyphsmith.shape import Shape

try:
    import potrace
except ImportError as error:
    raise GlyphsmithError(
        "--tracer potrace needs potracer, which is under the GPL and so is not installed with "
        "glyphsmith. Run `pip install potracer`, or leave the option out."
    ) from error


def trace(shape: Shape, blur_units: float = 0.0) -> Outline:
    """Potrace sees only pixels, so it has no use for `blur_units`."""
    placement = enclose(shape.box)
    ink = field_of(shape.placed(placement), FINE_PX, 1.0) > 0
    scale, dx, dy = placement.inverse()
    return trace_bitmap(ink, scale * SIDE_UNITS / FINE_PX, complex(dx, dy + scale * BOTTOM_UNITS))


def trace_bitmap(
    ink: np.ndarray, pixel_units: float, lower_left: complex, extrema: bool = True
) -> Outline:
    """Without `extrema` the curves are just as potracer gives them."""

    def point(at: Any) -> complex:
        return complex(at.x, at.y) * pixel_units + lower_left

    contours = []
    # Potrace takes False for ink. With the rows reversed y is up, and the ink on the left.
    bitmap = potrace.Bitmap(~ink[::-1])
    try:
        curves = bitmap.trace()
    except ValueError:  # its joining of curves takes the root of a negative number on rare shapes
        curves = bitmap.trace(opticurve=False)
    for curve in curves:
        segments: list[tuple[complex, ...]] = []
        here = point(curve.start_point)
        for segment in curve.segments:
            end = point(segment.end_point)
            if segment.is_corner:
                corner = point(segment.c)
                segments += [(here, here, corner, corner), (corner, corner, end, end)]
            else:
                cubic = (here, point(segment.c1), point(segment.c2), end)
                segments += _cut_at_extrema(*cubic) if extrema else [cubic]
            here = end
        contours.append(rounded(np.array(segments)))
    return Outline.of(contours)


def _cut_at_extrema(*cubic: complex) -> list[tuple[complex, ...]]:
    points = [(point.real, point.imag) for point in cubic]
    cuts = {
        t
        for a, b, c, d in zip(*points, strict=True)
        for t in solveQuadratic(d - a + 3 * (b - c), 2 * (a - 2 * b + c), b - a)
        if 0.02 < t < 0.98
    }
    return [
        tuple(complex(*point) for point in part) for part in splitCubicAtT(*points, *sorted(cuts))
    ]
