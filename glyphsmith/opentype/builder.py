"""Glyphs to the bytes of a CFF OpenType font."""

import hashlib
import io
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.misc.timeTools import timestampSinceEpoch

from glyphsmith.charsets import is_han
from glyphsmith.errors import GlyphsmithError
from glyphsmith.frame import UNITS_PER_EM, Box
from glyphsmith.glyph import Glyph, Outline, are_lines
from glyphsmith.opentype.names import Names
from glyphsmith.opentype.spacing import Spacing

_ASCENT_UNITS, _DESCENT_UNITS = 980, -270
_CODE_PAGE_BITS = {"ru": 2, "ja": 17, "zh": 18}
_REGULAR, _USE_TYPO_METRICS = 1 << 6, 1 << 7
_OPERAND_STACK = 48
_MOST_GLYPHS = 64_000
_FIXED_DATE = 1_767_225_600
"""2026-01-01. The clock would make equal fonts differ."""


@dataclass(frozen=True)
class FontInfo:
    names: Names
    spacing: Spacing
    languages: Sequence[str] = ()


def _charstring(glyph: Glyph) -> T2CharString:
    """fontTools' pen for this takes longer than making and tracing the glyph."""
    program: list[int | str] = [glyph.advance_units - UNITS_PER_EM]
    here = np.zeros(2)
    for contour in glyph.outline.contours:
        program += [*(contour[0, 0] - here).astype(int).tolist(), "rmoveto"]
        straight = are_lines(contour).tolist()
        count = len(contour) - straight[-1]  # a closing line is implied
        steps = np.diff(contour[:count], axis=1).astype(int).reshape(-1, 6).tolist()
        pending, stacked = "", 0
        for step, is_line in zip(steps, straight, strict=False):
            operator, operands = ("rlineto", step[2:4]) if is_line else ("rrcurveto", step)
            if operator == pending and stacked + len(operands) <= _OPERAND_STACK:
                program.pop()
            else:
                pending, stacked = operator, 0
            program += [*operands, operator]
            stacked += len(operands)
        here = contour[count - 1, 3]
    charstring = T2CharString(program=[*program, "endchar"])
    charstring.compile()
    return charstring


def _missing_glyph_box() -> Glyph:
    def contour(*corners: tuple[int, int]) -> np.ndarray:
        ends = zip(corners, corners[1:] + corners[:1], strict=True)
        return np.array([(start, start, end, end) for start, end in ends], float)

    outer = contour((80, 0), (520, 0), (520, 720), (80, 720))
    return Glyph(Outline((outer, contour((130, 50), (130, 670), (470, 670), (470, 50)))), 600)


def _glyph_name(char: str) -> str:
    return (
        "space"
        if char == " "
        else f"uni{ord(char):04X}"
        if ord(char) <= 0xFFFF
        else f"u{ord(char):X}"
    )


def build_font(glyphs: Mapping[str, Glyph], info: FontInfo) -> bytes:
    """Outlines must be in whole units, with points at their extrema."""
    if len(glyphs) > _MOST_GLYPHS:
        raise GlyphsmithError(
            f"A font holds at most {_MOST_GLYPHS:,} glyphs, not {len(glyphs):,}. Split them."
        )
    chars = sorted(glyphs)  # in any other order the character map overflows sooner
    named = {".notdef": _missing_glyph_box()} | {_glyph_name(char): glyphs[char] for char in chars}
    charstrings = {name: _charstring(glyph) for name, glyph in named.items()}
    boxes = {name: glyph.outline.box for name, glyph in named.items() if glyph.outline}
    corners = np.array(list(boxes.values()), int)
    bounds = Box(*corners[:, :2].min(axis=0).tolist(), *corners[:, 2:].max(axis=0).tolist())
    italic_angle = -round(math.degrees(math.atan(info.spacing.slope)), 1) + 0.0

    builder = FontBuilder(UNITS_PER_EM, isTTF=False)
    font = builder.font
    # The bounds are known, and fontTools would find them by running every charstring.
    font.recalcBBoxes = font.recalcTimestamp = False
    date = timestampSinceEpoch(int(os.environ.get("SOURCE_DATE_EPOCH", _FIXED_DATE)))
    head_bounds = dict(zip(("xMin", "yMin", "xMax", "yMax"), bounds, strict=True))
    builder.updateHead(created=date, modified=date, **head_bounds)
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap({ord(char): _glyph_name(char) for char in chars})
    top = {"FullName": info.names.postscript, "FontBBox": list(bounds), "ItalicAngle": italic_angle}
    builder.setupCFF(info.names.postscript, top, charstrings, {"nominalWidthX": UNITS_PER_EM})
    builder.setupHorizontalMetrics(
        {
            name: (g.advance_units, int(boxes[name].left) if g.outline else 0)
            for name, g in named.items()
        }
    )
    builder.setupHorizontalHeader(
        ascent=_ASCENT_UNITS,
        descent=_DESCENT_UNITS,
        advanceWidthMax=max(glyph.advance_units for glyph in named.values()),
        minLeftSideBearing=bounds.left,
        minRightSideBearing=int(
            min(named[name].advance_units - box.right for name, box in boxes.items())
        ),
        xMaxExtent=bounds.right,
        caretSlopeRise=1000 if info.spacing.slope else 1,
        caretSlopeRun=round(1000 * info.spacing.slope),
    )
    builder.setupNameTable({})
    digest = hashlib.sha256(b"".join(charstring.bytecode for charstring in charstrings.values()))
    info.names.fill(font["name"], info.languages, digest.hexdigest()[:12])
    builder.setupOS2(
        version=4,
        achVendID="NONE",
        fsType=0,
        fsSelection=_REGULAR | _USE_TYPO_METRICS,
        sTypoAscender=_ASCENT_UNITS,
        sTypoDescender=_DESCENT_UNITS,
        sTypoLineGap=0,
        usWinAscent=max(_ASCENT_UNITS, bounds.top),
        usWinDescent=-min(_DESCENT_UNITS, bounds.bottom),
        sxHeight=round(info.spacing.x_height_units),
        sCapHeight=round(info.spacing.cap_height_units),
        usBreakChar=ord(" "),
        yStrikeoutSize=50,
        yStrikeoutPosition=round(info.spacing.x_height_units * 0.6),
        ulCodePageRange1=_code_pages(chars, info.languages),
        **_SCRIPT_METRICS,
    )
    builder.setupPost(
        keepGlyphNames=False,
        italicAngle=italic_angle,
        underlinePosition=-110,
        underlineThickness=50,
    )
    data = io.BytesIO()
    builder.save(data)
    return data.getvalue()


_SCRIPT_METRICS = {
    "ySubscriptXSize": 650,
    "ySubscriptYSize": 600,
    "ySubscriptYOffset": 75,
    "ySuperscriptXSize": 650,
    "ySuperscriptYSize": 600,
    "ySuperscriptYOffset": 350,
}


def _code_pages(chars: Sequence[str], languages: Sequence[str]) -> int:
    """Word ignores a font for text whose bit is missing, and fontTools misjudges Chinese."""
    found = set(languages)
    if any("А" <= char <= "я" for char in chars):
        found.add("ru")
    if not found & {"zh", "ja"}:
        found |= {"ja" for char in chars if "ぁ" <= char <= "ヺ"} or {
            "zh" for char in chars if is_han(char)
        }
    return 1 | sum(1 << _CODE_PAGE_BITS[language] for language in found)
