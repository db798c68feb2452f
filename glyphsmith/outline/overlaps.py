"""Removing the crossings that fitting and rounding make where two edges ran very close."""

from typing import Any

import numpy as np
import pathops
from fontTools.pens.basePen import BasePen

from glyphsmith.glyph import Outline, are_lines
from glyphsmith.outline.curves import rounded
from glyphsmith.plane import compiled, cross

_ATTEMPTS = 3
"""Rounding the new points can make a new crossing."""
_RUN = 16
_SLIVER_AREA_UNITS = 30.0


def without_overlaps(outline: Outline) -> Outline:
    for _ in range(_ATTEMPTS):
        shape = outline.flattened(0.1)
        # Nearly all outlines are clean, and this test takes a fraction of Skia's time.
        if not shape or not _crosses(shape.points.view(complex)[:, 0], shape.following):
            break
        try:
            outline = _united(outline)
        except pathops.PathOpsError:  # the crossing is a sliver, and renders correctly as it is
            break
    return outline


class _SegmentPen(BasePen):
    def __init__(self) -> None:
        super().__init__()
        self.contours: list[list[list[Any]]] = []

    def _moveTo(self, point: Any) -> None:
        self.contours.append([])

    def _lineTo(self, point: Any) -> None:
        self._curveToOne(self._getCurrentPoint(), point, point)

    def _curveToOne(self, *points: Any) -> None:
        self.contours[-1].append([self._getCurrentPoint(), *points])

    def _closePath(self) -> None:
        self._lineTo(self.contours[-1][0][0])


def _united(outline: Outline) -> Outline:
    path = pathops.Path()
    for contour in outline.contours:
        path.moveTo(*contour[0, 0])
        for segment, straight in zip(contour, are_lines(contour), strict=True):
            if straight:
                path.lineTo(*segment[3])
            else:
                path.cubicTo(*segment[1:].flat)
        path.close()
    path.simplify(clockwise=False)
    path.draw(pen := _SegmentPen())
    contours = []
    for drawn in pen.contours:
        segments = np.array(drawn)
        ends = segments[:, ::3]  # handles stay within their box, as the tracer's own do
        boxed = segments.clip(ends.min(1, keepdims=True), ends.max(1, keepdims=True))
        contours.append(rounded(boxed.view(complex)[..., 0]))
    united = Outline.of(contours)
    kept = np.abs(united.flattened().areas) > _SLIVER_AREA_UNITS
    return Outline(tuple(c for c, keep in zip(united.contours, kept, strict=True) if keep))


@compiled
def _crosses(points: np.ndarray, following: np.ndarray) -> bool:
    runs = (len(points) + _RUN - 1) // _RUN
    boxes = np.full((runs, 4), np.inf)  # left, bottom, -right, -top
    for edge in range(len(points)):
        for point in (points[edge], points[following[edge]]):
            for side, value in enumerate((point.real, point.imag, -point.real, -point.imag)):
                boxes[edge // _RUN, side] = min(boxes[edge // _RUN, side], value)
    for first in range(runs):
        for second in range(first, runs):
            apart = False
            for side in range(4):
                apart |= boxes[first, side] > -boxes[second, side ^ 2]
            for i in range(first * _RUN, 0 if apart else min(len(points), (first + 1) * _RUN)):
                a, b = points[i], points[following[i]]
                for j in range(max(i + 1, second * _RUN), min(len(points), (second + 1) * _RUN)):
                    c, d = points[j], points[following[j]]
                    # Passing through a vertex counts. Sharing one, as neighbours do, does not.
                    one = cross(b - a, c - a) * cross(b - a, d - a)
                    other = cross(d - c, a - c) * cross(d - c, b - c)
                    if max(one, other) <= 0 and min(one, other) < 0:
                        return True
    return False
