"""Finding the sheet's ArUco markers in a picture."""

import cv2
import numpy as np

from glyphsmith.field import within
from glyphsmith.samples.sheet import DICTIONARY, MARKERS

_SEARCHED_PX = (1600, 3000)
_MARKERS_OF_A_PAGE, _UNREAD_OF_A_PAGE = 2, 6
"""Fewer may be chance."""


def find_markers(light: np.ndarray) -> tuple[list[dict[int, np.ndarray]], list[np.ndarray]]:
    """The (4, 2) corners of each page's markers by their places, and those of unreadable ones."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.minMarkerPerimeterRate = 0.02
    detector = cv2.aruco.ArucoDetector(DICTIONARY, settings)
    pages: dict[int, dict[int, np.ndarray]] = {}
    unread: list[np.ndarray] = []
    for longest_px in _SEARCHED_PX:
        small = within(light, longest_px)
        ratio = len(light) / len(small)
        corners, ids, rejected = detector.detectMarkers(small)
        for found, marker in zip(corners, () if ids is None else ids.ravel(), strict=True):
            page, place = divmod(int(marker), len(MARKERS))
            pages.setdefault(page, {})[place] = (found.reshape(4, 2) + 0.5) * ratio - 0.5
        squares = [found.reshape(4, 2) for found in rejected]
        unread = unread or [found * ratio for found in _like_markers(squares, small)]
        if small is light or {len(found) for found in pages.values()} == {len(MARKERS)}:
            break
    return [found for _, found in sorted(pages.items()) if len(found) >= _MARKERS_OF_A_PAGE], unread


def _like_markers(squares: list[np.ndarray], light: np.ndarray) -> list[np.ndarray]:
    """Dark squares of one size that stand far apart in a ring, which letters do not."""
    dark = [square for square in squares if _is_dark_square(square, light)]
    if not dark:
        return []
    sides = np.sqrt([cv2.contourArea(square) for square in dark])
    alike = np.abs(np.log(sides / np.median(sides))) < 0.4
    if not _UNREAD_OF_A_PAGE <= alike.sum() <= len(MARKERS) + 3:  # a QR code has three such
        return []
    found, side = np.array(dark)[alike], np.median(sides)
    centres = found.mean(axis=1)
    hull = cv2.convexHull(centres)
    depths = [cv2.pointPolygonTest(hull, centre.tolist(), True) for centre in centres]
    is_ring = np.percentile(depths, 70) < 1.5 * side
    return list(found) if is_ring and 15 < np.sqrt(cv2.contourArea(hull)) / side < 35 else []


def _is_dark_square(corners: np.ndarray, light: np.ndarray) -> bool:
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    if sides.min() < max(0.6 * sides.max(), 0.008 * max(light.shape)):
        return False
    middle, side = corners.mean(axis=0).tolist(), round(sides.mean())
    inside, around = (cv2.getRectSubPix(light, (n, n), middle) for n in (side * 3 // 4, 2 * side))
    return bool(inside.mean() < 0.65 * np.percentile(around, 80))
