"""Finding the pages of the sheet in a photo or scan, and laying each one flat."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import zxingcpp
from scipy.interpolate import RBFInterpolator

from glyphsmith.samples import sheet
from glyphsmith.samples.decoding import Picture
from glyphsmith.samples.light import bare_paper, darkness_on
from glyphsmith.samples.markers import find_markers
from glyphsmith.samples.sheet import AREA, MARKERS, Cell, Rect

_SMALLEST_PX = 500
_LEAST_MARKERS = 4
_LEAST_PX_PER_MM = 2.2
_MATCHING_PX_PER_MM = 6
_STRAY_MM = 2.5
"""How far bent paper may move a box from where the markers put it."""
_GRID_MM = 5

_Bend = Callable[[np.ndarray], np.ndarray]
"""How far each of (N, 2) places on the page seems to have moved."""


@dataclass(frozen=True)
class Pose:
    """How a page lies in a picture."""

    perspective: np.ndarray
    bend: _Bend
    px_per_mm: float

    def in_picture(self, places: np.ndarray) -> np.ndarray:
        """From (N, 2) millimetres on the page."""
        return _mapped(places + self.bend(places), self.perspective)

    def flattened(self, light: np.ndarray, px_per_mm: float, part: Rect = AREA) -> np.ndarray:
        """The part of the page, upright and at this size."""
        if (excess := self.px_per_mm / px_per_mm) > 1.3:  # thin lines would fall between samples
            light = cv2.GaussianBlur(light, (0, 0), 0.4 * excess)
        sides = np.subtract(part[2:], part[:2])
        columns, rows = np.ceil(sides / _GRID_MM).astype(int) + 1
        grid = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) * _GRID_MM + part[:2]
        knots = self.in_picture(grid.reshape(-1, 2)).reshape(grid.shape).astype(np.float32)
        x, y = (_between(round(side * px_per_mm), px_per_mm) for side in sides)
        across, down = (y @ knots[: y.shape[1], : x.shape[1], axis] @ x.T for axis in (0, 1))
        return cv2.remap(light, across, down, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)


def _between(pixels: int, px_per_mm: float) -> np.ndarray:
    """(pixels, knots) the weights that interpolate between knots of the grid."""
    at = (np.arange(pixels) + 0.5) / px_per_mm / _GRID_MM
    offsets = at[:, None] - np.arange(np.ceil(at[-1]) + 1)
    return np.maximum(1 - np.abs(offsets), 0).astype(np.float32)


@dataclass(frozen=True)
class Sighting:
    """One page, or as much of it as was found."""

    markers: dict[int, np.ndarray]
    """The (4, 2) corners in the picture of each marker, by its place on the page."""
    pose: Pose | None = None
    cells: tuple[Cell, ...] = ()
    problem: str = ""
    """Why it cannot be read, and what to do."""
    unread: tuple[np.ndarray, ...] = ()
    """The corners of what seem to be markers."""


def sightings(picture: Picture) -> list[Sighting]:
    """Empty if the picture shows no sheet."""
    if max(picture.light.shape) < _SMALLEST_PX:
        return []
    pages, unread = find_markers(picture.light)
    if pages or not unread:
        return [_sighting(picture.light, markers) for markers in pages]
    problem = (
        f"{len(unread)} squares like the sheet's markers were found, but none is readable. "
        "Take it again, sharp and not mirrored"
    )
    return [Sighting({}, problem=problem, unread=tuple(unread))]


def _sighting(light: np.ndarray, markers: dict[int, np.ndarray]) -> Sighting:
    found = f"{len(markers)} of the sheet's {len(MARKERS)} markers were found"
    printed = np.concatenate([MARKERS[place].corners() for place in markers])
    seen = np.concatenate(list(markers.values())).astype(float)
    if len(markers) < _LEAST_MARKERS or np.ptp(printed, axis=0).min() < 50:
        return Sighting(markers, problem=f"only {found}. Take it again, sharp and whole")
    perspective = cv2.findHomography(printed, seen)[0]
    if perspective is None or np.abs(_strays(printed, seen, perspective)).max() > 12:
        problem = f"{found}, but they do not lie as on one page. Take one flat page at a time"
        return Sighting(markers, problem=problem)
    centres = printed.reshape(-1, 4, 2).mean(axis=1)
    moves = _strays(printed, seen, perspective).reshape(-1, 4, 2).mean(axis=1)
    px_per_mm = np.sqrt(cv2.contourArea(_mapped(AREA.corners(), perspective).astype(np.float32)))
    px_per_mm /= np.sqrt(AREA.right * AREA.bottom)
    pose = Pose(perspective, _bend(centres, moves), float(px_per_mm))
    if px_per_mm < _LEAST_PX_PER_MM:
        problem = (
            f"{found}, but the page is only {px_per_mm * AREA.right:.0f} pixels wide. "
            "Come closer, or give the photo at its full size"
        )
        return Sighting(markers, pose, problem=problem)
    if not (chars := _characters(light, pose)):
        problem = (
            f"{found}, but the QR code at its top right, which lists the characters, is "
            "unreadable. Take it again, sharp and with that corner clear"
        )
        return Sighting(markers, pose, problem=problem)
    cells = sheet.cells_for(chars)
    places, further = _box_strays(light, pose, cells)
    bend = _bend(np.vstack([centres, places]), np.vstack([moves, further + pose.bend(places)]))
    return Sighting(markers, Pose(perspective, bend, pose.px_per_mm), tuple(cells))


def _mapped(points: np.ndarray, perspective: np.ndarray) -> np.ndarray:
    mapped = np.column_stack([points, np.ones(len(points))]) @ perspective.T
    return mapped[:, :2] / mapped[:, 2:]


def _strays(printed: np.ndarray, seen: np.ndarray, perspective: np.ndarray) -> np.ndarray:
    return _mapped(seen, np.linalg.inv(perspective)) - printed


def _bend(places: np.ndarray, moves: np.ndarray) -> _Bend:
    bend: _Bend = RBFInterpolator(places, moves, smoothing=30.0)
    return bend


def _characters(light: np.ndarray, pose: Pose) -> str | None:
    corner = pose.flattened(light, 12, sheet.CODE.grown(5))
    even = 1 - darkness_on(corner, bare_paper(corner, 100))
    sharpened = 2.5 * even - 1.5 * cv2.GaussianBlur(even, (0, 0), 6)
    for image in (even, sharpened):
        levels = (image * 255).clip(0, 255).astype(np.uint8)
        for binarizer in (zxingcpp.Binarizer.LocalAverage, zxingcpp.Binarizer.GlobalHistogram):
            for code in zxingcpp.read_barcodes(levels, binarizer=binarizer):
                if chars := sheet.characters_in(code.bytes):
                    return chars
    return None


def _box_strays(light: np.ndarray, pose: Pose, cells: list[Cell]) -> tuple[np.ndarray, np.ndarray]:
    """The middles of the boxes whose guides show, and how far each is from its place."""
    size = _MATCHING_PX_PER_MM
    flat = pose.flattened(light, size)
    lines = darkness_on(cv2.GaussianBlur(flat, (0, 0), 0.7), bare_paper(flat, size))
    lines = np.minimum(lines, 0.15).astype(np.float32)  # so that the writing does not outweigh them
    printed = np.zeros_like(lines)
    for guide in (guide for cell in cells for guide in cell.guides()):
        printed[guide.grown(1 / size).window(size)] = 1
    printed = cv2.GaussianBlur(printed, (0, 0), 0.8)
    places, moves = np.empty((0, 2)), np.empty((0, 2))
    for cell in cells:
        near = cell.box.grown(1)
        searched = lines[near.grown(_STRAY_MM).window(size)]
        fits = cv2.matchTemplate(searched, printed[near.window(size)], cv2.TM_CCOEFF_NORMED)
        if fits.max() > 0.25:
            peak = np.maximum(fits - 0.85 * fits.max(), 0) * _around_best(fits)
            best = np.tensordot(np.indices(fits.shape)[::-1], peak) / peak.sum()
            places = np.vstack([places, cell.box.corners().mean(axis=0)])
            moves = np.vstack([moves, best / size - _STRAY_MM])
    # Paper bends smoothly, so a box that strays from its neighbours was matched with writing.
    near = np.linalg.norm(places[:, None] - places, axis=2) < 45
    agreed = [
        np.abs(move - np.median(moves[others], axis=0)).max() < 0.8
        for move, others in zip(moves, near, strict=True)
    ]
    return places[np.flatnonzero(agreed)], moves[np.flatnonzero(agreed)]


def _around_best(fits: np.ndarray) -> np.ndarray:
    return cv2.dilate((fits == fits.max()).astype(np.uint8), np.ones((5, 5), np.uint8))
