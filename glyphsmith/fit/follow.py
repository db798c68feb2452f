"""Moving a content glyph's own edges to where the generator drew them.

The generator's field is right about weight, taper and flare, and a little lumpy. Each side between
two corners follows it only as a stiff rod would, so corners stay sharp and strokes stay clean.
"""

import math
from typing import NamedTuple

import numpy as np

from glyphsmith.field import values_at
from glyphsmith.fit import guard
from glyphsmith.fit.choose import Content
from glyphsmith.fit.operators import Pen, redrawn_edge
from glyphsmith.outline.trace import trace
from glyphsmith.plane import compiled, cross, dot, length, ring_turns, unit
from glyphsmith.shape import Shape

_STEP_UNITS = 14.0
_STIFFNESS_UNITS = 90.0
_STRAIGHT_UNITS = 70.0
_CORNER_TURN = 0.5


class Manner(NamedTuple):
    accent: float
    """Multiplies all that is not a plain change of weight or contrast."""
    ruled: bool
    """Whether straight edges may only move as a whole."""


def followed(
    content: Content, field: np.ndarray, coarse: np.ndarray, manner: Manner
) -> Shape | None:
    """The content with its edges moved toward those of `field`, as far as the guard allows.

    `coarse` is the content's own field. None if even the gentlest move harms the glyph.
    """
    sides = trace(content.shape).flattened(0.4)
    if not (shape := sides.subdivided(_STEP_UNITS)):
        return None
    wanted, lengths = _wanted(shape, field, coarse, manner.accent), sides.lengths
    owner = np.repeat(np.arange(len(lengths)), np.ceil(lengths / _STEP_UNITS).astype(int))
    ruled = manner.ruled & (lengths[owner] > _STRAIGHT_UNITS)
    means = np.bincount(owner, wanted) / np.bincount(owner).clip(1)
    parts = (
        np.split(part, shape.offsets[1:-1])
        for part in (np.where(ruled, means[owner], wanted), ruled)
    )
    rings = shape.rings()
    moves = list(map(_stiffened, rings, *parts))
    for strength in guard.NETWORK_STRENGTHS:
        made = Shape.of_rings(
            _moved(r, strength * move) for r, move in zip(rings, moves, strict=True)
        )
        if not content.square:  # letters keep the baseline and heights that fitting gave them
            made = made.stretched_to(made.box._replace(bottom=shape.box.bottom, top=shape.box.top))
        made = redrawn_edge(made, Pen())
        if not guard.network_did_harm(content.shape, made):
            return made
    return None


def _wanted(shape: Shape, field: np.ndarray, coarse: np.ndarray, accent: float) -> np.ndarray:
    """How far each edge should go outward."""
    middles, lengths = shape.points + shape.edges / 2, shape.lengths
    found = values_at(field, middles)
    facing = (shape.edges / lengths[:, None]) ** 2
    weighted = facing.T * lengths
    plain = facing @ np.linalg.solve(weighted @ facing + np.eye(2), weighted @ found)
    least, most = (values_at(bound, middles) for bound in guard.bounds(coarse))
    wanted = plain + accent * (found - plain)
    # Gaps limit growth sooner than strokes limit thinning, which must not make the glyph paler.
    lost = np.average(wanted - wanted.clip(least, most), weights=lengths)
    return (wanted + lost).clip(least, most)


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


@compiled
def _moved(ring: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """Each vertex goes to where its two moved edges meet."""
    moved = ring.copy()
    for at in range(len(ring)):
        before, after = unit(ring[at] - ring[at - 1]), unit(ring[(at + 1) % len(ring)] - ring[at])
        mean, half = (moves[at] + moves[at - 1]) / 2, (moves[at] - moves[at - 1]) / 2
        moved[at] += -1j * (before + after) * (mean / max(1 + dot(before, after), 0.4))
        if abs(cross(before, after)) > 0.45:
            moved[at] += -1j * (after - before) * (half / (1 - dot(before, after)))
    return moved
