"""Adding glyphs to a font with cubic outlines."""

from collections.abc import Mapping

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib import TTFont

from glyphsmith.frame import Box
from glyphsmith.glyph import Glyph, are_lines

TABLES = ("CFF ", "VORG")
_OPERAND_STACK = 48


def start(font: TTFont) -> None:
    """Give a font that has no outlines an empty table for them."""
    builder = FontBuilder(font=font)
    builder.isTTF = False
    font.setGlyphOrder([])
    builder.setupCFF("Unnamed", {}, {}, {"nominalWidthX": font["head"].unitsPerEm})
    font["CFF "].cff[0].charset = []
    builder.setupMaxp()
    font["post"].formatType = 3.0


def append(font: TTFont, glyphs: Mapping[str, Glyph]) -> dict[str, Box]:
    """By glyph name, in whole units. Returns the bounds of those that have ink."""
    top = font["CFF "].cff[0]
    strings, order = top.CharStrings, font.getGlyphOrder()
    numbered = hasattr(top, "ROS")  # CID-keyed
    private = top.FDArray[0].Private if numbered else top.Private
    names = list(glyphs)
    if numbered:
        first = 1 + max((int(name[3:]) for name in top.charset[1:]), default=0)
        names = [f"cid{number:05}" for number in range(first, first + len(glyphs))]
        top.CIDCount = first + len(glyphs)
        top.FDSelect.gidArray += [0] * len(glyphs)
    for name, glyph in zip(names, glyphs.values(), strict=True):
        string = _charstring(glyph, private.nominalWidthX)
        string.private, string.globalSubrs = private, top.GlobalSubrs
        if strings.charStringsAreIndexed:
            strings.charStrings[name] = len(strings.charStringsIndex)
            strings.charStringsIndex.append(string)
        else:
            strings[name] = string
    font.setGlyphOrder([*order, *glyphs])
    top.charset = [*top.charset, *names]
    return {name: glyph.outline.true_box for name, glyph in glyphs.items() if glyph.outline}


def describe(font: TTFont) -> None:
    """Repeat in the CFF table what the other tables say."""
    table, head, names = font["CFF "].cff, font["head"], font["name"]
    top = table[0]
    table.fontNames[0] = top.FullName = top.FamilyName = names.getDebugName(6)
    top.FontBBox = [head.xMin, head.yMin, head.xMax, head.yMax]
    top.ItalicAngle, top.isFixedPitch = font["post"].italicAngle, font["post"].isFixedPitch
    for stale in ("UniqueID", "XUID"):  # printers cache glyphs by these
        top.rawDict.pop(stale, None)


def _charstring(glyph: Glyph, nominal_width: float) -> T2CharString:
    """fontTools' pen for this takes longer than making and tracing the glyph."""
    program: list[float | str] = [glyph.advance_units - nominal_width]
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
