"""The voicing marks of kana. Fused with the body, they would turn で into て."""

import unicodedata

import numpy as np

from glyphsmith.shape import Shape

_MARKS = ("\u3099", "\u309a")
_LARGEST_MARK_UNITS, _CLEARANCE_UNITS, _MOST_ENLARGEMENT = 300.0, 22.0, 1.3


def parted(char: str, shape: Shape) -> tuple[Shape, Shape]:
    """The body and its marks: two ticks, or the two sides of a ring. There may be no marks."""
    if unicodedata.normalize("NFD", char)[1:] in _MARKS:
        polygons = sorted(shape.polygons(), key=lambda p: (p.min(axis=0) + p.max(axis=0)).sum())
        body, marks = polygons[:-2], polygons[-2:]
        if body and max(np.ptp(p, axis=0).max() for p in marks) < _LARGEST_MARK_UNITS:
            return Shape.of(body), Shape.of(marks)
    return shape, Shape.of([])


def enlarged(marks: Shape, grow_units: float) -> Shape:
    """Marks gain weight by size, so that the gap between them grows too."""
    corner = np.array(marks.box[:2])
    factor = min(1 + grow_units / 70, _MOST_ENLARGEMENT)
    return marks.with_points((marks.points - corner) * factor + corner)


def joined(body: Shape, marks: Shape) -> Shape:
    """The body gives way to the marks, as it does in a heavy face."""
    cleared = body.without(marks.grown(_CLEARANCE_UNITS, True))
    return Shape.of(cleared.without_specks(1500, True).polygons() + marks.polygons())
