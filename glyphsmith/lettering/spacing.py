"""Side bearings from shapes, so that drawn and made letters keep one rhythm."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import X_HIGH, is_wide
from glyphsmith.fit.measure import middle, strokes
from glyphsmith.frame import CAP_HEIGHT_UNITS, UNITS_PER_EM
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.silhouette import reaches
from glyphsmith.shape import Shape

GAUGE_LETTERS = "Hnu"
"""Enough to measure a spacing on."""
_PIVOT_UNITS = 300.0
"""Slanted letters are measured as if stood upright about this height."""
_ROWS = 40
_LONGEST_OVERHANG_UNITS = 50.0
_DEEPEST_COMPARED_UNITS, _LIKENESS_UNITS = 150.0, 5.0


class _Side(NamedTuple):
    """Distances are outward, so -x on the left."""

    depths: np.ndarray
    """How far each row lies behind the outermost."""
    edge: float
    """Where the glyph's own space ends."""


class _Model(NamedTuple):
    """A side of a letter that a designer spaced."""

    capital: bool
    side: int
    depths: np.ndarray
    extra_units: float
    """What the designer gave it beyond the rule."""


@dataclass(frozen=True)
class Spacing:
    """Every glyph gets the same mean white on each side, counted to a limited depth."""

    slope: float
    counter_units: float
    """The white inside an n."""
    stroke_units: float
    """Of level strokes."""
    x_height_units: float
    cap_height_units: float
    cell_units: float | None = None
    """The advance of every letter, in a monospaced font."""
    models: tuple[_Model, ...] = ()

    @staticmethod
    def of(letters: Mapping[str, Shape], slope: float) -> "Spacing":
        """Measured on whichever letters there are."""

        def height(chars: str, usual: float) -> float:
            return middle((letters[char].box.top for char in chars if char in letters), usual)

        measured = [strokes(letters[c].slanted(-slope)) for c in "nhuнпиH" if c in letters]
        return Spacing(
            slope,
            float(np.clip(middle((found.gap_units[0] for found in measured), 270.0), 60, 380)),
            middle((found.typical_units[1] for found in measured), 60.0),
            height(X_HIGH, 540.0),
            height("HEITНЕТ", CAP_HEIGHT_UNITS),
        )

    def like(self, spaced: Mapping[str, Glyph], cell_units: float | None) -> "Spacing":
        """Each side is then spaced as the designer spaced the sides that it most resembles."""
        models = (
            _Model(char.isupper(), number, side.depths, number * glyph.advance_units - side.edge)
            for char, glyph in spaced.items()
            if char.isalpha() and not is_wide(char)
            for number, side in enumerate(self._sides(char, self.upright(glyph.outline)))
        )
        return replace(self, cell_units=cell_units, models=tuple(models))

    @property
    def white_units(self) -> float:
        return 22 + 0.21 * self.counter_units

    @property
    def space_units(self) -> float:
        return self.cell_units or round(120 + 1.8 * self.white_units)

    @property
    def square_units(self) -> float:
        """The advance of an ideograph."""
        return 2 * self.cell_units if self.cell_units else UNITS_PER_EM

    def upright(self, outline: Outline) -> Shape:
        return outline.flattened(1.0).slanted(-self.slope, _PIVOT_UNITS)

    def leant(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the upright glyph is in the real one."""
        return x + (y - _PIVOT_UNITS) * self.slope, y

    def spaced(self, char: str, outline: Outline) -> Glyph:
        leftward, right = (
            side.edge + self._extra_units(char, number, side)
            for number, side in enumerate(self._sides(char, self.upright(outline)))
        )
        advance = self.cell_units or max(round(leftward + right), 0)
        if self.cell_units:
            leftward += (advance - leftward - right) / 2
        return Glyph(outline.moved(round(leftward)), advance)

    def _sides(self, char: str, shape: Shape) -> list[_Side]:
        box = shape.box
        low, high = box.bottom, box.top
        top = self.x_height_units if char.islower() else self.cap_height_units
        if char.isalnum() and low < top / 2 < high:
            low, high = max(low, 0.0), min(high, top)
        rows = low + (np.arange(_ROWS) + 0.5) / _ROWS * (high - low)
        white = self.white_units * (1.12 if char.isupper() else 1.0 if char.isalpha() else 0.85)
        sides = []
        for reach, extreme in zip(reaches(shape, rows), (-box.left, box.right), strict=True):
            outermost = reach.max() if np.isfinite(reach.max()) else extreme
            counted = reach.clip(outermost - 0.7 * white).mean()
            depths = (outermost - reach).clip(max=_DEEPEST_COMPARED_UNITS)
            sides.append(_Side(depths, max(counted + white, extreme - _LONGEST_OVERHANG_UNITS)))
        return sides

    def _extra_units(self, char: str, number: int, side: _Side) -> float:
        models = [model for model in self.models if model.side == number]
        models = [model for model in models if model.capital == char.isupper()] or models
        if not models:
            return 0.0
        extras = [model.extra_units for model in models]
        if not char.isalpha():
            return float(np.median(extras))
        gaps = np.abs([model.depths - side.depths for model in models]).mean(axis=1)
        return float(np.average(extras, weights=np.exp((gaps.min() - gaps) / _LIKENESS_UNITS)))
