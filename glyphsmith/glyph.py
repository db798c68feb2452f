"""A glyph as a font holds it: lines and cubic curves, and an advance."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from glyphsmith.frame import Box
from glyphsmith.plane import as_complex, as_pairs, compiled, on_cubic, running_totals
from glyphsmith.shape import Shape


def are_lines(contour: np.ndarray) -> np.ndarray:
    """Which segments of a contour are straight."""
    return (contour[:, 0::2] == contour[:, 1::2]).all(axis=(1, 2))


@dataclass(frozen=True, eq=False)
class Outline:
    """Closed contours in font units, y up, with the ink on their left."""

    contours: tuple[np.ndarray, ...] = ()
    """Each (segments, 4, 2): start, two handles, end. A line has its handles on its ends."""

    def __bool__(self) -> bool:
        return bool(self.contours)

    @staticmethod
    def of(contours: Iterable[np.ndarray]) -> "Outline":
        """From (segments, 4) complex points. A contour of one segment encloses nothing."""
        return Outline(tuple(as_pairs(c) for c in contours if len(c) > 1))

    @property
    def box(self) -> Box:
        """The bounds of the on-curve points, which are the true ones if extrema have points."""
        x, y = np.concatenate(self.contours)[:, 0].T
        return Box(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @property
    def true_box(self) -> Box:
        """The same to the nearest unit, for curves from elsewhere too."""
        points, box = np.concatenate(self.contours).reshape(-1, 2), self.box
        if (points.min(axis=0) < box[:2]).any() or (points.max(axis=0) > box[2:]).any():
            return Box(*np.rint(self.flattened().box).tolist())
        return box

    def moved(self, dx: float, dy: float = 0) -> "Outline":
        return Outline(tuple(contour + np.array([dx, dy]) for contour in self.contours))

    def transformed(self, matrix: npt.ArrayLike, about: npt.ArrayLike = (0, 0)) -> "Outline":
        """By a number or a (2, 2) matrix. Mirrored contours are reversed, to keep the ink left."""
        square = np.dot(np.asarray(matrix), np.eye(2))
        step = 1 if square[0, 0] * square[1, 1] > square[0, 1] * square[1, 0] else -1
        centre = np.asarray(about)
        return Outline(
            tuple((c[::step, ::step] - centre) @ square.T + centre for c in self.contours)
        )

    def flattened(self, tolerance_units: float = 0.25) -> Shape:
        if not self:
            return Shape.of([])
        points, firsts = _flattened(as_complex(np.concatenate(self.contours)), tolerance_units)
        return Shape(as_pairs(points), firsts[[0, *accumulate(map(len, self.contours))]])


@compiled
def _flattened(segments: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """The points, and the index of the first on each segment."""
    steps = np.empty(len(segments), np.int64)
    for at in range(len(segments)):
        a, b, c, d = segments[at, 0], segments[at, 1], segments[at, 2], segments[at, 3]
        one, other = a - 2 * b + c, b - 2 * c + d
        bend = max(max(abs(one.real), abs(one.imag)), max(abs(other.real), abs(other.imag)))
        # A cubic in n equal steps strays at most 3/4 of its second difference over n squared.
        needed = math.ceil(math.sqrt(0.75 * bend / tolerance))
        steps[at] = 1 if a == b and c == d else max(needed, 1)
    firsts = running_totals(steps)
    points = np.empty(firsts[-1], np.complex128)
    for at in range(len(segments)):
        a, b, c, d = segments[at, 0], segments[at, 1], segments[at, 2], segments[at, 3]
        for step in range(steps[at]):
            points[firsts[at] + step] = on_cubic(a, b, c, d, step / steps[at])
    return points, firsts


class Part(NamedTuple):
    """Another glyph, moved right and up."""

    key: str
    dx: float = 0
    dy: float = 0


@dataclass(frozen=True)
class Glyph:
    outline: Outline
    advance_units: float
    parts: tuple[Part, ...] = ()
    """If it is put together from other glyphs, those: the letter first. `outline` is their sum."""
