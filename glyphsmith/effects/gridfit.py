"""A glyph as a small bitmap in which each stroke and each gap has whole pixels of its own."""

from typing import NamedTuple

import cv2
import numpy as np
from skimage.morphology import skeletonize, thin

from glyphsmith.effects.canvas import regions
from glyphsmith.field import field_of
from glyphsmith.fit import guard
from glyphsmith.frame import BOTTOM_UNITS, SIDE_UNITS, Box
from glyphsmith.plane import compiled
from glyphsmith.shape import Shape

_STEPS = 6
"""The glyph is drawn with this many points to a pixel."""
_UNEVENNESS_COST, _DRIFT_COST = 0.016, 0.006
_FUSED_SHARE = 0.05


class Bitmap(NamedTuple):
    pixels: np.ndarray
    """Row 0 is the bottom."""
    sound: bool
    """Whether the strokes and counters all survived."""


def grid_fitted(shape: Shape, columns: int, rows: int) -> Bitmap:
    """The shape's box is divided into this many pixels, whose sizes give way to the strokes."""
    size = _STEPS * (max(columns, rows) + 2)
    unit = SIDE_UNITS / size
    left, bottom, right, top = unit * _STEPS * np.array([1, 1, columns + 1, rows + 1])
    placed = shape.stretched_to(Box(left, bottom + BOTTOM_UNITS, right, top + BOTTOM_UNITS))
    whole = field_of(placed, size, _STEPS * unit)[::-1] / (_STEPS * unit)
    window = np.s_[_STEPS : _STEPS * (rows + 1), _STEPS : _STEPS * (columns + 1)]
    depth = np.ascontiguousarray(whole[window])
    ink = (depth * _STEPS + 0.5).clip(0, 1).astype(float)
    ys, xs = _cuts(ink, rows), _cuts(np.ascontiguousarray(ink.T), columns)

    def at(y: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The depth at places that are given in pixels."""
        y, x = (np.interp(p, np.arange(len(c)), c) - 0.5 for p, c in ((y, ys), (x, xs)))
        if not (len(x) and len(y)):
            return np.empty((len(y), len(x)))
        grid = np.meshgrid(x.astype(np.float32), y.astype(np.float32))
        return cv2.remap(depth, grid[0], grid[1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)

    y, x = np.arange(rows) + 0.5, np.arange(columns) + 0.5
    spine = np.argwhere(skeletonize(whole > 0)[window]) + 0.5
    spine = np.column_stack(
        [np.interp(p, c, np.arange(len(c))) for p, c in zip(spine.T, (ys, xs), strict=True)]
    )
    # A centre line that passes through a pixel's inner diamond gives the thinnest unbroken line.
    passing = spine[np.abs(spine % 1 - 0.5).sum(axis=1) < 0.56].astype(int)
    lines = np.zeros((rows, columns), bool)
    lines[passing[:, 0], passing[:, 1]] = True
    centres = at(y, x)
    # Thinning would also clip the corners of boxes, which lie well inside the ink.
    pixels = thin(lines) | (lines & (centres > 0.2)) | (centres > 0.33)
    between = np.linspace(0, 1, 5)
    apart_y = np.min([at(y[:-1] + step, x) for step in between], axis=0) < -0.15
    apart_x = np.min([at(y, x[:-1] + step) for step in between], axis=0) < -0.15
    fused = (pixels[1:] & pixels[:-1] & apart_y).sum() + (
        pixels[:, 1:] & pixels[:, :-1] & apart_x
    ).sum()
    counters = len(regions(np.pad(~pixels, 1, constant_values=True))[1]) - 1  # less the outside
    wanted = shape.count(-1, guard.COUNTER_AREA_UNITS)
    # An empty outer row or column has swallowed the tips of the strokes that reached into it.
    tipped = pixels[[0, -1]].any(axis=1).all() and pixels[:, [0, -1]].any(axis=0).all()
    # With too few columns, ш would come out as a clean u.
    stems = _runs(pixels).max() >= np.quantile(_runs(depth > 0), 0.6, method="lower")
    sound = tipped and stems and counters >= wanted and fused <= _FUSED_SHARE * pixels.sum()
    return Bitmap(pixels, sound)


def _runs(ink: np.ndarray) -> np.ndarray:
    """How many strokes each row crosses."""
    return (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1) + ink[:, 0]


@compiled
def _cuts(ink: np.ndarray, count: int) -> np.ndarray:
    """Where to cut the rows into `count` bands, so that each band is as uniform as it can be."""
    height, width = ink.shape
    sums = np.zeros((height + 1, width))
    for row in range(height):
        for x in range(width):
            sums[row + 1, x] = sums[row, x] + ink[row, x]
    costs = np.zeros((height + 1, 2 * _STEPS))
    for end in range(height + 1):
        for size in range(2, min(2 * _STEPS, end + 1)):
            mixed = 0.0
            for x in range(width):
                inked = sums[end, x] - sums[end - size, x]
                mixed += inked * (size - inked) / size
            costs[end, size] = mixed / width + _UNEVENNESS_COST * (size - _STEPS) ** 2
    best = np.full((count + 1, height + 1), np.inf)
    sizes = np.zeros((count + 1, height + 1), np.int64)
    best[0, 0] = 0.0
    for band in range(1, count + 1):
        for end in range(height + 1):
            for size in range(2, min(2 * _STEPS, end + 1)):
                cost = best[band - 1, end - size] + costs[end, size]
                cost += _DRIFT_COST * (end - band * _STEPS) ** 2 / _STEPS
                if cost < best[band, end]:
                    best[band, end], sizes[band, end] = cost, size
    cuts = np.full(count + 1, height)
    for band in range(count, 0, -1):
        cuts[band - 1] = cuts[band] - sizes[band, cuts[band]]
    return cuts
