"""Which glyphs can be put together from others, so that as few as possible are generated."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from glyphsmith.charsets import is_blank, is_mark, is_wide, span
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering import squares
from glyphsmith.lettering.accents import Piece, accented, assembled, base_and_mark, parted
from glyphsmith.lettering.anchors import BOTTOM, TOP, as_mark, place_of
from glyphsmith.lettering.bars import BARRED, barred
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.twins import drawing_for

DOTLESS = {"i": "ı", "j": "ȷ", "і": "ı", "ј": "ȷ"}
WIDE, MADE = ".wide", ".made"
"""Suffixes: a full-width form, and the generated form of a letter that only gives its mark."""
_SCRIPT_MARKS = {"\u0306.cyrl": "й", "\u0301.grek": "ά"}
"""The Cyrillic breve and the Greek tonos are not the Latin marks, so they come from these."""
_TELLTALES = "bdhlgpyxnH"
_SPACING_ACCENTS = dict(
    zip(
        "\u0301\u0308\u0304\u0306\u0307\u030a\u0302\u0303\u030c\u030b\u0327\u0328",
        "´¨¯˘˙˚ˆ˜ˇ˝¸˛",
        strict=True,
    )
)


class _Recipe(NamedTuple):
    build: Callable[..., Glyph]
    """Takes a `Piece` for each of `needs`."""
    needs: Sequence[str] = ()


class Repertoire:
    def __init__(self, own: Mapping[str, Glyph], spacing: Spacing) -> None:
        """`own` are the user's glyphs, which come before anything made."""
        self._own, self._spacing = own, spacing
        self._recipe = cache(self._find_recipe)
        self._lowercase_scale = capitals_scale({c: own[c].outline for c in _TELLTALES if c in own})

    def to_generate(self, keys: Iterable[str]) -> set[str]:
        """The glyphs that these need, and that nothing else gives."""
        needed = set()
        for key in keys:
            recipe = self._recipe(key)
            needed |= self.to_generate(recipe.needs) if recipe else {key}
        return needed

    def built(self, keys: Iterable[str], generated: Mapping[str, Glyph]) -> dict[str, Glyph]:
        """Those of the glyphs for which everything is there."""

        @cache
        def glyph(key: str) -> Glyph | None:
            if not (recipe := self._recipe(key)):
                return generated.get(key)
            pieces = [Piece(need, found) for need in recipe.needs if (found := glyph(need))]
            return recipe.build(*pieces) if len(pieces) == len(recipe.needs) else None

        return {key: found for key in keys if (found := glyph(key))}

    def _find_recipe(self, key: str) -> _Recipe | None:
        char, spacing = key[0], self._spacing
        if key in self._own:
            return _Recipe(lambda: self._own[key])
        if key.endswith(WIDE):
            return _Recipe(
                lambda narrow: squares.full_width(char, narrow.glyph.outline, spacing),
                ["." if char == "…" else char],
            )
        if key in _SCRIPT_MARKS:
            letter = _SCRIPT_MARKS[key]
            return _Recipe(
                lambda whole, plain: self._mark_of(char, whole.glyph) or plain.glyph,
                [letter if letter in self._own else letter + MADE, char],
            )
        if key != char:
            return None
        if is_blank(char):
            return self._blank(char)
        if (twin := drawing_for(char, self._own)) != char:
            if is_wide(char):
                return _Recipe(lambda piece: squares.centred(piece.glyph.outline, spacing), [twin])
            if not (self._lowercase_scale and char.islower()):
                return _Recipe(_copy, [twin])
        return None if is_wide(char) else self._mark(char) if is_mark(char) else self._letter(char)

    def _blank(self, char: str) -> _Recipe:
        if char == "\u00a0":
            return _Recipe(lambda space: Glyph(Outline(), space.glyph.advance_units), [" "])
        spacing = self._spacing
        advance = spacing.square_units if is_wide(char) else spacing.space_units
        return _Recipe(lambda: Glyph(Outline(), advance))

    def _letter(self, char: str) -> _Recipe | None:
        if pair := base_and_mark(char):
            base, mark = pair
            if place_of(mark) == TOP:
                base = DOTLESS.get(base, base)
            script = unicodedata.name(char).split()[0]
            variant = mark + {"CYRILLIC": ".cyrl", "GREEK": ".grek"}.get(script, "")
            needs = [base, variant if variant in _SCRIPT_MARKS else mark]
            return _Recipe(partial(accented, char, spacing=self._spacing), needs)
        if char in BARRED:
            return _Recipe(partial(barred, char, spacing=self._spacing), [BARRED[char], "-"])
        if char in "ıȷ":
            dotted = "i" if char == "ı" else "j"
            return _Recipe(_undotted, [dotted]) if self._loses_its_dot(dotted) else None
        capital = char.upper()
        if self._lowercase_scale and char.islower() and len(capital) == 1 and capital != char:
            twin = drawing_for(capital, self._own).lower()
            if twin in self._own:
                return _Recipe(_copy, [twin])
            return _Recipe(partial(self._small_capital, char), [capital])
        return None

    def _loses_its_dot(self, char: str) -> bool:
        if char not in self._own or self._lowercase_scale:
            return True
        body = parted(self._own[char].outline, TOP)[0]
        return body.box.top < self._spacing.x_height_units + 70

    def _small_capital(self, char: str, capital: Piece) -> Glyph:
        if self._lowercase_scale > 0.95:
            return _copy(capital)
        return self._spacing.spaced(char, capital.glyph.outline.transformed(self._lowercase_scale))

    def _mark(self, char: str) -> _Recipe | None:
        """The user's mark, from an accented letter or the accent that stands alone."""
        donors = (self._own[c] for c in _letters_with(char) if c in self._own)
        found = next(filter(None, (self._mark_of(char, donor) for donor in donors)), None)
        if not found and (alone := _SPACING_ACCENTS.get(char, "")) in self._own:
            found = as_mark(char, self._own[alone].outline, self._spacing)
        return _Recipe(lambda: found) if found else None

    def _mark_of(self, char: str, letter: Glyph) -> Glyph | None:
        body, mark = parted(letter.outline, place := place_of(char))
        if not mark:
            return None
        lift = 0 if place == BOTTOM else self._spacing.x_height_units - body.box.top
        return as_mark(char, mark.moved(0, lift), self._spacing, keeps_gap=True)


def capitals_scale(outlines: Mapping[str, Outline]) -> float:
    """If the lowercase letters are really capitals, their size beside those. Otherwise 0."""
    boxes = {char: outlines[char].box for char in _TELLTALES if char in outlines}
    if len(boxes) < len(_TELLTALES):
        return 0.0
    height = boxes["x"].height
    plain = all(abs(boxes[char].height / height - 1) < 0.13 for char in "bdhlgpy")
    return min(boxes["n"].height / boxes["H"].height, 1.0) if plain else 0.0


@cache
def _letters_with(mark: str) -> list[str]:
    """Those that have it as their one mark, in the usual place. Lowercase comes first."""
    letters = [
        char
        for char in span(0xC0, 0x21B) + span(0x1EA0, 0x1EF9) + "ёЁ"
        if (pair := base_and_mark(char)) and pair[1] == mark and not base_and_mark(pair[0])
    ]
    return sorted((c for c in letters if c not in "ďľťĽìíîïĩīĭ"), key=str.isupper)


def _copy(piece: Piece) -> Glyph:
    return assembled(piece.glyph.advance_units, (piece, 0, 0))


def _undotted(piece: Piece) -> Glyph:
    return Glyph(parted(piece.glyph.outline, TOP)[0], piece.glyph.advance_units)
