"""Adding glyphs to a font with quadratic outlines."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import _g_l_y_f as glyf
from fontTools.ttLib.tables.ttProgram import Program

from glyphsmith.frame import Box
from glyphsmith.glyph import Glyph, Outline, are_lines
from glyphsmith.opentype.segments import Segments, encoded_in_batches

TABLES = ("glyf", "loca", "fpgm", "prep", "cvt ", "gasp")
_TOLERANCE_EMS = 0.0012
_ERROR_PER_THIRD_DIFFERENCE = 8 / 54
"""How far a spline of n quadratics strays from its cubic, times n cubed."""
_SMOOTH_AT_ALL_SIZES = {0xFFFF: 0b1111}
_DROPOUT_CONTROL = b"\xb8\x01\xff\x85\xb0\x04\x8d"
_LIMITS = (
    "maxPoints maxContours maxCompositePoints maxCompositeContours maxTwilightPoints maxStorage "
    "maxFunctionDefs maxInstructionDefs maxSizeOfInstructions maxComponentElements "
    "maxComponentDepth"
)


class _Points(NamedTuple):
    coordinates: np.ndarray
    on_curve: np.ndarray
    ends: np.ndarray
    """The index of each contour's last point."""


def start(font: TTFont) -> None:
    """Give a font that has no outlines empty tables for them, set up for unhinted glyphs."""
    font.sfntVersion = "\0\1\0\0"
    for tag in ("glyf", "loca", "maxp", "gasp", "prep"):
        font[tag] = newTable(tag)
    font["glyf"].glyphs = {}
    font.setGlyphOrder([])
    vars(font["maxp"]).update(
        dict.fromkeys(_LIMITS.split(), 0), tableVersion=0x10000, maxZones=1, maxStackElements=1
    )
    vars(font["post"]).update(formatType=2.0, extraNames=[], mapping={})
    vars(font["gasp"]).update(version=1, gaspRange=_SMOOTH_AT_ALL_SIZES)
    font["prep"].program = Program()
    font["prep"].program.fromBytecode(_DROPOUT_CONTROL)


def append(font: TTFont, glyphs: Mapping[str, Glyph]) -> dict[str, Box]:
    """By glyph name, in whole units. Returns the bounds of those that have ink."""
    table, limits = font["glyf"], font["maxp"]
    tolerance = _TOLERANCE_EMS * font["head"].unitsPerEm
    font.setGlyphOrder([*font.getGlyphOrder(), *glyphs])
    whole = {name: glyph for name, glyph in glyphs.items() if not glyph.parts}
    boxes, splines = {}, encoded_in_batches(whole, partial(_quadratic, tolerance=tolerance))
    for name in sorted(glyphs, key=lambda name: bool(glyphs[name].parts)):
        glyph = glyphs[name]
        if not glyph.outline:
            table.glyphs[name] = glyf.Glyph()
            continue
        points = _of_parts(font, glyph) if glyph.parts else splines[name]
        boxes[name] = Box(*points.coordinates.min(0).tolist(), *points.coordinates.max(0).tolist())
        # A twin is a copy without hints, or it would snap to pixels beside letters that do not.
        if len(glyph.parts) > 1 and not any(table[p.key].isComposite() for p in glyph.parts):
            made = _composite(font, glyph)
            made.xMin, made.yMin, made.xMax, made.yMax = map(int, boxes[name])
            counts = {
                "CompositePoints": len(points.on_curve),
                "CompositeContours": len(points.ends),
            }
            counts |= {"ComponentElements": len(glyph.parts), "ComponentDepth": 1}
        else:
            made = _simple(points, boxes[name])
            counts = {"Points": len(points.on_curve), "Contours": len(points.ends)}
        table.glyphs[name] = made
        for kind, count in counts.items():
            setattr(limits, f"max{kind}", max(getattr(limits, f"max{kind}"), count))
    return boxes


def _quadratic(outlines: Sequence[Outline], tolerance: float) -> Iterator[_Points]:
    """Each cubic becomes a spline with the same ends and tangents. Contours turn clockwise.

    This is the construction of fontTools' cu2qu, for all curves at once and without its search.
    """
    turned = [Outline(tuple(c[::-1, ::-1] for c in outline.contours)) for outline in outlines]
    segments, contour_ends, outline_ends = Segments.of(turned)
    a, b, c, d = segments.transpose(1, 0, 2)
    third = d - 3 * c + 3 * b - a
    needed = np.cbrt(_ERROR_PER_THIRD_DIFFERENCE * np.hypot(*third.T) / tolerance)
    pieces = np.where(are_lines(segments), 0, np.ceil(needed).astype(int).clip(2))
    firsts = np.concatenate([[0], np.cumsum(pieces + 1)])
    owner = np.repeat(np.arange(len(segments)), pieces + 1)
    piece, count = np.arange(firsts[-1]) - firsts[owner] - 1, pieces[owner].clip(2)
    first, second, third = 3 * (b - a)[owner], 3 * (a - 2 * b + c)[owner], third[owner]

    def along_tangent(t: np.ndarray, step: np.ndarray) -> np.ndarray:
        t, step = t[:, None], step[:, None]
        slope = first + t * (2 * second + 3 * t * third)
        return a[owner] + t * (first + t * (second + t * third)) + step * slope

    from_start = along_tangent(piece / count, 0.5 / count)
    from_end = along_tangent((piece + 1) / count, -0.5 / count)
    handles = from_start + (piece / (count - 1))[:, None] * (from_end - from_start)
    coordinates = np.where(piece[:, None] < 0, a[owner], np.rint(handles))
    on_curve, stops = piece < 0, firsts[outline_ends].tolist()
    ends = np.split(firsts[contour_ends], np.searchsorted(contour_ends, outline_ends[:-1], "right"))
    for (start, stop), own in zip(pairwise([0, *stops]), ends, strict=True):
        yield _Points(coordinates[start:stop], on_curve[start:stop], own - start - 1)


def _shift(font: TTFont, name: str) -> int:
    """How far right of its own points a glyph is drawn."""
    metrics = font["hmtx"].metrics
    return metrics[name][1] - font["glyf"][name].xMin if name in metrics else 0


def _of_parts(font: TTFont, glyph: Glyph) -> _Points:
    table, found, count = font["glyf"], [], 0
    for name, dx, dy in glyph.parts:
        coordinates, ends, flags = table[name].getCoordinates(table)
        moved = np.add(
            np.reshape(coordinates.array, (-1, 2)), (dx + _shift(font, name), dy)
        ).round()
        found.append((moved, np.array(flags) & glyf.flagOnCurve, np.add(ends, count)))
        count += len(moved)
    return _Points(*map(np.concatenate, zip(*found, strict=True)))


def _simple(points: _Points, box: Box) -> glyf.Glyph:
    """Already packed. fontTools takes five times as long, point by point."""
    steps = points.coordinates.T.astype(np.int16)
    steps[:, 1:] -= steps[:, :-1].copy()
    sizes = np.abs(steps)
    long = sizes > 0xFF
    short = (steps != 0) & ~long
    x_flags, y_flags = short * glyf.flagXShort + ((steps >= 0) & ~long) * glyf.flagXsame
    flags = (points.on_curve | x_flags | y_flags << 1).astype(np.uint8)
    pairs = np.where(long, steps, sizes).astype(">i2", order="C").view(np.uint8).reshape(2, -1, 2)
    header = np.array([len(points.ends), *box, *points.ends.tolist(), 0], ">i2")
    used = np.stack([long, steps != 0], 2)
    return glyf.Glyph(header.tobytes() + flags.tobytes() + pairs[used].tobytes())


def _composite(font: TTFont, glyph: Glyph) -> glyf.Glyph:
    made = glyf.Glyph()
    made.numberOfContours, made.components = -1, []
    for name, dx, dy in glyph.parts:
        part = glyf.GlyphComponent()
        part.glyphName, part.x, part.y = name, int(dx + _shift(font, name)), int(dy)
        part.flags = glyf.ROUND_XY_TO_GRID
        made.components.append(part)
    made.components[0].flags |= glyf.OVERLAP_COMPOUND
    return made
