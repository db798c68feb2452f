"""The user's own font, which is to be extended."""

import io
import string
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np
import uharfbuzz
from fontTools.ttLib import TTFont

from glyphsmith.charsets import is_blank, is_wide, training_scripts
from glyphsmith.errors import GlyphsmithError
from glyphsmith.fit.measure import middle
from glyphsmith.frame import IDEOGRAPH_MIDDLE_UNITS, UNITS_PER_EM
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.opentype.licence import is_open, reserved_names
from glyphsmith.opentype.opening import static_font
from glyphsmith.raster.face import Face
from glyphsmith.raster.sources import licence_beside

_SAMPLED = 64
_NO_LIGATURES = dict.fromkeys(("liga", "clig", "calt", "rlig", "rclt"), False)


class SourceFont(Mapping[str, Glyph]):
    """Its glyphs by character, in thousandths of the em. A letter left blank counts as missing."""

    def __init__(self, path: Path, face: str | int | None, instance: str | None) -> None:
        self.path = path
        try:
            self.data, self.style = static_font(path, face, instance)
            font = self.opened()
            for tag in {"GSUB", "GPOS", "GDEF"} & set(font.keys()):
                font[tag].ensureDecompiled()  # damage shows now, and not after the long work
            self._face = Face(self.data)
            self.glyph_order: list[str] = font.getGlyphOrder()
            self.units_per_em: int = font["head"].unitsPerEm
            self.quadratic = "glyf" in font
            if not (names := font.getBestCmap()):
                raise ValueError("it has no Unicode character map")
            self.name_of: dict[str, str] = {chr(code): name for code, name in names.items()}
            self.family: str = font["name"].getBestFamilyName() or path.stem
            self.copyright = " ".join((font["name"].getDebugName(0) or "").split())
            statements = [font["name"].getDebugName(n) or "" for n in (0, 13, 14)]
            statements.append(licence_beside(path))
            self._glyph = cache(self._read)
            self.letters = self._sampled(wide=False)
            self.ideographs = self._sampled(wide=True)
        except GlyphsmithError:
            raise
        except Exception as error:  # fontTools raises every kind of error on broken tables
            cause = getattr(error, "strerror", None) or error
            raise GlyphsmithError(
                f"Cannot read {path} as a font ({cause}). "
                "Give a TTF, OTF, TTC, WOFF or WOFF2 file, or a folder of glyph images."
            ) from error
        if not self.letters and not self.ideographs:
            raise GlyphsmithError(f"{path} has no letters to take a style from. Give another font.")
        self.is_open = is_open(" ".join(statements))
        self.reserved_names = reserved_names(statements)

    def opened(self) -> TTFont:
        return TTFont(io.BytesIO(self.data))

    def _read(self, char: str) -> Glyph | None:
        if char not in self.name_of or not (number := self._face.glyph_id(char)):
            return None
        outline = self._face.outline(number)
        inked = outline.flattened(2.0).areas.any()
        return Glyph(outline, self._face.advance_units(number)) if inked or is_blank(char) else None

    def __getitem__(self, char: str) -> Glyph:
        if glyph := self._glyph(char):
            return glyph
        raise KeyError(char)

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self.name_of)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def only(self, chars: Iterable[str]) -> dict[str, Glyph]:
        """Those that it has, with one character for each glyph."""
        first = {self.name_of[c]: c for c in sorted(set(chars), reverse=True) if c in self}
        return {char: self[char] for char in sorted(first.values())}

    @cached_property
    def outlines(self) -> dict[str, Outline]:
        """Every glyph by name."""
        return {name: self._face.outline(n) for n, name in enumerate(self.glyph_order)}

    def _sampled(self, wide: bool) -> dict[str, Glyph]:
        """Of the first script that it has."""
        for name in ("han", "hangul", "kana") if wide else ("latin", "cyrillic", "greek"):
            held = (c for c in training_scripts()[name] if c.isalpha() and c in self)
            if len(chars := list(islice(held, _SAMPLED))) >= (12 if wide else 1):
                return {char: self[char] for char in chars}
        return {}

    @cached_property
    def cell_units(self) -> float | None:
        """The advance of its letters, if it is monospaced."""
        chars = chain(self.letters, (c for c in string.digits + ".," if c in self))
        advances = [self[char].advance_units for char in chars if not is_wide(char)]
        even = len(advances) >= 10 and np.ptp(advances) < 0.005 * UNITS_PER_EM
        return float(np.median(advances)) if even else None

    @cached_property
    def square_lift_units(self) -> float:
        """How much higher its ideographs stand than those of the content faces."""
        centres = (glyph.outline.true_box.centre_y for glyph in self.ideographs.values())
        return round(middle(centres, IDEOGRAPH_MIDDLE_UNITS) - IDEOGRAPH_MIDDLE_UNITS)

    @cached_property
    def _shaper(self) -> uharfbuzz.Font:
        return uharfbuzz.Font(uharfbuzz.Face(self.data))

    def kerning(self, first: str, second: str) -> float:
        """As a shaper finds it, in whichever table and form the font has it."""
        buffer = uharfbuzz.Buffer()
        buffer.add_str(first + second)
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._shaper, buffer, _NO_LIGATURES)
        if len(buffer) != 2:  # the font joins or splits them
            return 0.0
        plain = sum(self._shaper.get_glyph_h_advance(g.codepoint) for g in buffer.glyph_infos)
        kerned = sum(position.x_advance for position in buffer.glyph_positions)
        return float((kerned - plain) * UNITS_PER_EM / self.units_per_em)
