"""Pixel and dot-matrix styles."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

import cv2
import numpy as np

from glyphsmith.effects.canvas import PIXEL_UNITS, Canvas, Samples
from glyphsmith.field import coverage
from glyphsmith.fit import measure
from glyphsmith.fit.operators import Pen, pushed, redrawn
from glyphsmith.frame import IDEOGRAPH_MIDDLE_UNITS, UNITS_PER_EM
from glyphsmith.shape import Shape

_PITCHES_UNITS = np.geomspace(24, 200, 700)
_LEAST_COHERENCE = 0.82
_COARSEST_SQUARE_PITCH_UNITS = 61.0
"""Ideographs need 15 rows. Beside coarser letters they get smaller pixels."""
_REFINEMENTS = (1.0, 0.88, 0.76, 0.64, 0.5)
"""A glyph that is too dense for the grid gets a finer one."""
_LEAST_OVERLAP_UNITS = 3.0
"""Pixels that met only at a corner would make contours touch."""


@dataclass(frozen=True, eq=False)
class Pixels:
    pitch_units: np.ndarray
    """Across and up."""
    dot: Shape | None
    """One dot around the origin, if the pixels stand apart."""
    overlap_units: float = 0.0
    """How far a square pixel reaches beyond its cell."""

    @property
    def name(self) -> str:
        return "dots" if self.dot else "pixels"

    def removed(self, sample: Shape) -> Shape:
        if self.dot:
            sample = _stamped(_rectangle(self.pitch_units / 2 + 2), _centres(sample))
        canvas = Canvas.around(sample)
        sample = redrawn(sample, Pen(-self.overlap_units / 2, -self.overlap_units / 2))
        across, up = 0.42 * self.pitch_units / PIXEL_UNITS
        ink = cv2.GaussianBlur(coverage(canvas.field(sample)), (0, 0), across, None, up)
        return redrawn(canvas.shape(ink, 0.38), Pen(*(-0.12 * self.pitch_units)))

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        coarsest = min(1, _COARSEST_SQUARE_PITCH_UNITS / self.pitch_units.max()) if square else 1
        box, shape = shape.box, _with_room(shape, self.pitch_units * coarsest)
        if square:  # pixel ideographs are drawn 15 rows high, unless the grid is much finer
            zoom = float(self.pitch_units.max() * coarsest / _COARSEST_SQUARE_PITCH_UNITS)
            box = box.zoomed(zoom) if zoom > 0.8 else box
        # A letter's place is counted from its own left edge and the baseline.
        origin = (UNITS_PER_EM / 2, IDEOGRAPH_MIDDLE_UNITS) if square else (box.left, 0)
        for refinement in _REFINEMENTS if square else (1.0, 0.5):
            share = refinement * coarsest
            pitch = self.pitch_units * share
            counts = np.rint((box.width, box.height) / pitch).clip(1).astype(int)
            if (bitmap := _gridfit().grid_fitted(shape, *counts.tolist())).sound:
                break
        centre = np.array([box.centre_x, box.centre_y])
        corner = origin + np.rint((centre - origin) / pitch - counts / 2) * pitch
        if square and refinement < 1:
            corner = centre - counts * pitch / 2
        if self.dot:
            centres = corner + (np.argwhere(bitmap.pixels)[:, ::-1] + 0.5) * pitch
            return _stamped(self.dot.scaled(share, share), centres) or shape
        # Finer pixels overlap more, so that a dense glyph is not much paler than its neighbours.
        regained = 0.2 * (1 - refinement) * float(pitch.min())
        overlap = max(self.overlap_units * share + regained, _LEAST_OVERLAP_UNITS)
        blocks = _edges(bitmap.pixels)
        return pushed(blocks.with_points(corner + blocks.points * pitch), overlap, overlap) or shape


def _with_room(shape: Shape, pitch: np.ndarray) -> Shape:
    """Thinned until its gaps are nearly a pixel wide, as far as its strokes allow."""
    own = measure.strokes(shape)
    thinning = np.nan_to_num(
        np.minimum(0.9 * pitch - own.gap_units, own.thin_units - 0.7 * pitch)
    ).clip(0)
    return (thinning.any() and redrawn(shape, Pen(*(-thinning / 2)))) or shape


def _edges(pixels: np.ndarray) -> Shape:
    """The exact edge of a bitmap's ink, in pixels. Diagonal neighbours are joined."""
    # Contours of a fourfold enlargement cut each corner by an eighth, which rounding undoes.
    enlarged = np.kron(pixels[::-1], np.ones((4, 4)))
    rings = []
    for ring in Shape.around(enlarged, 0.4).rings():
        ring = np.round(ring / 4)
        ring = ring[ring != np.roll(ring, 1)]
        rings.append(ring[ring - np.roll(ring, 1) != np.roll(ring, -1) - ring])
    return Shape.of_rings(rings)


def _rectangle(half: np.ndarray) -> Shape:
    return Shape.of([np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half])


def _stamped(dot: Shape, centres: np.ndarray) -> Shape:
    return Shape.of(polygon + centre for centre in centres for polygon in dot.polygons())


def _centres(shape: Shape) -> np.ndarray:
    pieces = (p for p, area in zip(shape.polygons(), shape.areas, strict=True) if area > 0)
    return np.array([(piece.min(axis=0) + piece.max(axis=0)) / 2 for piece in pieces])


def _phases(places: np.ndarray, pitch: np.ndarray | float) -> np.ndarray:
    return np.exp(2j * np.pi * np.divide.outer(places, pitch)).sum(axis=0)


def _pitch(groups: list[np.ndarray], widest_units: float = np.inf) -> float | None:
    """The coarsest grid that the places of each group lie on."""
    groups = [places for places in groups if len(places) > 2]
    if not groups:
        return None
    coherence = np.abs([_phases(g, _PITCHES_UNITS) for g in groups]).sum(0) / sum(map(len, groups))
    coherence[widest_units < _PITCHES_UNITS] = 0
    peaks = (coherence > np.roll(coherence, 1)) & (coherence > np.roll(coherence, -1))
    good = peaks[:-1] & (coherence[:-1] > max(_LEAST_COHERENCE, coherence.max() - 0.06))
    return float(_PITCHES_UNITS[:-1][good][-1]) if good.any() else None


def _gridfit() -> ModuleType:
    """It is slow to load, and few styles need it."""
    return import_module("glyphsmith.effects.gridfit")


def found_in(samples: Samples) -> Pixels | None:
    if found := _dots_in(samples) or _squares_in(samples):
        _gridfit()  # now, since threads that import at once can each get half a module
    return found


def _dots_in(samples: Samples) -> Pixels | None:
    pieces = [
        (a, p)
        for s in samples.values()
        for a, p in zip(s.areas, s.polygons(), strict=True)
        if a > 0
    ]
    low, high = np.quantile([area for area, _ in pieces], [0.15, 0.85])
    if len(pieces) < 7 * len(samples) or high > 1.5 * low:
        return None
    pitches = [_pitch([_centres(shape)[:, axis] for shape in samples.values()]) for axis in (0, 1)]
    dot = Shape.of([sorted(pieces, key=lambda piece: piece[0])[len(pieces) // 2][1]])
    return (
        None
        if None in pitches
        else Pixels(np.array(pitches), dot.with_points(dot.points - _centres(dot)))
    )


def _squares_in(samples: Samples) -> Pixels | None:
    shapes = [shape.simplified(5) or shape for shape in samples.values()]
    edges = np.abs(np.concatenate([shape.edges for shape in shapes]))
    if edges[edges.min(axis=1) < 0.2 * edges.max(axis=1)].sum() < 0.88 * edges.sum():
        return None
    pitches, overlaps = [], []
    for axis in (0, 1):
        # Pixels may overlap, so the edges that face each way lie on a grid of their own.
        facing = [
            [
                (s.points + s.edges / 2)[
                    sign * s.edges[:, 1 - axis] > 3 * np.abs(s.edges[:, axis]), axis
                ]
                for sign in ((-1, 1), (1, -1))[axis]
            ]
            for s in shapes
        ]
        thin = measure.middle((measure.strokes(s).thin_units[axis] for s in shapes), np.inf)
        if (pitch := _pitch([places for pair in facing for places in pair], 1.15 * thin)) is None:
            return None
        apart = sum(_phases(far, pitch) * _phases(near, pitch).conj() for near, far in facing)
        pitches.append(pitch)
        overlaps.append(np.angle(apart) / (4 * np.pi) * pitch)
    return Pixels(np.array(pitches), None, max(0.0, measure.middle(overlaps, 0.0)))
