"""Keeping a redrawn glyph from losing or fusing strokes."""

import cv2
import numpy as np

from glyphsmith.frame import SIDE_UNITS
from glyphsmith.shape import Shape

PEN_STRENGTHS = (1.0, 0.85, 0.7, 0.5, 0.25, 0.0)
NETWORK_STRENGTHS = (1.0, 0.6, 0.3)
"""A harmed glyph is tried again at each strength in turn."""
COUNTER_AREA_UNITS = 2000.0
_SPECK_AREA_UNITS = 120.0
_CRUMB_AREA_UNITS = 700.0
_THINNEST_DEPTH_UNITS = 7.0
_NEARBY_UNITS = 37.5
_LEAST_EDGE_RATIO = 0.8
_MOST_NEW_TOUCHES = 1


def bounds(content: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and most change to a field that leave much of each stroke and gap nearby."""
    reach_px = round(_NEARBY_UNITS / SIDE_UNITS * len(content))
    nearby, smoothing = np.ones((2 * reach_px + 1,) * 2, np.uint8), (reach_px + 1,) * 2
    depth, gap = (
        cv2.blur(cv2.dilate(side, nearby), smoothing).clip(0) for side in (content, -content)
    )
    return -np.minimum(0.55 * depth, depth - _THINNEST_DEPTH_UNITS).clip(0), 0.6 * gap


def _euler(shape: Shape) -> int:
    """Pieces less holes. It falls by one wherever two strokes come to touch."""
    return shape.count(1, _SPECK_AREA_UNITS) - shape.count(-1, _SPECK_AREA_UNITS)


def _edge_ratio(before: Shape, after: Shape) -> float:
    """Strokes that fuse or vanish take their edges with them."""
    return float(after.lengths.sum() / before.lengths.sum())


def pen_did_harm(before: Shape, after: Shape, crowded: bool = True) -> bool:
    """Whether thickening filled a counter or fused strokes, or thinning broke or lost strokes."""
    pieces, counters = (after.count(sign, _SPECK_AREA_UNITS) for sign in (1, -1))
    if not pieces:
        return True
    if after.areas.sum() > before.areas.sum():
        filled = counters < before.count(-1, COUNTER_AREA_UNITS)
        # The strokes of an ideograph may touch, but a Б that closes its top is a В.
        closed = not crowded and counters > before.count(-1, 0)
        return filled or closed or _edge_ratio(before, after) < _LEAST_EDGE_RATIO
    # Thinning also parts strokes that only touched, which is harmless if it leaves no crumbs.
    crumbs = int(((after.areas > 0) & (after.areas < _CRUMB_AREA_UNITS)).sum())
    crumbled = pieces > before.count(1, 0) and crumbs > 0
    return crumbled or _edge_ratio(before, after) < _LEAST_EDGE_RATIO


def network_did_harm(content: Shape, made: Shape) -> bool:
    """The same, and whether strokes ran together or grew ragged."""
    if pen_did_harm(content, made):
        return True
    broke = made.count(1, _SPECK_AREA_UNITS) > content.count(1, 0) + 1
    fused = _euler(made) < _euler(content) - _MOST_NEW_TOUCHES
    return broke or fused or not 0.9 < _edge_ratio(content, made) < 1.15
