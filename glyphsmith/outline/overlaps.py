"""Removing the crossings that fitting and rounding make where two edges ran very close."""

from typing import Any

import numpy as np
import pathops
from fontTools.pens.basePen import BasePen

from glyphsmith.glyph import Outline, are_lines
from glyphsmith.outline.curves import rounded
from glyphsmith.plane import as_complex

_ATTEMPTS = 3
"""Rounding the new points can make a new crossing."""
_SLIVER_AREA_UNITS = 30.0


def without_overlaps(outline: Outline) -> Outline:
    for _ in range(_ATTEMPTS):
        # Nearly all outlines are clean, and this test takes a fraction of Skia's time.
        if not outline.flattened(0.1).crosses_itself():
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
        contours.append(rounded(as_complex(boxed)))
    united = Outline.of(contours)
    kept = np.abs(united.flattened().areas) > _SLIVER_AREA_UNITS
    return Outline(tuple(c for c, keep in zip(united.contours, kept, strict=True) if keep))
