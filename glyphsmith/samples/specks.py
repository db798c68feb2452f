"""Telling a glyph from the dust, stains and scanner edges around it."""

import cv2
import numpy as np

from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.samples.light import square
from glyphsmith.shape import Shape

DUST_SHARE = 0.003
"""An island this much smaller than the glyph's largest piece is dust. Real dots are 2% or more."""
_SMALL_SHARE = 0.1
_BAR_SHARE = 0.12
"""How far in from the border a scanner's edge may reach."""
_LEAST_SHARE = 0.13
"""How much of the image an em must fill, to be taken for a glyph within such edges."""
_MOST_PIECES, _MANY_SPECKS = 300, 3


def stroke_px(solid: np.ndarray) -> float:
    """The mean width of the strokes in a boolean image."""
    edges = np.count_nonzero(solid[1:] != solid[:-1])
    edges += np.count_nonzero(solid[:, 1:] != solid[:, :-1])
    return float(2.3 * solid.sum() / max(edges, 4))


def pieces_of(solid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of each pixel's piece, and each piece's left, top, width, height and area.

    Piece 0 is the paper.
    """
    return cv2.connectedComponentsWithStats(solid.astype(np.uint8))[1:3]


def without_specks(ink: np.ndarray, plain: Shape | None = None) -> np.ndarray:
    """`plain` is the character in a plain font. As many pieces as it has are trusted."""
    pieces = plain.count(1, 0) if plain else 1
    labels, stats = pieces_of(ink > 0.5)
    if (count := len(stats)) <= 2:
        return ink
    areas = stats[:, cv2.CC_STAT_AREA]
    ranked = [int(label) + 1 for label in np.argsort(-areas[1:], kind="stable")]
    bars = [label for label in ranked[:8] if _is_bar(labels, label, stats[label])]
    rest = [label for label in ranked if label not in bars]
    least = _LEAST_SHARE * (max(plain.box.width, plain.box.height) / UNITS_PER_EM if plain else 1)
    if bars and len(rest) >= pieces and _are_clear_of_bars(stats[rest[:pieces]], ink.shape, least):
        ranked = rest
    largest = areas[ranked[0]]
    strays = [areas[label] for label in ranked if areas[label] < DUST_SHARE * largest]
    ranked = ranked[: len(ranked) - len(strays)]
    kept = np.zeros(count, bool)
    kept[ranked[:pieces]] = True
    kept[[label for label in ranked if areas[label] >= _SMALL_SHARE * largest]] = True
    if doubtful := [label for label in ranked[:_MOST_PIECES] if not kept[label]]:
        body = kept[labels]
        stroke, size = stroke_px(body), max(cv2.boundingRect(body.astype(np.uint8))[2:])
        distances = cv2.distanceTransform((~body).astype(np.uint8), cv2.DIST_L2, 3)
        for label in doubtful:
            left, top, width, height, area = stats[label]
            window = np.s_[top : top + height, left : left + width]
            gap = distances[window][labels[window] == label].min()
            kept[label] = gap < stroke or (gap < 0.35 * size and area > 0.6 * stroke**2)
            if gap > 0.35 * size or (not kept[label] and area < 0.6 * stroke**2):
                strays.append(area)
    if kept[1:].all():
        return ink
    body = kept[labels]
    # Where specks lie about, those that are near the glyph or touch it are specks too.
    if len(strays) >= _MANY_SPECKS:
        kept[doubtful] &= areas[doubtful] > 2.5 * max(strays)
        body = _without_bumps(kept[labels], np.sqrt(max(strays) / np.pi))
    # The soft edges of what stays are kept, and those of what goes go with it.
    near = cv2.dilate(body.astype(np.uint8), np.ones((7, 7), np.uint8))
    return ink * ((near > 0) & (body | (labels == 0)))


def _without_bumps(body: np.ndarray, radius_px: float) -> np.ndarray:
    """A disc a little larger than a speck misses it. Of a corner it misses only a sliver."""
    side = 2 * round(radius_px) + 3
    if side > 0.7 * stroke_px(body):
        return body
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    missed = cv2.morphologyEx(body.astype(np.uint8), cv2.MORPH_TOPHAT, disc)
    labels, stats = pieces_of(missed)
    thick = np.bincount(labels[cv2.erode(missed, square(2)) > 0], minlength=len(stats)) > 0
    sides, areas = stats[:, 2:4], stats[:, cv2.CC_STAT_AREA]
    plump = thick | (areas > np.maximum(0.55 * sides.prod(axis=1), 3))
    return body & ~(plump & (sides.max(axis=1) <= side))[labels]


def _is_bar(labels: np.ndarray, label: int, stats: np.ndarray) -> bool:
    """Whether it lies on most of a side, and never comes far in."""
    rows, columns = labels.shape
    left, top, width, height, _ = stats
    is_inside = min(left, top, columns - left - width, rows - top - height) > 1
    if is_inside or (width < 0.7 * columns and height < 0.7 * rows):
        return False
    y, x = round(_BAR_SHARE * rows), round(_BAR_SHARE * columns)
    return not (labels[y : rows - y, x : columns - x] == label).any()


def _are_clear_of_bars(stats: np.ndarray, size: tuple[int, ...], least: float) -> bool:
    """Whether pieces are a glyph, and not specks in a cropped 口 or the rest of a 王."""
    corners, sides = stats[:, :2], stats[:, 2:4]
    low, high = corners.min(axis=0) / size[::-1], (corners + sides).max(axis=0) / size[::-1]
    return bool(low.min() > 0.02 and high.max() < 0.98 and (high - low).max() > least)
