"""Plane geometry for compiled loops. A point is a complex number."""

from typing import Any

import numpy as np
from numba import njit

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
compiled = njit(cache=True, **_OPTIONS)
vectorised = njit(cache=True, fastmath=True, **_OPTIONS)
inner = njit(no_cpython_wrapper=True, **_OPTIONS)  # type: ignore[call-overload]
"""For a function that only compiled ones call. It compiles sooner, and is cached within them."""
ZERO: Any = np.int64(0)
"""An index that starts as a plain 0 makes numba compile all that it is passed to twice."""
_RUN = 16


def as_complex(pairs: np.ndarray) -> np.ndarray:
    """(..., 2) coordinates as points."""
    return np.ascontiguousarray(pairs, float).view(complex)[..., 0]


def as_pairs(points: np.ndarray) -> np.ndarray:
    return points[..., None].view(float)


@inner
def running_totals(counts: np.ndarray) -> np.ndarray:
    """From 0 to the sum."""
    totals = np.empty(len(counts) + 1, np.int64)
    totals[0] = 0
    for at in range(len(counts)):
        totals[at + 1] = totals[at] + counts[at]
    return totals


@inner
def on_cubic(a: complex, b: complex, c: complex, d: complex, t: float) -> complex:
    s = 1 - t
    return a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) + d * (t * t * t)


@inner
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inner
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@inner
def length(a: complex) -> float:
    return np.sqrt(dot(a, a))


@inner
def unit(a: complex) -> complex:
    return a * (1 / max(length(a), 1e-9))


@compiled
def ring_turns(ring: np.ndarray) -> np.ndarray:
    """The angle by which a closed polygon turns left at each vertex."""
    turns = np.empty(len(ring))
    for at in range(len(ring)):
        before, after = ring[at] - ring[at - 1], ring[(at + 1) % len(ring)] - ring[at]
        turns[at] = np.arctan2(cross(before, after), dot(before, after))
    return turns


@inner
def stray(points: np.ndarray, first: int, last: int) -> tuple[float, int]:
    """How far, and where, the points stray furthest from the line between two of them."""
    chord = points[last] - points[first]
    direction, reach = unit(chord), length(chord)
    worst, where = 0.0, (first + last) // 2
    for index in range(first + 1, last):
        offset = points[index] - points[first]
        offset -= direction * min(max(dot(offset, direction), 0.0), reach)
        if dot(offset, offset) > worst:
            worst, where = dot(offset, offset), index
    return np.sqrt(worst), where


@compiled
def crosses(points: np.ndarray, following: np.ndarray) -> bool:
    """Whether any edges cross. Each runs from a point to the one that `following` names."""
    runs = (len(points) + _RUN - 1) // _RUN
    boxes = np.full((runs, 4), np.inf)  # left, bottom, -right, -top
    for edge in range(len(points)):
        for point in (points[edge], points[following[edge]]):
            for side, value in enumerate((point.real, point.imag, -point.real, -point.imag)):
                boxes[edge // _RUN, side] = min(boxes[edge // _RUN, side], value)
    for first in range(runs):
        for second in range(first, runs):
            apart = False
            for side in range(4):
                apart |= boxes[first, side] > -boxes[second, side ^ 2]
            for i in range(first * _RUN, 0 if apart else min(len(points), (first + 1) * _RUN)):
                a, b = points[i], points[following[i]]
                for j in range(max(i + 1, second * _RUN), min(len(points), (second + 1) * _RUN)):
                    c, d = points[j], points[following[j]]
                    # Passing through a vertex counts. Sharing one, as neighbours do, does not.
                    one = cross(b - a, c - a) * cross(b - a, d - a)
                    other = cross(d - c, a - c) * cross(d - c, b - c)
                    if max(one, other) <= 0 and min(one, other) < 0:
                        return True
    return False
