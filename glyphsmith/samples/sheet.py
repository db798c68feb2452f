"""The layout of the handwriting sheet, in millimetres from the top left of its printed area.

Sheets that people have printed must stay readable, so a change here needs a new `_PREFIX`.
"""

from typing import NamedTuple

import cv2
import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.frame import CAP_HEIGHT_UNITS, IDEOGRAPH_MIDDLE_UNITS, Placement


class Rect(NamedTuple):
    """A guide line is one with no width or no height."""

    left: float
    top: float
    right: float
    bottom: float

    def grown(self, margin: float) -> "Rect":
        return Rect(*np.add(self, (-margin, -margin, margin, margin)))

    def corners(self) -> np.ndarray:
        """(4, 2), clockwise from the top left."""
        return np.array(self)[[[0, 1], [2, 1], [2, 3], [0, 3]]]

    def window(self, px_per_mm: float) -> tuple[slice, slice]:
        """Its pixels in a picture of the printed area."""
        left, top, right, bottom = (max(0, round(side * px_per_mm)) for side in self)
        return np.s_[top:bottom, left:right]


AREA = Rect(0, 0, 190, 255)
"""Fits inside the margins of both A4 and Letter, so reading does not depend on the paper."""
CODE = Rect(149, 0, 179, 30)
"""A QR code, which lists the page's characters."""
GUIDE_MM = 0.18
COLUMNS, ROWS = 8, 7
CELLS = COLUMNS * ROWS

DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_250)
MARKERS = [
    Rect(x, y, x + 8, y + 8)
    for x, y in [*((x, row * 61.75) for row in range(5) for x in (0, 182)), (91, 22), (91, 247)]
]
_PAGES_APART = 20
"""This many pages in a row have markers of their own, so one photo may show several."""

_PREFIX = "gs1:"
_GRID_LEFT, _GRID_TOP = 11.0, 33.0
_WIDTH, _HEIGHT, _LABEL_HEIGHT = 21.0, 25.5, 4.5
_CAP_LINE, _X_LINE, _BASELINE = 7.5, 11.0, 17.5
_SQUARE_MM, _SQUARE_UNITS = 16.0, 1000


def marker_id(page: int, place: int) -> int:
    return page % _PAGES_APART * len(MARKERS) + place


def code_of(chars: str) -> bytes:
    return (_PREFIX + chars).encode()


def characters_in(code: bytes) -> str | None:
    """None if the code is not a sheet's."""
    text = code.decode(errors="replace")
    return text.removeprefix(_PREFIX)[:CELLS] if text.startswith(_PREFIX) else None


class Cell(NamedTuple):
    char: str
    box: Rect

    @property
    def label(self) -> Rect:
        """Above the box, and to the left, where few tails from the row above reach."""
        left, top = self.box[:2]
        return Rect(left, top - _LABEL_HEIGHT + 0.5, left + 3.5, top - 0.5)

    def guides(self) -> list[Rect]:
        """The sides of the box, and then the lines in it."""
        left, top, right, bottom = self.box
        if not is_wide(self.char):
            levels = (top + down for down in (_CAP_LINE, _X_LINE, _BASELINE))
            return _sides(self.box) + [Rect(left, y, right, y) for y in levels]
        x, y = (left + right) / 2, (top + bottom) / 2
        return _sides(self.box) + _sides(Rect(x, y, x, y).grown(_SQUARE_MM / 2))

    def to_font(self) -> Placement:
        """What the guides say: from millimetres above the foot of the box to font units."""
        if is_wide(self.char):
            scale = _SQUARE_UNITS / _SQUARE_MM
            return Placement(scale, 0, IDEOGRAPH_MIDDLE_UNITS - scale * _HEIGHT / 2)
        scale = CAP_HEIGHT_UNITS / (_BASELINE - _CAP_LINE)
        return Placement(scale, 0, -scale * (_HEIGHT - _BASELINE))


def cells_for(chars: str) -> list[Cell]:
    cells = []
    for number, char in enumerate(chars):
        row, column = divmod(number, COLUMNS)
        left = _GRID_LEFT + column * _WIDTH
        bottom = _GRID_TOP + (row + 1) * (_LABEL_HEIGHT + _HEIGHT)
        cells.append(Cell(char, Rect(left, bottom - _HEIGHT, left + _WIDTH, bottom)))
    return cells


def _sides(box: Rect) -> list[Rect]:
    level = [box._replace(top=y, bottom=y) for y in (box.top, box.bottom)]
    return level + [box._replace(left=x, right=x) for x in (box.left, box.right)]
