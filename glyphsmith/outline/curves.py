"""Fitting one cubic to the points between two knots, and a whole contour knot by knot."""

import numpy as np

from glyphsmith.outline.knots import SMOOTH, Knots, next_knot, split
from glyphsmith.plane import ZERO, compiled, cross, dot, inner, length, on_cubic, stray, unit

_FITTED_POINTS = 16
_ROUNDS = 5
_SLIDING_WEIGHT = 0.004
"""Error along the curve hardly counts, so points slide freely and the fit converges quickly."""

Cubic = tuple[complex, complex, complex, complex]


@inner
def _nearest(curve: Cubic, point: complex, t: float) -> tuple[float, complex, complex]:
    """From a guess, the parameter nearest to a point, the curve's point there and its direction."""
    a, b, c, d = curve
    here, speed = a, b - a
    for step in range(3):
        if step:
            t = min(
                1.0,
                max(
                    0.0,
                    t + min(0.2, max(-0.2, dot(point - here, speed) / (dot(speed, speed) + 1e-6))),
                ),
            )
        s = 1 - t
        here = on_cubic(a, b, c, d, t)
        speed = (b - a) * (3 * s * s) + (c - b) * (6 * s * t) + (d - c) * (3 * t * t)
    return t, here, unit(speed)


@inner
def _boxed(anchor: complex, handle: complex, other: complex, smooth: bool) -> complex:
    """Keep a handle within the box of the curve's ends, so that the curve hides no extremum."""
    arm, room = handle - anchor, other - anchor
    x = min(max(arm.real, min(room.real, 0.0)), max(room.real, 0.0))
    y = min(max(arm.imag, min(room.imag, 0.0)), max(room.imag, 0.0))
    if smooth and x * arm.real > 0 and y * arm.imag > 0:
        return anchor + arm * min(x / arm.real, y / arm.imag)
    return anchor + complex(x, y)


@inner
def _solve(system: np.ndarray) -> None:
    """Gauss-Jordan on a positive definite 4x5 system. The answer is left in the last column."""
    for pivot in range(4):
        scale = 1 / system[pivot, pivot]
        for column in range(5):
            system[pivot, column] *= scale
        for row in range(4):
            factor = system[row, pivot] if row != pivot else 0.0
            for column in range(5):
                system[row, column] -= factor * system[pivot, column]


@inner
def _fit_cubic(points: np.ndarray, knots: Knots, first: int, last: int) -> tuple[Cubic, float, int]:
    """The best curve, its worst error and the place of that. Smooth ends keep their direction."""
    kinds, tangents, _ = knots
    a, d, steps = points[first], points[last], last - first
    smooth_a, smooth_d = kinds[first] == SMOOTH, kinds[last] == SMOOTH
    reach = max(1, steps // 8)
    out = tangents[first] if smooth_a else unit(points[first + reach] - a)
    back = -tangents[last] if smooth_d else unit(points[last - reach] - d)
    chord = length(d - a)
    b, c = a + out * (0.36 * chord), d + back * (0.36 * chord)
    count = min(_FITTED_POINTS, steps - 1)
    parameters, system = np.empty(count), np.empty((4, 5))
    for sample in range(count):
        parameters[sample] = (sample + 1) / (count + 1)
    for _round in range(_ROUNDS):
        # The unknowns move each handle along its tangent and, at a corner, across it.
        system[:] = 0.0
        system[0, 0] = system[2, 2] = 1e-4
        system[1, 1], system[3, 3] = 1e9 if smooth_a else 1e-3, 1e9 if smooth_d else 1e-3
        for sample in range(count):
            point = points[first + (sample + 1) * steps // (count + 1)]
            t, here, direction = _nearest((a, b, c, d), point, parameters[sample])
            parameters[sample] = t
            pull_b, pull_c = out * (3 * (1 - t) * (1 - t) * t), back * (3 * (1 - t) * t * t)
            terms = (pull_b, pull_b * 1j, pull_c, pull_c * 1j, point - here)
            for row in range(4):
                across, along = cross(direction, terms[row]), dot(direction, terms[row])
                metric = direction * complex(_SLIDING_WEIGHT * along, across)
                for column in range(5):
                    system[row, column] += dot(metric, terms[column])
        _solve(system)
        arm_b = (b - a) * out.conjugate() + complex(system[0, 4], system[1, 4])
        arm_c = (c - d) * back.conjugate() + complex(system[2, 4], system[3, 4])
        b = _boxed(a, a + out * complex(max(arm_b.real, 0.1 * chord), arm_b.imag), d, smooth_a)
        c = _boxed(d, d + back * complex(max(arm_c.real, 0.1 * chord), arm_c.imag), a, smooth_d)
        overrun = dot(b - a + d - c, d - a) / max(1.2 * chord * chord, 1e-9)
        if overrun > 1:  # handles that pass each other make the curve double back
            b, c = a + (b - a) * (1 / overrun), d + (c - d) * (1 / overrun)
    error, worst, t = 0.0, first + 1, 0.0
    for index in range(first + 1, last):
        t, here, _ = _nearest((a, b, c, d), points[index], min(1.0, t + 1 / steps))
        if length(points[index] - here) > error:
            error, worst = length(points[index] - here), index
    return (a, b, c, d), error, worst


@compiled
def fit_segments(points: np.ndarray, knots: Knots, tolerance: float) -> np.ndarray:
    """(segments, 4) points from the first knot to the last, adding knots where they are needed."""
    kinds, tangents, lines = knots
    segments, count, first = np.empty((len(points), 4), np.complex128), 0, ZERO
    while first < len(points) - 1:
        last = next_knot(kinds, first)
        start, end = points[first], points[last]
        segment = (start, start, end, end)
        straight = lines[first] or last - first < 2
        if not straight and stray(points, first, last)[0] < 0.4 * tolerance:
            straight = True
            for index in (first, last):  # but not at the price of a kink
                straight &= (
                    kinds[index] != SMOOTH or abs(cross(tangents[index], unit(end - start))) < 0.05
                )
        if not straight:
            segment, error, worst = _fit_cubic(points, knots, first, last)
            if error > tolerance:
                split(points, knots, first, last, worst, tolerance)
                continue
        for corner in range(4):
            segments[count, corner] = segment[corner]
        count, first = count + 1, last
    # Marking a line moves its ends, and one of them may have ended a finished segment.
    for number in range(count):
        shift = segments[(number + 1) % count, 0] - segments[number, 3]
        segments[number, 2] += shift
        segments[number, 3] = segments[(number + 1) % count, 0]
    return segments[:count]


@compiled
def rounded(segments: np.ndarray) -> np.ndarray:
    """Whole units, without the segments that this empties or leaves in line with the one before."""
    kept, count = np.empty_like(segments), 0
    for segment in segments:
        for corner in range(4):
            kept[count, corner] = complex(
                np.rint(segment[corner].real), np.rint(segment[corner].imag)
            )
        a, b, c, d = kept[count, 0], kept[count, 1], kept[count, 2], kept[count, 3]
        if a == d:
            continue
        if cross(b - a, d - a) == 0 and cross(c - a, d - a) == 0:
            kept[count, 1], kept[count, 2] = a, d
            start = kept[count - 1, 0]
            after_line = count > 0 and kept[count - 1, 1] == start and kept[count - 1, 2] == a
            if (
                after_line
                and dot(a - start, d - a) > 0
                and abs(cross(a - start, unit(d - start))) < 0.6
            ):
                kept[count - 1, 2] = kept[count - 1, 3] = d
                continue
        count += 1
    return kept[:count]
