"""All that goes into a font, or is added to one, before any file format."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from glyphsmith.charsets import NATIONAL_SETS, is_mark, is_wide
from glyphsmith.glyph import Glyph
from glyphsmith.lettering import squares
from glyphsmith.lettering.anchors import BOTTOM, TOP, Anchors, Point, place_of
from glyphsmith.lettering.kerning import Kerning, OwnKerning, kerning_of
from glyphsmith.lettering.repertoire import DOTLESS, WIDE
from glyphsmith.lettering.spacing import Spacing

DOTTED_CIRCLE = "\u25cc"


class Substitution(NamedTuple):
    feature: str
    swaps: Mapping[str, str]
    language: str = ""
    """The only one that it is for, if any."""
    before: tuple[str, ...] = ()
    """If any are given, one of these must follow."""


@dataclass(frozen=True)
class Typeface:
    glyphs: Mapping[str, Glyph]
    """The new ones. The rest may also name characters of the font that is extended."""
    spacing: Spacing
    kerning: Kerning = field(default_factory=Kerning)
    anchors: Mapping[str, Mapping[str, Point]] = field(default_factory=dict)
    """A mark meets an anchor with its own of the same name after an underscore."""
    substitutions: tuple[Substitution, ...] = ()

    @staticmethod
    def of(
        new: Mapping[str, Glyph],
        spacing: Spacing,
        kept: Mapping[str, Glyph] | None = None,
        own_kerning: OwnKerning | None = None,
    ) -> "Typeface":
        """`kept` are the glyphs of an existing font that the new ones will stand beside."""
        kept = kept or {}
        turned = {key: squares.vertical(key[0], glyph, spacing) for key, glyph in new.items()}
        vertical = {f"{key}.vert": glyph for key, glyph in turned.items() if glyph}
        every = {**kept, **new}
        substitutions = (
            *_dotless(every, new),
            *_regional(new),
            Substitution("vert", {key.removesuffix(".vert"): key for key in vertical}),
        )
        return Typeface(
            {**new, **vertical},
            spacing,
            kerning_of(every, kept, own_kerning, spacing),
            _anchors(every, spacing),
            tuple(rule for rule in substitutions if rule.swaps),
        )

    @property
    def characters(self) -> list[str]:
        return sorted(key for key in self.glyphs if len(key) == 1)


def _regional(new: Mapping[str, Glyph]) -> Iterator[Substitution]:
    for language in NATIONAL_SETS:
        swaps = {key[0]: key for key in new if language in key[2:].split(".")}
        wide = squares.FULL_WIDTH_IN.get(language, "")
        swaps |= {char: char + WIDE for char in wide if char + WIDE in new}
        yield Substitution("locl", swaps, language)


def _dotless(every: Mapping[str, Glyph], new: Mapping[str, Glyph]) -> Iterator[Substitution]:
    """An i loses its dot under a mark. What an existing font does with its own is left alone."""
    marks = [key for key in every if len(key) == 1 and is_mark(key) and place_of(key) == TOP]
    for is_new in (False, True):
        swaps = {
            a: b for a, b in DOTLESS.items() if {a, b} <= every.keys() and (a in new) == is_new
        }
        if before := tuple(mark for mark in marks if is_new or mark in new):
            yield Substitution("ccmp", swaps, before=before)


def _anchors(glyphs: Mapping[str, Glyph], spacing: Spacing) -> dict[str, dict[str, Point]]:
    narrow = {
        key: g for key, g in glyphs.items() if len(key) == 1 and not is_wide(key) and g.outline
    }
    places = sorted({place_of(char) for char in narrow if is_mark(char)})
    found = {}
    for char, glyph in narrow.items() if places else ():
        if is_mark(char):
            anchors, place = Anchors(glyph.outline, spacing), place_of(char)
            found[char] = {f"_{place}": anchors.of_mark(place)}
            if place in (TOP, BOTTOM):
                found[char][place] = anchors.beyond_mark(place)
        elif char.isalpha() or char == DOTTED_CIRCLE:
            anchors = Anchors(glyph.outline, spacing)
            found[char] = {place: anchors.of_letter(place) for place in places}
    return found
