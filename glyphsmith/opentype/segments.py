"""Many outlines as one array, so that each step of encoding them runs once for all."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from glyphsmith.glyph import Glyph, Outline

_Code = TypeVar("_Code")
_BATCH = 200


class Segments(NamedTuple):
    points: np.ndarray
    """(segments, 4, 2)"""
    contour_ends: np.ndarray
    """The index after each contour's last segment."""
    outline_ends: np.ndarray
    """The same for each outline."""

    @staticmethod
    def of(outlines: Sequence[Outline]) -> "Segments":
        """None of them is empty."""
        contours = [contour for outline in outlines for contour in outline.contours]
        ends = np.cumsum([len(contour) for contour in contours])
        last_contours = np.cumsum([len(outline.contours) for outline in outlines]) - 1
        return Segments(np.concatenate(contours), ends, ends[last_contours])


def encoded_in_batches(
    glyphs: Mapping[str, Glyph], encode: Callable[[Sequence[Outline]], Iterable[_Code]]
) -> dict[str, _Code]:
    """For those that have ink. A whole font at once would take a gigabyte."""
    inked = [name for name, glyph in glyphs.items() if glyph.outline]
    batches = (inked[start : start + _BATCH] for start in range(0, len(inked), _BATCH))
    codes = (code for batch in batches for code in encode([glyphs[n].outline for n in batch]))
    return dict(zip(inked, codes, strict=True))
