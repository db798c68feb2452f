"""Plane geometry for compiled loops. A point is a complex number."""

import numpy as np
from numba import njit

compiled = njit(cache=True, nogil=True, error_model="numpy")


@compiled
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@compiled
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@compiled
def length(a: complex) -> float:
    return np.sqrt(dot(a, a))


@compiled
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


@compiled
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
