"""How far each edge of a shape has room to move, and moves that are smooth along a side.

A side between two corners bends only as a stiff rod would, so corners stay sharp.
"""

import math
from enum import Enum
from functools import cached_property

import numpy as np

from glyphsmith.plane import compiled, length, ring_turns, vectorised
from glyphsmith.shape import Shape

_STEP_UNITS, _STIFFNESS_UNITS, _STRAIGHT_UNITS = 20.0, 90.0, 70.0
_CORNER_TURN = 0.5
_FARTHEST_UNITS = 160.0
_GAP_SHARE, _STROKE_SHARE = 0.38, 0.28
"""One side may take these shares of the gap before it and of the stroke behind it."""
_NARROWEST_UNITS = _THINNEST_UNITS = 14.0


class Stiffness(Enum):
    """What a straight edge may do."""

    FREE = "bend"
    STRAIGHT = "tilt"
    RULED = "move as a whole"


class Edges:
    """A shape in short edges. Moves are distances outward, one for each edge."""

    def __init__(self, sides: Shape) -> None:
        self._sides, self.shape = sides, sides.subdivided(_STEP_UNITS)
        self.middles = self.shape.points + self.shape.edges / 2
        self._ways = self.shape.edges / self.shape.lengths[:, None]

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and most move that lose no stroke and close no gap."""
        parts = (self.middles, self._ways, self._sides.points, self._sides.edges)
        gaps, strokes = _clearances(*(np.ascontiguousarray(part.T, np.float32) for part in parts))
        thinning = np.minimum(_STROKE_SHARE * strokes, (strokes - _THINNEST_UNITS) / 2)
        least = -thinning.clip(0)
        most = np.where(gaps < _FARTHEST_UNITS - 1, _GAP_SHARE * (gaps - _NARROWEST_UNITS), np.inf)
        return least, most.clip(least)

    def eased(self, moves: np.ndarray, stiffness: Stiffness) -> np.ndarray:
        """Made smooth along each side."""
        lengths = self._sides.lengths
        counts = np.ceil(lengths / _STEP_UNITS).astype(int)
        side = np.repeat(np.arange(len(lengths)), counts)
        fixed = (stiffness != Stiffness.FREE) & (lengths[side] > _STRAIGHT_UNITS)
        straight = (np.bincount(side, moves) / np.bincount(side).clip(1))[side]
        if stiffness == Stiffness.STRAIGHT:
            along = np.arange(len(side)) - (np.cumsum(counts) - (counts + 1) / 2)[side]
            tilts = np.bincount(side, along * moves) / np.bincount(side, along**2).clip(1)
            straight += tilts[side] * along
        parts = map(self.shape.by_polygon, (np.where(fixed, straight, moves), fixed))
        return np.concatenate(list(map(_stiffened, self.shape.rings(), *parts)))


@vectorised
def _clearances(
    middles: np.ndarray, ways: np.ndarray, starts: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    """How far the nearest side is before each edge, and behind it. Arguments are (2, n)."""
    zero, one, farthest = np.float32(0), np.float32(1), np.float32(_FARTHEST_UNITS**2)
    inverse = one / (steps[0] * steps[0] + steps[1] * steps[1] + np.float32(1e-6))
    found = np.full((2, middles.shape[1]), farthest, np.float32)
    for side in range(starts.shape[1]):
        dx, dy = steps[0, side], steps[1, side]
        for edge in range(middles.shape[1]):
            x, y = starts[0, side] - middles[0, edge], starts[1, side] - middles[1, edge]
            along = min(max(-(x * dx + y * dy) * inverse[side], zero), one)
            x, y = x + along * dx, y + along * dy
            squared, ahead = x * x + y * y, x * ways[1, edge] - y * ways[0, edge]
            # Only what lies within 45 degrees of straight ahead or behind is in the way.
            squared = squared if 2 * ahead * ahead > squared + one else farthest
            found[0, edge] = min(found[0, edge], squared if ahead > 0 else farthest)
            found[1, edge] = min(found[1, edge], squared if ahead < 0 else farthest)
    return np.sqrt(found)


@compiled
def _stiffened(ring: np.ndarray, wanted: np.ndarray, ruled: np.ndarray) -> np.ndarray:
    """A straight-line fit to the moves around each edge, which never reaches round a corner."""
    count, corners = len(ring), np.abs(ring_turns(ring)) > _CORNER_TURN
    lengths, trust, moves = np.empty(count), np.empty(count), np.empty(count)
    for at in range(count):
        lengths[at] = length(ring[(at + 1) % count] - ring[at])
        # Beside a corner, a field mixes both sides.
        trust[at] = lengths[at] * (0.15 if corners[at] or corners[(at + 1) % count] else 1.0)
        trust[at] *= 30 if ruled[at] else 1
    for at in range(count):
        if ruled[at]:
            moves[at] = wanted[at]
            continue
        total, sum_s, sum_ss, sum_d, sum_sd = trust[at], 0.0, 0.0, trust[at] * wanted[at], 0.0
        for step in (-1, 1):
            here, along = at, 0.0
            for _ in range(count // 2):
                there = (here + step) % count
                along += step * (lengths[here] + lengths[there]) / 2
                if corners[there if step > 0 else here] or abs(along) > 2.5 * _STIFFNESS_UNITS:
                    break
                here, weight = (
                    there,
                    trust[there] * math.exp(-0.5 * (along / _STIFFNESS_UNITS) ** 2),
                )
                total, sum_s, sum_ss = (
                    total + weight,
                    sum_s + weight * along,
                    sum_ss + weight * along**2,
                )
                sum_d, sum_sd = (
                    sum_d + weight * wanted[there],
                    sum_sd + weight * along * wanted[there],
                )
        sum_ss += total * 60  # a very short side has too little to tilt by
        moves[at] = (sum_ss * sum_d - sum_s * sum_sd) / (total * sum_ss - sum_s**2)
    return moves
