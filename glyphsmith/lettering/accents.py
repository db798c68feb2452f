"""Taking marks off letters, and putting them on."""

import math
import unicodedata
from typing import NamedTuple

import numpy as np

from glyphsmith.glyph import Glyph, Outline, Part
from glyphsmith.lettering.anchors import BOTTOM, TOP, Anchors, place_of
from glyphsmith.lettering.silhouette import extent, reaches, upright_reaches
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.shape import Shape

_COMMA_BELOW, _TURNED_COMMA = "\u0326", "\u0312"
_COMMA_LETTERS, _APOSTROPHE_LETTERS = "ĢĶķĻļŅņŖŗ", "ďľťĽ"
_SIDE_BY_SIDE = {first + then for first in "\u0302\u0313\u0314" for then in "\u0300\u0301\u0309"}
_CLEARANCE_UNITS, _STEP_UNITS = 32.0, 10.0


class Piece(NamedTuple):
    key: str
    glyph: Glyph


def assembled(advance_units: float, *placed: tuple[Piece, float, float]) -> Glyph:
    """A glyph of other glyphs, each moved right and up."""
    moves = [(piece, round(dx), round(dy)) for piece, dx, dy in placed]
    contours = (c for piece, dx, dy in moves for c in piece.glyph.outline.moved(dx, dy).contours)
    parts = (
        Part(part.key, part.dx + dx, part.dy + dy)
        for piece, dx, dy in moves
        for part in piece.glyph.parts or [Part(piece.key)]
    )
    return Glyph(Outline(tuple(contours)), advance_units, tuple(parts))


def base_and_mark(char: str) -> tuple[str, str] | None:
    """As the letter is drawn, which is not always as Unicode takes it apart."""
    codes = unicodedata.decomposition(char).split()
    if len(codes) != 2 or codes[0].startswith("<") or not char.isalpha():
        return None
    base, mark = (chr(int(code, 16)) for code in codes)
    if char in _COMMA_LETTERS + _APOSTROPHE_LETTERS:
        mark = _COMMA_BELOW
    return (base, _TURNED_COMMA if char == "ģ" else mark) if unicodedata.combining(mark) else None


def parted(outline: Outline, place: str) -> tuple[Outline, Outline]:
    """The body of an accented letter, and the mark above or below it. There may be no mark."""
    if not outline or place not in (TOP, BOTTOM):
        return outline, Outline()
    sign = 1 if place == TOP else -1
    heights = [sign * contour[:, 0, 1] for contour in outline.contours]
    body_end = max(heights, key=np.ptp).max()
    beyond = [ys.min() > body_end - 0.3 * np.ptp(ys) for ys in heights]
    body, mark = (
        Outline(tuple(c for c, b in zip(outline.contours, beyond, strict=True) if b == wanted))
        for wanted in (False, True)
    )
    return body, mark


def accented(char: str, base: Piece, mark: Piece, spacing: Spacing) -> Glyph:
    letter, *earlier = list(unicodedata.normalize("NFD", char)[:-1])
    place, advance = place_of(mark.key[0]), base.glyph.advance_units
    body, shape = base.glyph.outline.flattened(1.0), mark.glyph.outline.flattened(1.0)
    if char in _APOSTROPHE_LETTERS:
        dx, dy = _beside(body, shape, body.box.top + 90 * (char == "ť"), 1)
        room = shape.box.right + dx - advance if char in "ďľ" and not spacing.cell_units else 0
        return assembled(advance + max(round(room), 0), (base, 0, 0), (mark, dx, dy))
    if place == TOP and "Α" <= letter <= "Ω" and mark.key[0] not in "\u0304\u0306\u0308":
        return _before_capital(base, mark, bool(earlier), spacing)
    stacked = [other for other in earlier if place_of(other) == place == TOP]
    bare = parted(base.glyph.outline, TOP)[0] if earlier else base.glyph.outline
    x, y = Anchors(bare, spacing).of_letter(place)
    from_x, from_y = Anchors(mark.glyph.outline, spacing).of_mark(place)
    dx, dy = x - from_x, y - from_y
    if stacked:
        if stacked[-1] + mark.key[0] in _SIDE_BY_SIDE:
            dx += extent(body, y + 40, body.box.top)[1] - x + 0.25 * shape.box.width
        dy = max(dy, _lowered_onto(body, shape.moved(dx, 0)))
    return assembled(advance, (base, 0, 0), (mark, dx, dy))


def _clear_by(near: np.ndarray, far: np.ndarray) -> float:
    """How far to move one silhouette from another for a gap, between neighbouring lines too."""
    spread = np.max([np.roll(far, lines) for lines in range(-2, 3)], axis=0)
    return float((near + spread).max()) + _CLEARANCE_UNITS


def _lines(low: float, high: float) -> np.ndarray:
    return np.arange(low - 3 * _STEP_UNITS, high + 3 * _STEP_UNITS, _STEP_UNITS)


def _lowered_onto(body: Shape, mark: Shape) -> float:
    columns = _lines(mark.box.left, mark.box.right)
    return _clear_by(upright_reaches(body, columns)[1], upright_reaches(mark, columns)[0])


def _beside(body: Shape, mark: Shape, top: float, side: int) -> tuple[float, float]:
    """The move that hangs a mark from a height, on the left (side 0) or right of a letter."""
    dy = top - mark.box.top
    rows = _lines(mark.box.bottom + dy, top)
    away = _clear_by(reaches(body, rows)[side], reaches(mark.moved(0, dy), rows)[1 - side])
    if math.isinf(away):
        away = body.box.right - mark.box.left if side else mark.box.right - body.box.left
    return (away if side else -away), dy


def _before_capital(base: Piece, mark: Piece, second: bool, spacing: Spacing) -> Glyph:
    """Greek capitals have their accents on the left."""
    body, shape = base.glyph.outline.flattened(1.0), mark.glyph.outline.flattened(1.0)
    top = spacing.cap_height_units + 15
    dx, dy = _beside(body, shape, top, 0)
    if second and mark.key[0] == "\u0342":
        dx = body.box.left - shape.box.left
        dy = _lowered_onto(body, shape.moved(dx, 0))
    overhang = spacing.leant(0, top)[0] - shape.box.left - dx
    shift = max(round(overhang * (0.3 if spacing.cell_units else 1)), 0)
    advance = spacing.cell_units or base.glyph.advance_units + shift
    return assembled(advance, (base, shift, 0), (mark, dx + shift, dy))
