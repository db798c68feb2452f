"""Moving a content glyph's own edges to where the generator drew them.

The generator's field is right about weight, taper and flare, but a little lumpy if traced as it is.
"""

from typing import NamedTuple

import numpy as np

from glyphsmith.fit import guard
from glyphsmith.fit.choose import Content
from glyphsmith.fit.edges import Edges, Stiffness
from glyphsmith.fit.offset import offset
from glyphsmith.fit.operators import tidied
from glyphsmith.shape import Shape


class Manner(NamedTuple):
    accent: float
    """Multiplies all that is not a plain change of weight or contrast."""
    stiffness: Stiffness
    keeps_weight: bool = False
    """Whether the glyph keeps its ink, and only shares it out anew."""


def followed(content: Content, found: np.ndarray, manner: Manner) -> Shape | None:
    """The content with its edges moved toward the generator's, as far as the guard allows.

    `found` is the generator's field at the middles of the content's `Edges`. The result is None
    if even the gentlest move harms the glyph.
    """
    if not (sides := content.shape):
        return None
    edges = Edges(sides)
    moves = edges.eased(_wanted(edges, found, manner), manner.stiffness)
    if manner.keeps_weight:  # easing loses some
        moves -= np.average(moves, weights=edges.shape.lengths)
    for strength in guard.NETWORK_STRENGTHS:
        made = offset(edges.shape, strength * moves)
        if not content.square:  # letters keep the baseline and heights that fitting gave them
            made = made.stretched_to(made.box._replace(bottom=sides.box.bottom, top=sides.box.top))
        made = tidied(made)
        if not guard.network_did_harm(content.shape, made):
            return made
    return None


def _wanted(edges: Edges, found: np.ndarray, manner: Manner) -> np.ndarray:
    lengths, facing = edges.shape.lengths, edges.shape.facing
    weighted = facing.T * lengths
    plain = facing @ np.linalg.solve(weighted @ facing + np.eye(2), weighted @ found)
    wanted = plain + manner.accent * (found - plain)
    wanted -= manner.keeps_weight * np.average(plain, weights=lengths)
    # Gaps limit growth sooner than strokes limit thinning, which must not make the glyph paler.
    lost = np.average(wanted - wanted.clip(*edges.bounds), weights=lengths)
    return (wanted + lost).clip(*edges.bounds)
