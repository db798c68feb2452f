"""Where marks meet letters, found from their shapes."""

import unicodedata
from functools import cached_property

import numpy as np

from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.silhouette import extent, upright_reaches
from glyphsmith.lettering.spacing import Spacing

Point = tuple[float, float]
TOP, BOTTOM, CEDILLA, OGONEK, HORN, CENTRE = [
    "top",
    "bottom",
    "cedilla",
    "ogonek",
    "horn",
    "centre",
]
_JOINED = {"\u0327": CEDILLA, "\u0328": OGONEK, "\u031b": HORN}
_BELOW_CLASSES = (202, 218, 220, 222, 233, 240)
_GAPS_UNITS, _USUAL_GAP_UNITS = (45.0, 110.0), 70.0
_TALL_SAVING_UNITS = 20.0
"""Marks sit this much closer on capitals and ascenders."""
_OVERSHOOT_UNITS = 25.0


def place_of(mark: str) -> str:
    """The name of the anchor that a combining mark goes on."""
    rank = unicodedata.combining(mark)
    return _JOINED.get(mark) or (BOTTOM if rank in _BELOW_CLASSES else CENTRE if rank == 1 else TOP)


class Anchors:
    def __init__(self, outline: Outline, spacing: Spacing) -> None:
        self._shape, self._spacing = spacing.upright(outline), spacing
        self._box = self._shape.box

    def of_letter(self, place: str) -> Point:
        box, spacing = self._box, self._spacing
        if place == TOP:
            x, y = self._middle(box.top - 0.25 * box.height, box.top), self._level(box.top)
            y -= _TALL_SAVING_UNITS * (y > spacing.x_height_units + 80)
        elif place == HORN:
            y = box.top - 0.2 * spacing.x_height_units
            x = extent(self._shape, y - 10, y + 10)[1] - self._overlap_units
        elif place == CENTRE:
            x, y = box.centre_x, box.centre_y
        elif place == OGONEK:
            left, right = extent(self._shape, box.bottom, box.bottom + 35)
            x = max(right - 0.6 * spacing.stroke_units, (left + right) / 2)
            y = self._underside(x)
        else:
            x = self._middle(box.bottom, box.bottom + 0.2 * box.height)
            y = self._underside(x) if place == CEDILLA else self._level(box.bottom)
        return spacing.leant(x, y)

    def of_mark(self, place: str, gap_units: float | None = None) -> Point:
        """By default it keeps, within reason, the gap that it was drawn with."""
        box, spacing = self._box, self._spacing
        drawn_gap = box.bottom - spacing.x_height_units if place == TOP else -box.top
        gap = float(np.clip(gap_units or drawn_gap, *_GAPS_UNITS))
        if place == TOP:  # an acute points at the letter with its foot
            foot = self._middle(box.bottom, box.bottom + 0.4 * box.height)
            x, y = (box.centre_x + foot) / 2, box.bottom - gap
        elif place == BOTTOM:
            x, y = box.centre_x, box.top + gap
        elif place == HORN:
            x, y = box.left, box.bottom + self._overlap_units
        elif place == CENTRE:
            x, y = box.centre_x, box.centre_y
        else:
            x, y = self._middle(box.top - 20, box.top), box.top - self._overlap_units
        return spacing.leant(x, y)

    def beyond_mark(self, place: str) -> Point:
        """Where a further mark goes."""
        box = self._box
        y = box.top - _TALL_SAVING_UNITS if place == TOP else box.bottom + _TALL_SAVING_UNITS
        return self._spacing.leant(box.centre_x, y)

    @cached_property
    def _overlap_units(self) -> float:
        return min(25.0, 0.6 * self._spacing.stroke_units)

    def _middle(self, low: float, high: float) -> float:
        return sum(extent(self._shape, low, high)) / 2

    def _level(self, y: float) -> float:
        """Round letters overshoot their line, and their marks should not."""
        lines = (0.0, self._spacing.x_height_units, self._spacing.cap_height_units)
        return next((line for line in lines if abs(y - line) < _OVERSHOOT_UNITS), y)

    def _underside(self, x: float) -> float:
        y = -float(upright_reaches(self._shape, np.array([x]))[0, 0])
        return y if y < self._box.bottom + 60 else self._box.bottom


def as_mark(char: str, outline: Outline, spacing: Spacing, keeps_gap: bool = False) -> Glyph:
    """With no advance, and placed for an average letter before it where anchors are ignored."""
    place = place_of(char)
    x, y = Anchors(outline, spacing).of_mark(place, None if keeps_gap else _USUAL_GAP_UNITS)
    width = spacing.cell_units or spacing.counter_units + 4 * spacing.white_units
    height = spacing.x_height_units * {TOP: 1, HORN: 0.8, CENTRE: 0.5}.get(place, 0)
    to_x, to_y = spacing.leant(-width * (0.2 if place in (HORN, OGONEK) else 0.5), height)
    return Glyph(outline.moved(round(to_x - x), round(to_y - y)), 0)
