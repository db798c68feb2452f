"""Where a designer would put points: at corners, at the ends of straight runs, and at extrema.

A contour is an open run of points whose last repeats its first. Three arrays go with it: the kind
of knot at each point, the direction there if it is smooth, and whether a line starts there.
"""

import numpy as np

from glyphsmith.outline.corners import STEP_UNITS
from glyphsmith.plane import ZERO, compiled, cross, dot, inner, length, stray, unit

NONE, CORNER, SMOOTH = 0, 1, 2
_SHORTEST_LINE_STEPS = int(27 / STEP_UNITS)
_LEVEL_SLOPE = 0.06
"""A line that leans less than this, and strays within the tolerance, is made exactly level."""

Knots = tuple[np.ndarray, np.ndarray, np.ndarray]


@inner
def next_knot(kinds: np.ndarray, first: int) -> int:
    last = first + 1
    while last < len(kinds) - 1 and kinds[last] == NONE:
        last += 1
    return last


@inner
def _extent(
    points: np.ndarray, at: int, end: int, origin: complex, direction: complex, band: float
) -> int:
    """The last point from `at` toward `end` that is still within `band` of a line."""
    step = 1 if end > at else -1
    while at != end and abs(cross(direction, points[at + step] - origin)) <= band:
        at += step
    return at


@inner
def mark_line(
    points: np.ndarray,
    knots: Knots,
    span: tuple[int, int],
    seed: tuple[int, int],
    direction: complex,
    band: float,
) -> int:
    """Mark the straight run around the points of `seed`, if it is one. Returns its end, or 0."""
    kinds, tangents, lines = knots
    first, last = span
    start, end = seed
    origin, middle = 0j, 0
    for _ in range(2):  # the seed may lie partly on a bend, so the run is centred again
        middle, quarter, origin = (start + end) // 2, (end - start) // 4, 0j
        for index in range(middle - quarter, middle + quarter + 1):
            origin += points[index] * (1 / (2 * quarter + 1))
        start = _extent(points, middle, first, origin, direction, band)
        end = _extent(points, middle, last, origin, direction, band)
    seeming = end - start
    # An arc that is one band from its tangent is four bands away at twice the distance, so it
    # began as far inside the run as that takes.
    start = (
        2 * start - _extent(points, start, first, origin, direction, 4 * band)
        if start > first + 1
        else first
    )
    end = (
        2 * end - _extent(points, end, last, origin, direction, 4 * band)
        if end < last - 1
        else last
    )
    if end - start < max(_SHORTEST_LINE_STEPS, 0.5 * seeming):
        return 0
    if start <= first and kinds[first] == SMOOTH:
        start = first + 2
    if end >= last and kinds[last] == SMOOTH:
        end = last - 2
    direction = direction if dot(direction, points[end] - points[start]) > 0 else -direction
    for index in (start, end):
        points[index] = origin + direction * dot(points[index] - origin, direction)
        if kinds[index] == NONE:
            kinds[index], tangents[index] = SMOOTH, direction
    lines[start] = True
    return end


@inner
def _mark_whole_line(
    points: np.ndarray, knots: Knots, first: int, last: int, tolerance: float
) -> None:
    chord = points[last] - points[first]
    # A short side may stray less, or small curves would turn into polygons.
    if stray(points, first, last)[0] > min(tolerance, 0.6 + 0.025 * length(chord)):
        return
    knots[2][first] = True
    for axis in (1 + 0j, 1j):
        if abs(cross(axis, chord)) <= min(1.6 * tolerance, 1 + _LEVEL_SLOPE * length(chord)):
            height = 0.0
            for index in range(first, last + 1):
                height += cross(axis, points[index]) / (last - first + 1)
            for index in (first, last):
                points[index] += axis * 1j * (height - cross(axis, points[index]))


@inner
def _mark_level_lines(
    points: np.ndarray, knots: Knots, first: int, last: int, axis: complex, band: float
) -> None:
    start = first
    while start < last - _SHORTEST_LINE_STEPS:
        end = start
        low = high = cross(axis, points[start])
        while end < last:
            height = cross(axis, points[end + 1])
            low, high = min(low, height), max(high, height)
            if high - low > 1.5 * band:
                break
            end += 1
        marked = 0
        if end - start >= _SHORTEST_LINE_STEPS:
            marked = mark_line(points, knots, (first, last), (start, end), axis, band)
        if marked:
            first = start = max(marked, start + 1)
        else:
            start += max(1, (end - start) // 3)


@inner
def _mark_extrema(
    points: np.ndarray, knots: Knots, first: int, last: int, axis: complex, band: float
) -> None:
    """Mark where the contour turns back along `axis` by more than `band`."""
    heading, peak = 0.0, first
    for index in range(first + 1, last + 1):
        rise = cross(axis, points[index] - points[peak])
        if rise * heading > 0:
            peak = index
        elif abs(rise) > band:
            if heading:
                # The middle of the summit is steadier than its highest point.
                before = _extent(points, peak, first, points[peak], axis, band / 2)
                after = _extent(points, peak, last, points[peak], axis, band / 2)
                at = (before + after) // 2
                if knots[0][at] == NONE:
                    points[at] += axis * 1j * cross(axis, points[peak] - points[at])
                    forward = dot(axis, points[at + 1] - points[at - 1]) > 0
                    knots[0][at], knots[1][at] = SMOOTH, axis if forward else -axis
            heading, peak = 1.0 if rise > 0 else -1.0, index


@compiled
def mark_knots(points: np.ndarray, knots: Knots, tolerance: float) -> None:
    """Add lines and extrema between the corners, and move those points onto them."""
    kinds, _, lines = knots
    for task in range(5):
        axis = 1j if task % 2 else 1 + 0j
        first = ZERO
        while first < len(points) - 1:
            last = next_knot(kinds, first)
            if lines[first]:
                pass
            elif task == 0:
                _mark_whole_line(points, knots, first, last, tolerance)
            elif task <= 2:
                _mark_level_lines(points, knots, first, last, axis, 0.5 * tolerance)
            else:
                _mark_extrema(points, knots, first, last, axis, 0.5 * tolerance)
            first = last


@inner
def split(
    points: np.ndarray, knots: Knots, first: int, last: int, worst: int, tolerance: float
) -> None:
    """Add knots to a span that one curve cannot follow: a slanting line, or else one point."""
    band, best, start = 0.5 * tolerance, (first, first), first
    while start < last - _SHORTEST_LINE_STEPS:
        end = start + _SHORTEST_LINE_STEPS
        while end <= last and stray(points, start, end)[0] < band:
            best = (start, end) if end - start > best[1] - best[0] else best
            end += 1 + (end - start) // 8
        start += (end - start) // 3
    size = best[1] - best[0]
    if 0.3 * (last - first) < size:
        seed = (best[0] + size // 6, best[1] - size // 6)
        if mark_line(
            points, knots, (first, last), seed, unit(points[seed[1]] - points[seed[0]]), band
        ):
            return
    margin = max(1, (last - first) // 3)
    at = min(max(worst, first + margin), last - margin)
    reach = min(4, margin)
    knots[0][at], knots[1][at] = SMOOTH, unit(points[at + reach] - points[at - reach])
