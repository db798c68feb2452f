"""Compiling a typeface into a font: a new one, or the user's own."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

import numpy as np
from fontTools.agl import UV2AGL
from fontTools.ttLib import TTFont

from glyphsmith.charsets import is_wide
from glyphsmith.errors import GlyphsmithError
from glyphsmith.frame import IDEOGRAPH_TOP_UNITS, UNITS_PER_EM, Box
from glyphsmith.glyph import Glyph, Outline, Part
from glyphsmith.language import Language
from glyphsmith.lettering.typeface import Typeface
from glyphsmith.opentype import cff, coverage, metrics, truetype
from glyphsmith.opentype.blank import blank_font, missing_glyph_box
from glyphsmith.opentype.layout import Layout
from glyphsmith.opentype.licence import add_notices
from glyphsmith.opentype.names import Names
from glyphsmith.opentype.source import SourceFont
from glyphsmith.outline.overlaps import without_overlaps

_MOST_GLYPHS = 64_000


def check_room(count: int, source: SourceFont | None) -> None:
    if (total := count + (len(source.glyph_order) if source else 0)) > _MOST_GLYPHS:
        raise GlyphsmithError(
            f"A font holds at most {_MOST_GLYPHS:,} glyphs, and this one would have {total:,}. "
            "Ask for fewer characters, or start from a smaller font."
        )


@dataclass(frozen=True)
class Builder:
    typeface: Typeface
    names: Names
    languages: Sequence[Language] = ()
    notices: Sequence[str] = ()
    """The copyright statements of the OFL faces that the font derives from, if any."""
    source: SourceFont | None = None

    def font(self, quadratic: bool) -> TTFont:
        source, glyphs = self.source, self.glyphs
        check_room(len(glyphs), source)
        outlines = truetype if quadratic else cff
        font = source.opened() if source else blank_font(self.typeface.spacing)
        font.recalcBBoxes = font.recalcTimestamp = False
        old = {} if source and source.quadratic == quadratic else self._restart(font, outlines)
        boxes = outlines.append(font, glyphs)
        metrics.add_horizontal(font, glyphs, boxes)
        metrics.avoid_clipping(font, boxes if source else old | boxes)
        if "vmtx" in font or any(map(is_wide, self.typeface.characters)):
            self._add_vertical(font, old | boxes)
        if not self.typeface.spacing.cell_units:  # GDI spaces ideographs by this, if monospaced
            font["OS/2"].recalcAvgCharWidth(font)
        chars = self.typeface.characters
        coverage.map_characters(font, {ord(char): self.name_of[char] for char in chars})
        coverage.declare(font, self.languages, chars)
        Layout(font, self.typeface, self.name_of, self.in_units).add()
        self._name(font)
        if not quadratic:
            cff.describe(font)
        return font

    def in_units(self, length: float) -> int:
        """From thousandths of the em to the font's own units."""
        return round(length * self._scale)

    @cached_property
    def _scale(self) -> float:
        return self.source.units_per_em / UNITS_PER_EM if self.source else 1.0

    @cached_property
    def name_of(self) -> dict[str, str]:
        """The glyph name for each key, of new glyphs and of the existing font's."""
        taken = set(self.source.glyph_order if self.source else ())
        names = dict(self.source.name_of) if self.source else {}
        for key in self.typeface.glyphs:
            code = ord(key[0])
            name = UV2AGL.get(code) or (f"uni{code:04X}" if code <= 0xFFFF else f"u{code:X}")
            name += key[1:].replace("-", "")
            while name in taken:
                name += ".new"
            names[key] = name
        return names

    @cached_property
    def glyphs(self) -> dict[str, Glyph]:
        """The new glyphs by name, in whole units. In any other order the cmap overflows sooner."""
        new, source = self.typeface.glyphs, self.source
        made = {}
        for key in sorted(new, key=lambda key: (len(key) > 1, key)):
            glyph = new[key]
            whole = all(p.key in new or (source and p.key in source) for p in glyph.parts)
            parts = tuple(
                Part(self.name_of[part.key], self.in_units(part.dx), self.in_units(part.dy))
                for part in (glyph.parts if whole else ())
            )
            outline = self._whole(glyph.outline)
            if len(glyph.parts) > 1 and not source:
                outline = without_overlaps(outline)
            made[self.name_of[key]] = Glyph(outline, self.in_units(glyph.advance_units), parts)
        return made

    def _whole(self, outline: Outline) -> Outline:
        # Halves must round alike in a glyph and in its twin, whatever arithmetic each has had.
        return Outline(tuple(np.floor(c * self._scale + 0.5001) for c in outline.contours))

    def _restart(self, font: TTFont, outlines: ModuleType) -> dict[str, Box]:
        """Give the font the other kind of outlines, or its first. Returns their bounds."""
        glyphs = {".notdef": missing_glyph_box()}
        if self.source:
            font.ensureDecompiled()  # while glyphs still have their numbers
            glyphs = {
                name: Glyph(self._whole(outline), font["hmtx"][name][0])
                for name, outline in self.source.outlines.items()
            }
        for tag in {*cff.TABLES, *truetype.TABLES} & set(font.keys()):
            del font[tag]
        outlines.start(font)
        boxes: dict[str, Box] = outlines.append(font, glyphs)
        metrics.add_horizontal(font, glyphs, boxes)
        return boxes

    def _add_vertical(self, font: TTFont, boxes: Mapping[str, Box]) -> None:
        tops = {name: box.top for name, box in boxes.items()}
        origin, side = float(IDEOGRAPH_TOP_UNITS), font["head"].unitsPerEm
        if source := self.source:
            origin += source.square_lift_units
            if "vmtx" not in font or metrics.lacks_origins(font):
                inked = (
                    (name, outline)
                    for name, outline in source.outlines.items()
                    if outline and name not in tops
                )
                tops |= {name: self.in_units(outline.true_box.top) for name, outline in inked}
        metrics.add_vertical(font, tops, self.in_units(origin), side)

    def _name(self, font: TTFont) -> None:
        digest = hashlib.sha256(self.source.data if self.source else b"")
        for glyph in self.glyphs.values():
            digest.update(b"".join(contour.tobytes() for contour in glyph.outline.contours))
        self.names.write(font, self.languages, digest.hexdigest()[:12])
        if not self.source or self.names.style != self.source.style:
            self.names.link(font, self.typeface.spacing.slope)
        if self.notices:
            add_notices(font, self.notices, not self.source or self.source.is_open)
