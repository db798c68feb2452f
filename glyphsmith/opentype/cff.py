"""Adding glyphs to a font with cubic outlines."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString, encodeFixed, encodeIntT2
from fontTools.ttLib import TTFont

from glyphsmith.frame import Box
from glyphsmith.glyph import Glyph, Outline, are_lines
from glyphsmith.opentype.segments import Segments, encoded_in_batches

TABLES = ("CFF ", "VORG")
_SEGMENTS_PER_OPERATOR = 8
_MOVE, _LINE, _CURVE, _END = 21, 5, 8, b"\x0e"
_LARGEST, _LARGEST_SHORT = 2**15, 1131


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
    programs = encoded_in_batches(glyphs, _programs)
    for name, (key, glyph) in zip(names, glyphs.items(), strict=True):
        width = encodeFixed(glyph.advance_units - private.nominalWidthX)
        code = width + programs.get(key, b"") + _END
        string = T2CharString(code, private=private, globalSubrs=top.GlobalSubrs)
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


def _programs(outlines: Sequence[Outline]) -> list[bytes]:
    """Charstrings without their width and end. fontTools' pen takes longer than making a glyph."""
    points, contour_ends, outline_ends = Segments.of(outlines)
    points, index = points.astype(np.int32), np.arange(len(points))
    straight, closes = are_lines(points), np.isin(index + 1, contour_ends)
    opens, drawn = np.roll(closes, 1), ~(straight & closes)  # a closing line is implied
    pen = np.roll(np.where(drawn[:, None], points[:, 3], points[:, 0]), 1, axis=0)
    pen[[0, *outline_ends[:-1]]] = 0
    # Segments of one kind share an operator, as far as the operand stack holds them.
    changes = opens | (straight != np.roll(straight, 1)) | ~drawn
    begins = (index - np.maximum.accumulate(index * changes)) % _SEGMENTS_PER_OPERATOR == 0

    # A row for each segment: a move and its operator, and six operands and theirs.
    values, used = np.empty((len(points), 10), np.int32), np.empty((len(points), 10), bool)
    values[:, :2], values[:, 2], used[:, :3] = points[:, 0] - pen, _MOVE, opens[:, None]
    values[:, 3:9], used[:, 3:9] = np.diff(points, axis=1).reshape(-1, 6), ~straight[:, None]
    values[:, 9] = np.where(straight, _LINE, _CURVE)
    used[:, 5:7], used[:, 9] = drawn[:, None], drawn & np.roll(begins, -1)
    is_operator = np.broadcast_to(np.isin(range(10), (2, 9)), used.shape)[used]
    numbers = values[used]
    codes, sizes = (table[numbers + _LARGEST] for table in _encodings())
    codes[is_operator, 0], sizes[is_operator] = numbers[is_operator], 1
    ends = np.cumsum(sizes)[np.cumsum(used.sum(1))[outline_ends - 1] - 1]
    data = codes[np.arange(3) < sizes[:, None]].tobytes()
    return [data[start:end] for start, end in pairwise([0, *ends.tolist()])]


@cache
def _encodings() -> tuple[np.ndarray, np.ndarray]:
    """The bytes of each number from the lowest on, padded to three, and how many count."""
    numbers = np.arange(-_LARGEST, _LARGEST)
    codes = np.column_stack([np.full_like(numbers, 28), numbers >> 8, numbers]).astype(np.uint8)
    sizes = np.full(len(numbers), 3)
    for number in range(-_LARGEST_SHORT, _LARGEST_SHORT + 1):
        short = encodeIntT2(number)
        codes[number + _LARGEST, : len(short)], sizes[number + _LARGEST] = list(short), len(short)
    return codes, sizes
