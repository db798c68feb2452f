"""Stroke ends: finding them, and making them flared, wedged, pointed or cut at an angle."""

import math
from typing import NamedTuple

import numpy as np

from glyphsmith.plane import compiled, cross, dot, inner, length, ring_turns, unit
from glyphsmith.shape import Shape

_STEP_UNITS = 14.0
_BEND, _CORNER, _END_TURN = 0.16, 0.6, 2.45
"""Turns in radians: at a vertex that is not flat, at a corner, and around a whole stroke end."""


class Terminals(NamedTuple):
    """Amounts are shares of the stroke width. Directions are those in which an end points."""

    flare: float
    """How much wider every end is. At -1 it comes to a point."""
    toward: complex
    """More flare for ends that point this way, and less for those that point away."""
    along: complex
    """The same for both ends of strokes along an axis, given as twice its angle."""
    length: float
    hollow: float
    """1 for straight sides, and more for concave ones."""
    skew: float
    """The tangent of the angle by which the cut is turned."""

    @staticmethod
    def random(rng: np.random.Generator) -> "Terminals":
        def bias(chance: float) -> complex:
            way = np.exp(2j * np.pi * rng.random())
            return complex(rng.uniform(0.25, 1.0) * way * (rng.random() < chance))

        return Terminals(
            flare=float(rng.uniform(-0.8, 0.8)) * (rng.random() < 0.6),
            toward=bias(0.65),
            along=bias(0.25),
            length=float(np.exp(rng.uniform(0.3, 2.3))),
            hollow=float(1 + 1.5 * rng.random() ** 2),
            skew=float(rng.uniform(-0.9, 0.9)) * (rng.random() < 0.35),
        )


def with_terminals(shape: Shape, stroke_units: float, terminals: Terminals) -> Shape:
    """Edges may cross afterwards."""
    rings = shape.subdivided(_STEP_UNITS).rings()
    return Shape.of_rings(_reshaped(ring, stroke_units, terminals) for ring in rings)


def lengthened(shape: Shape, stroke_units: float, extra_units: float) -> Shape:
    """With every free stroke end run on, or cut back. Edges may cross afterwards."""
    rings = shape.simplified(1.5).subdivided(_STEP_UNITS).rings()
    for ring in rings:
        for first, last, way in _ends(ring, ring_turns(ring), stroke_units):
            ring[np.arange(first, last + 1) % len(ring)] += way * extra_units
    return Shape.of_rings(rings)


def footless(shape: Shape, stroke_units: float) -> Shape:
    """Without the stubs under the corners of boxes such as 口, which rounded faces leave out."""
    rings = [ring.copy() for ring in shape.rings()]
    for ring in rings:
        turns, count = ring_turns(ring), len(ring)
        for first, last, way in _ends(ring, turns, stroke_units):
            if last != first + 1 or way.imag > -0.99:
                continue
            ends, joints = np.array([first, last]) % count, np.array([first - 1, last + 1]) % count
            rises, width = (ring[joints] - ring[ends]).imag, abs(np.diff(ring[ends])[0])
            short = rises.argmin()
            if turns[joints[short]] < -1.3 and rises[short] < min(1.25 * width, 0.4 * rises.max()):
                ring[ends] = ring[ends].real + 1j * ring[joints[short]].imag
                ring[ends[short]] = ring[joints[short]]
    return Shape.of_rings(ring[ring != np.roll(ring, 1)] for ring in rings)


@inner
def _side(ring: np.ndarray, turns: np.ndarray, at: int, step: int) -> float:
    """How much of the side that leaves a stroke end belongs to that end."""
    walked = turned = 0.0
    for _ in range(len(ring)):
        walked += length(ring[(at + step) % len(ring)] - ring[at])
        at = (at + step) % len(ring)
        turned += turns[at]
        if abs(turns[at]) > _CORNER or abs(turned) > 1.1:
            break
    return walked * (0.65 if turns[at] > _BEND else 1.0)


@compiled
def _ends(ring: np.ndarray, turns: np.ndarray, stroke: float) -> list[tuple[int, int, complex]]:
    """The first and last vertex of each stroke end, and its direction. Indices may wrap."""
    count, found = len(ring), []
    first = start = int(np.argmin(turns)) + 1
    while first < start + count:
        last, turned, across = first, turns[first % count], 0.0
        while turns[first % count] > _BEND and across < 2.2 * stroke:
            turn = turns[(last + 1) % count]
            if turn < -_BEND or (turned > _END_TURN and (turn < _BEND or turned > 3)):
                break
            across += length(ring[(last + 1) % count] - ring[last % count])
            last, turned = last + 1, turned + turn
        if _END_TURN < turned < 4 and across < 2.2 * stroke:
            right = unit(ring[first % count] - ring[(first - 1) % count])
            found.append(
                (first, last, unit(right + unit(ring[last % count] - ring[(last + 1) % count])))
            )
            first = last
        first += 1
    return found


@compiled
def _reshaped(ring: np.ndarray, stroke: float, style: Terminals) -> np.ndarray:
    count, turns, made = len(ring), ring_turns(ring), ring.copy()
    for first, last, way in _ends(ring, turns, stroke):
        right, left = ring[first % count], ring[last % count]
        half = max(cross(way, left - right) / 2, 1e-3)
        sides = _side(ring, turns, first % count, -1), _side(ring, turns, last % count, 1)
        flare = style.flare + dot(style.toward, way) + dot(style.along, way * way)
        move = way * complex(style.skew, min(max(flare, -0.85), 1.0))
        move *= min(1.0, min(sides) / (2.2 * half))
        for at in range(first, last + 1):
            made[at % count] += move * cross(way, ring[at % count] - (left + right) / 2)
        for side in range(2):
            at, step, walked = (last if side else first) % count, 2 * side - 1, 0.0
            reach = min(sides[side], 2 * half * style.length)
            while walked < reach:
                walked += length(ring[(at + step) % count] - ring[at])
                at = (at + step) % count
                made[at] += move * step * half * math.pow(max(1 - walked / reach, 0), style.hollow)
    return made
