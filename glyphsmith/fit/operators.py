"""Ways to redraw a shape. Fitting uses them, and so do the synthetic training styles."""

import math
from typing import NamedTuple

import numpy as np

from glyphsmith.fit.edges import Edges, Stiffness
from glyphsmith.fit.offset import deburred, offset
from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.plane import compiled, inner, length, ring_turns
from glyphsmith.shape import Shape

_MITRE_LIMIT = 2.0
_CORNER_TURN = math.radians(28)
_ARC_STEPS = 8
_SLIVER_AREA_UNITS, _TOLERANCE_UNITS = 25.0, 0.3
_HARMLESS_GROWTH_UNITS = 3.0


class Pen(NamedTuple):
    """A change to every stroke of a glyph."""

    grow_x_units: float = 0.0
    """Added to each side of upright strokes. Negative to thin them."""
    grow_y_units: float = 0.0
    """The same for level strokes."""
    radius_units: float = 0.0
    """Outward corners are then rounded to this, as far as their sides have room."""
    spares_gaps: bool = False
    """Whether growth is held back where it would close a gap."""

    def scaled(self, factor: float) -> "Pen":
        grow_x, grow_y, radius = (factor * amount for amount in self[:3])
        return Pen(grow_x, grow_y, radius, self.spares_gaps)


def redrawn(shape: Shape, pen: Pen) -> Shape:
    if pen.spares_gaps and max(pen.grow_x_units, pen.grow_y_units) > _HARMLESS_GROWTH_UNITS:
        edges = Edges(shape)
        moves = edges.shape.facing @ (pen.grow_x_units, pen.grow_y_units)
        excess = edges.eased((moves - edges.bounds[1].clip(0)).clip(0), Stiffness.RULED)
        crossed = offset(edges.shape, moves - excess.clip(0))
    else:
        sides = shape.subdivided(UNITS_PER_EM)
        crossed = offset(sides, sides.facing @ (pen.grow_x_units, pen.grow_y_units))
    if pen.radius_units:
        crossed = filleted(crossed, pen.radius_units)
    return tidied(crossed)


def tidied(crossed: Shape) -> Shape:
    shape = crossed.simplified(_TOLERANCE_UNITS)
    if shape.crosses_itself():
        shape = shape.united()
    return deburred(shape.without_specks(_SLIVER_AREA_UNITS))


def pushed(shape: Shape, grow_x: float, grow_y: float) -> Shape:
    """Move every edge outward and keep all the points. Edges may cross afterwards."""
    after = shape.edges / shape.lengths.clip(1e-9)[:, None]
    before = np.empty_like(after)
    before[shape.following] = after
    cosine = (before * after).sum(axis=1, keepdims=True)
    mitre = (before + after) / (1 + cosine).clip(2 / _MITRE_LIMIT**2)
    return shape.with_points(shape.points + mitre[:, ::-1] * (grow_x, -grow_y))


def filleted(shape: Shape, radius_units: float) -> Shape:
    """Round the outward corners. A stroke's two end corners share its width, whatever that is."""
    return Shape.of_rings(_filleted(ring, radius_units) for ring in shape.rings())


@inner
def _walk(ring: np.ndarray, at: int, step: int, distance: float) -> tuple[complex, int]:
    """The point at a distance along the ring, and how many vertices lie before it."""
    for passed in range(len(ring)):
        here = ring[(at + step * passed) % len(ring)]
        edge = ring[(at + step * (passed + 1)) % len(ring)] - here
        if length(edge) >= distance:
            return here + edge * (distance / max(length(edge), 1e-9)), passed
        distance -= length(edge)
    return ring[at], 0


@inner
def _room(ring: np.ndarray, turns: np.ndarray, at: int, step: int, wanted: float) -> float:
    """How much of one side a corner may take: half if the next corner needs rounding too."""
    walked = 0.0
    while walked < 2.1 * wanted:
        walked += length(ring[(at + step) % len(ring)] - ring[at])
        at = (at + step) % len(ring)
        if abs(turns[at]) > _CORNER_TURN:
            return min(wanted, walked * (0.49 if turns[at] > 0 else 0.95))
    return wanted


@compiled
def _filleted(ring: np.ndarray, radius: float) -> np.ndarray:
    count = len(ring)
    turns, cut = ring_turns(ring), np.zeros(count, np.bool_)
    ends = np.empty((count, 2), np.complex128)
    for at in range(count):
        if turns[at] > _CORNER_TURN:
            wanted = radius * min(math.tan(turns[at] / 2), 1.6)
            rooms = _room(ring, turns, at, -1, wanted), _room(ring, turns, at, 1, wanted)
            for side in range(2):
                step = 2 * side - 1
                ends[at, side], passed = _walk(ring, at, step, min(rooms[side], 1.1 * min(rooms)))
                for vertex in range(1, passed + 1):
                    cut[(at + step * vertex) % count] = True
    points, made = np.empty(count * (_ARC_STEPS + 1), np.complex128), 0
    for at in range(count):
        if turns[at] > _CORNER_TURN:
            # A conic: a circle's arc if its sides agree.
            weight = max(math.cos(turns[at] / 2), 0.45)
            for step in range(_ARC_STEPS + 1):
                t = step / _ARC_STEPS
                a, b, c = (1 - t) * (1 - t), 2 * weight * t * (1 - t), t * t
                points[made] = (ends[at, 0] * a + ring[at] * b + ends[at, 1] * c) * (
                    1 / (a + b + c)
                )
                made += 1
        elif not cut[at]:
            points[made] = ring[at]
            made += 1
    return points[:made]
