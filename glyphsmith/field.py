"""Signed distance fields over the frame: in font units, positive in the ink, row 0 on top."""

import cv2
import numpy as np

from glyphsmith.frame import BOTTOM_UNITS, COARSE_PX, FINE_PX, SIDE_UNITS, TOP_UNITS, Placement
from glyphsmith.plane import vectorised
from glyphsmith.shape import Shape

REACH_UNITS = 50.0
"""Fields are clipped at this distance from the edge."""


def _pixels_to_units(size_px: int) -> Placement:
    return Placement(SIDE_UNITS / size_px, 0.0, BOTTOM_UNITS)


def field_of(shape: Shape, size_px: int = FINE_PX, reach_units: float = REACH_UNITS) -> np.ndarray:
    """The (size_px, size_px) float32 field of a shape that lies in the frame."""
    to_units = _pixels_to_units(size_px)
    starts = (shape.placed(to_units.inverse()).points - 0.5).astype(np.float32)
    distance_px = _distances(starts, starts[shape.following], size_px, reach_units / to_units.scale)
    return distance_px[::-1] * np.float32(to_units.scale)


def shape_of(image: np.ndarray, level: float = 0.0) -> Shape:
    """The edge of the ink in an image of the frame, in font units."""
    return Shape.around(image, level).placed(_pixels_to_units(len(image)))


def values_at(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """An image of the frame, read between its pixels at (N, 2) points in font units."""
    at = ((points - (0, TOP_UNITS)) * (1, -1) * (len(image) / SIDE_UNITS) - 0.5).astype(np.float32)
    return cv2.remap(image, at[None], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0]


def resized(image: np.ndarray, size_px: int = COARSE_PX) -> np.ndarray:
    if len(image) == 4 * size_px:  # OpenCV halves much sooner than it quarters
        image = resized(image, 2 * size_px)
    method = cv2.INTER_AREA if size_px < len(image) else cv2.INTER_CUBIC
    return cv2.resize(image, (size_px, size_px), interpolation=method)


def within(image: np.ndarray, longest_px: int) -> np.ndarray:
    """Reduced to fit, if it is larger."""
    if (scale := longest_px / max(image.shape)) >= 1:
        return image
    size = [max(1, round(side * scale)) for side in image.shape[::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def coverage(field: np.ndarray, size_px: int | None = None) -> np.ndarray:
    """How much of each pixel is ink, from 0 to 1. For a crop, `size_px` is that of the whole."""
    return np.clip(field * ((size_px or field.shape[-1]) / SIDE_UNITS) + 0.5, 0, 1)


@vectorised
def _distances(starts: np.ndarray, ends: np.ndarray, size: int, reach: float) -> np.ndarray:
    """Signed distance to the edges, y up. Ink is where the winding number is positive."""
    lanes = 16  # rows are swept in whole vectors, so they have room to overrun
    squared = np.full((size, size + lanes), reach * reach, np.float32)
    winding = np.zeros((size, size + 1), np.int16)
    columns = np.arange(size + lanes).astype(np.float32)
    zero, one = np.float32(0), np.float32(1)
    for edge in range(len(starts)):
        x0, y0, x1, y1 = starts[edge, 0], starts[edge, 1], ends[edge, 0], ends[edge, 1]
        dx, dy = x1 - x0, y1 - y0
        inverse_length = one / max(dx * dx + dy * dy, np.float32(1e-9))
        low, high = min(y0, y1), max(y0, y1)
        left = min(size, max(0, int(min(x0, x1) - reach) + 1))
        right = max(left, min(size, int(max(x0, x1) + reach) + 1))
        count = (right - left + lanes - 1) // lanes * lanes
        for row in range(max(0, int(low - reach)), min(size, int(high + reach) + 1)):
            y = np.float32(row) - y0
            for step in range(count):
                column = np.uint64(left + step)  # unsigned, so that the loop vectorises
                x = columns[column] - x0
                along = min(max((x * dx + y * dy) * inverse_length, zero), one)
                off_x, off_y = x - along * dx, y - along * dy
                squared[row, column] = min(squared[row, column], off_x * off_x + off_y * off_y)
            if low <= row < high:
                crossing = min(size, max(0, int(np.ceil(x0 + y / dy * dx))))
                winding[row, crossing] += 1 if dy < 0 else -1
    field = np.empty((size, size), np.float32)
    for row in range(size):
        turns = 0
        for x_px in range(size):
            turns += winding[row, x_px]
            distance = np.sqrt(squared[row, x_px])
            field[row, x_px] = distance if turns > 0 else -distance
    return field
