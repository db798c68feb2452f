"""Noticing when a redrawn glyph has lost or fused strokes."""

import numpy as np

from glyphsmith.shape import Shape

PEN_STRENGTHS = (1.0, 0.75, 0.5, 0.25, 0.0)
NETWORK_STRENGTHS = (1.0, 0.6, 0.3)
"""A harmed glyph is tried again at each strength in turn."""
_COUNTER_AREA_UNITS = 2000.0
_SPECK_AREA_UNITS = 120.0


def _counted(shape: Shape, sign: int, least_area: float) -> int:
    return int((sign * shape.areas > least_area).sum())


def pen_did_harm(before: Shape, after: Shape) -> bool:
    """Whether the glyph vanished or crumbled, or a counter filled in."""
    pieces, counters = (_counted(after, sign, _SPECK_AREA_UNITS) for sign in (1, -1))
    # Thinning parts strokes that only touched, which opens a counter and makes a piece, harmlessly.
    thickened = after.areas.sum() > before.areas.sum()
    filled = thickened and counters < _counted(before, -1, _COUNTER_AREA_UNITS)
    return not pieces or filled or pieces > 2 * _counted(before, 1, 0) + 1


def network_did_harm(content: Shape, made: Shape) -> bool:
    """Whether a stroke broke or vanished, a counter filled in, or strokes ran together."""
    if pen_did_harm(content, made):
        return True
    # Strokes that fuse or vanish take their edges with them.
    edge_ratio = np.hypot(*made.edges.T).sum() / np.hypot(*content.edges.T).sum()
    broke = _counted(made, 1, _SPECK_AREA_UNITS) > _counted(content, 1, 0) + 1
    return broke or not 0.88 < edge_ratio < 1.15
