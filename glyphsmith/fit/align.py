"""Laying a content glyph over its target, so that a pair differs in strokes and not in layout."""

import cv2
import numpy as np

from glyphsmith.field import REACH_UNITS, field_of, resized, values_at
from glyphsmith.fit.match import Fit, pen_for
from glyphsmith.fit.operators import pushed, redrawn
from glyphsmith.frame import COARSE_PX, SIDE_UNITS, Box, enclose
from glyphsmith.shape import Shape

PAIR_PX = 2 * COARSE_PX
"""Pairs are drawn at this size before they are reduced to what the networks see."""
_PIXEL_UNITS = SIDE_UNITS / COARSE_PX
_SMOOTHING_PX = 3.5


def aligned_pair(content: Shape, target: Shape, fit: Fit, crowded: bool) -> np.ndarray:
    """(2, COARSE_PX, COARSE_PX): the fields of the fitted, aligned content and of the target."""
    target = target.placed(enclose(target.box))
    upright, goal = content.slanted(-fit.face.slope), target.slanted(-fit.slope).box
    scale = np.clip([goal.width / upright.box.width, goal.height / upright.box.height], 0.5, 1.8)
    pen = pen_for(fit, upright, tuple(scale), crowded)
    half = scale * (upright.box.width, upright.box.height) / 2
    half = np.maximum(half - (pen.grow_x_units, pen.grow_y_units), 0.4 * half)
    centre = np.array([goal.centre_x, goal.centre_y])
    inner = Box(*(centre - half), *(centre + half))
    placed = upright.stretched_to(inner).slanted(fit.slope)
    target_field = resized(field_of(target, PAIR_PX))
    # Both sides of a stroke move as its middle does, or the flow would do the restyling itself.
    middles = pushed(placed, *(-0.45 * fit.face.stroke_units * scale)).points
    moved = placed.with_points(
        placed.points + _flow(middles, field_of(placed, COARSE_PX), target_field)
    )
    return np.stack([resized(field_of(redrawn(moved, pen), PAIR_PX)), target_field])


def _flow(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A heavily smoothed optical flow from one field to the other, at some points."""
    before, after = (
        (cv2.GaussianBlur(field, (0, 0), 0.8) / REACH_UNITS * 127 + 128).astype(np.uint8)
        for field in (source, target)
    )
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(0)
    search.setPatchSize(12)
    search.setPatchStride(4)
    flow = search.calc(before, after, np.zeros((*before.shape, 2), np.float32))
    # Flow over empty paper is arbitrary, so only the flow near ink is averaged.
    near = (source > -0.8 * REACH_UNITS).astype(np.float32)[..., None] + 1e-3
    blurred = cv2.GaussianBlur(np.dstack([flow * near, near]), (0, 0), _SMOOTHING_PX)
    smooth = (blurred[..., :2] / blurred[..., 2:]).astype(np.float32)
    return values_at(resized(smooth, PAIR_PX), points) * (_PIXEL_UNITS, -_PIXEL_UNITS)


def astray_share(pair: np.ndarray) -> float:
    """The share of a pair's ink that has no counterpart nearby."""
    content, target = pair
    ink = np.maximum(content, target) > -0.3 * _PIXEL_UNITS
    astray = ink & (np.minimum(content, target) < -1.6 * _PIXEL_UNITS)
    return float(astray.sum() / max(ink.sum(), 1))


def agreement(pair: np.ndarray) -> float:
    """From 1, where every stroke has its counterpart, to 0 for unrelated glyphs."""
    return float(np.exp(-((astray_share(pair) / 0.09) ** 2)))
