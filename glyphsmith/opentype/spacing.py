"""Side bearings from shapes, so that drawn and made letters keep one rhythm."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glyphsmith.charsets import X_HIGH
from glyphsmith.fit.measure import middle, strokes
from glyphsmith.frame import CAP_HEIGHT_UNITS, UNITS_PER_EM
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.shape import Shape

GAUGE_LETTERS = "Hnu"
"""Enough to measure a spacing on."""
_PIVOT_UNITS = 300.0
"""Slanted letters are measured as if stood upright about this height."""
_ROWS = 40
_LONGEST_OVERHANG_UNITS = 50.0


@dataclass(frozen=True)
class Spacing:
    """Every glyph gets the same mean white on each side, counted to a limited depth."""

    slope: float
    counter_units: float
    """The white inside an n."""
    x_height_units: float
    cap_height_units: float

    @staticmethod
    def of(letters: Mapping[str, Shape], slope: float) -> "Spacing":
        """Measured on whichever letters there are."""

        def height(chars: str, usual: float) -> float:
            return middle((letters[char].box.top for char in chars if char in letters), usual)

        upright = (letters[char].slanted(-slope) for char in "nhuнпиH" if char in letters)
        counters = (strokes(shape).gap_units[0] for shape in upright)
        counter = float(np.clip(middle(counters, 270.0), 60, 380))
        return Spacing(slope, counter, height(X_HIGH, 540.0), height("HEITНЕТ", CAP_HEIGHT_UNITS))

    @property
    def white_units(self) -> float:
        return 22 + 0.21 * self.counter_units

    @property
    def space_units(self) -> int:
        return round(120 + 1.8 * self.white_units)

    def spaced(self, char: str, outline: Outline) -> Glyph:
        shape = outline.flattened(1.0).slanted(-self.slope, _PIVOT_UNITS)
        box = shape.box
        low, high = box.bottom, box.top
        top = self.x_height_units if char.islower() else self.cap_height_units
        if char.isalnum() and low < top / 2 < high:
            low, high = max(low, 0.0), min(high, top)
        rows = low + (np.arange(_ROWS)[:, None] + 0.5) / _ROWS * (high - low)
        (x, y), (dx, dy) = shape.points.T, shape.edges.T
        crossed = (y <= rows) != (y + dy <= rows)
        xs = x + dx * (rows - y) / np.where(dy == 0, 1, dy)
        white = self.white_units * (1.12 if char.isupper() else 1.0 if char.isalpha() else 0.85)
        edges = []
        for sign, extreme in ((-1, box.left), (1, box.right)):
            reach = np.where(crossed, sign * xs, -np.inf).max(axis=1)
            counted = reach.clip(reach.max() - 0.7 * white).mean()
            edges.append(sign * max(counted + white, sign * extreme - _LONGEST_OVERHANG_UNITS))
        return Glyph(outline.moved(-round(edges[0])), round(edges[1] - edges[0]))


def centred(outline: Outline) -> Glyph:
    """A letter in the middle of an ideograph's square."""
    return Glyph(outline.moved(round(UNITS_PER_EM / 2 - outline.box.centre_x)), UNITS_PER_EM)
