"""Moving each edge of a shape outward by its own amount, with corners that stay clean."""

import numpy as np

from glyphsmith.plane import compiled, cross, dot, inner, length, ring_turns, unit
from glyphsmith.shape import Shape

_CORNER_TURN, _HAIRPIN_TURN = 0.45, 2.9
_MITRE_REACH = 1.7
"""A corner runs on for at most this many times the move of its sides."""
_BURR_UNITS, _BURR_AREA_UNITS, _BURR_TURN = 13.0, 260.0, 0.5


def offset(shape: Shape, moves: np.ndarray) -> Shape:
    """Edges that are far apart along a contour may cross afterwards."""
    return Shape.of_rings(map(_offset, shape.rings(), shape.by_polygon(moves)))


def deburred(shape: Shape) -> Shape:
    """Without the tiny steps, barbs and nicks that are left where edges crossed."""
    return Shape.of_rings(map(_deburred, shape.rings()))


@inner
def _joint(
    end: complex, before: complex, start: complex, after: complex, turn: float, move: float
) -> tuple[complex, complex]:
    """Where one moved edge should end and the next begin."""
    if abs(turn) < _CORNER_TURN:
        return (end + start) / 2, (end + start) / 2
    if abs(turn) > _HAIRPIN_TURN:
        return end, start
    sine = cross(before, after)
    ahead, back = cross(start - end, after) / sine, cross(before, start - end) / sine
    reach = _MITRE_REACH * move
    if min(ahead, back) > reach and abs(turn) > 2:
        return end + before * reach, start - after * reach
    return end + before * ahead, end + before * ahead


@compiled
def _offset(ring: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """An edge that its neighbours overrun is dropped, and they meet each other instead."""
    count, turns = len(ring), ring_turns(ring)
    following, preceding = (np.arange(count) + 1) % count, (np.arange(count) - 1) % count
    ways, starts, ends = np.empty_like(ring), np.empty_like(ring), np.empty_like(ring)
    for at in range(count):
        ways[at] = unit(ring[following[at]] - ring[at])
        starts[at] = ring[at] - 1j * ways[at] * moves[at]
        ends[at] = ring[following[at]] - 1j * ways[at] * moves[at]
    heads, tails = starts.copy(), ends.copy()

    def join(a: int, b: int) -> None:
        move = max(abs(moves[a]), abs(moves[b]))
        tails[a], heads[b] = _joint(ends[a], ways[a], starts[b], ways[b], turns[b], move)

    for at in range(count):
        join(preceding[at], at)
    at, left, sound = 0, count, 0
    while sound < left and left > 3:
        a, b = preceding[at], following[at]
        if dot(tails[at] - heads[at], ways[at]) < 0 and abs(turns[at] + turns[b]) < _HAIRPIN_TURN:
            following[a], preceding[b], turns[b] = b, a, turns[at] + turns[b]
            join(a, b)
            at, left, sound = a, left - 1, 0
        else:
            at, sound = b, sound + 1
    points, made, forward = np.empty(2 * left, np.complex128), 0, 0.0
    for _ in range(left):
        forward += dot(tails[at] - heads[at], ways[at])
        points[made], points[made + 1] = heads[at], tails[at]
        made += 1 if tails[at] == heads[following[at]] else 2
        at = following[at]
    # A ring that shrank through its middle, in both directions or in one, is gone.
    return points[: made if forward > 0 and _area(points[:made]) * _area(ring) > 0 else 0]


@inner
def _area(ring: np.ndarray) -> float:
    area = 0.0
    for at in range(len(ring)):
        area += cross(ring[at - 1], ring[at]) / 2
    return area


@compiled
def _deburred(ring: np.ndarray) -> np.ndarray:
    while len(ring) > 4:
        count, turns = len(ring), ring_turns(ring)
        least, burr = _BURR_AREA_UNITS, -1
        for at in range(count):
            before, after = ring[at] - ring[at - 1], ring[(at + 1) % count] - ring[at]
            area = abs(cross(before, after)) / 2
            # A step is a short edge that turns one way at its start and the other at its end.
            step = False
            for side, other in ((before, turns[at - 1]), (after, turns[(at + 1) % count])):
                opposed = other * turns[at] < 0 and min(abs(other), abs(turns[at])) > _BURR_TURN
                step |= opposed and length(side) < _BURR_UNITS
            needle = abs(turns[at]) > _HAIRPIN_TURN
            if (step or needle) and area < least:
                least, burr = area, at
        if burr < 0:
            break
        ring = np.concatenate((ring[:burr], ring[burr + 1 :]))
    return ring
