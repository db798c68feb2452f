"""A shape's dense polygons to the few lines and curves that a font holds."""

import numpy as np

from glyphsmith.glyph import Outline
from glyphsmith.outline.corners import STEP_UNITS, evenly_spaced, sharpen_corners
from glyphsmith.outline.curves import fit_segments, rounded
from glyphsmith.outline.knots import CORNER, Knots, mark_knots
from glyphsmith.shape import Shape

TOLERANCE_UNITS = 2.5
SPECK_AREA_UNITS = 120.0
_BLUR_RANGE_UNITS = (6.0, 12.0)
"""The least is what a corner loses on each side in a field of the fine size."""


def trace(shape: Shape, blur_units: float = 0.0, tolerance_units: float | None = None) -> Outline:
    """An outline in whole units that stays within `tolerance_units` of the shape, plus rounding.

    Within `blur_units` of a corner it runs on to where the sides meet. The default tolerance grows
    with the blur, since noise is not worth following.
    """
    from glyphsmith.outline.overlaps import without_overlaps  # training needs no font libraries

    return without_overlaps(fitted_outline(shape, blur_units, tolerance_units))


def fitted_outline(shape: Shape, blur_units: float, tolerance_units: float | None) -> Outline:
    """As `trace` gives it, but edges that ran very close may cross."""
    blur_units = float(np.clip(blur_units, *_BLUR_RANGE_UNITS))
    tolerance = tolerance_units or TOLERANCE_UNITS * blur_units / _BLUR_RANGE_UNITS[0]
    wear = round(blur_units / STEP_UNITS)
    rings = shape.without_specks(SPECK_AREA_UNITS).rings()
    contours = (_contour(evenly_spaced(ring), float(tolerance), wear) for ring in rings)
    return Outline.of(contours)


def _no_knots(count: int) -> Knots:
    return np.zeros(count, np.int8), np.zeros(count, complex), np.zeros(count, bool)


def _contour(ring: np.ndarray, tolerance: float, wear: int) -> np.ndarray:
    count = len(ring)
    corners = sharpen_corners(ring, wear, tolerance)
    if len(corners):
        start = corners[0]
        points, knots = np.concatenate([ring[start:], ring[: start + 1]]), _no_knots(count + 1)
        knots[0][corners - start] = knots[0][-1] = CORNER
        mark_knots(points, knots, tolerance)
        points[0] = points[-1] = points[0] + points[-1] - ring[start]  # either may have moved
    else:
        # With no corner to start from, the knots are found over three laps and one lap is kept.
        laps, marks = np.tile(ring, 3), _no_knots(3 * count)
        mark_knots(laps, marks, tolerance)
        start = count + int(np.argmax(marks[0][count : 2 * count] > 0))
        lap = start + np.arange(count + 1) % count
        points, knots = laps[lap], (marks[0][lap], marks[1][lap], marks[2][lap])
    return rounded(fit_segments(points, knots, tolerance))
