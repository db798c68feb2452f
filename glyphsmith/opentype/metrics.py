"""The tables that measure glyphs, across and down."""

from collections.abc import Mapping

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont

from glyphsmith.frame import Box
from glyphsmith.glyph import Glyph
from glyphsmith.opentype.blank import USE_TYPO_METRICS


def add_horizontal(font: TTFont, glyphs: Mapping[str, Glyph], boxes: Mapping[str, Box]) -> None:
    """fontTools would find the same by running every charstring."""
    head, header, metrics = font["head"], font["hhea"], font["hmtx"].metrics
    for name, glyph in glyphs.items():
        metrics[name] = (int(glyph.advance_units), int(boxes[name].left) if name in boxes else 0)
    header.advanceWidthMax = max(advance for advance, _ in metrics.values())
    for name, box in boxes.items():
        left, bottom, right, top = map(int, box)
        head.xMin, head.yMin = min(head.xMin, left), min(head.yMin, bottom)
        head.xMax, head.yMax = max(head.xMax, right), max(head.yMax, top)
        header.minLeftSideBearing = min(header.minLeftSideBearing, left)
        header.minRightSideBearing = min(header.minRightSideBearing, metrics[name][0] - right)
        header.xMaxExtent = max(header.xMaxExtent, right)


def avoid_clipping(font: TTFont, boxes: Mapping[str, Box]) -> None:
    """Windows cuts off ink beyond its own ascent and descent."""
    os2 = font["OS/2"]
    old = os2.usWinAscent, os2.usWinDescent
    os2.usWinAscent = int(max([old[0], *(box.top for box in boxes.values())]))
    os2.usWinDescent = int(max([old[1], *(-box.bottom for box in boxes.values())]))
    typographic = os2.sTypoAscender - os2.sTypoDescender + os2.sTypoLineGap
    if old != (os2.usWinAscent, os2.usWinDescent) and sum(old) == typographic:
        os2.fsSelection |= USE_TYPO_METRICS  # which keeps the line height as it was


def lacks_origins(font: TTFont) -> bool:
    """Without a VORG table, HarfBuzz centres each cubic glyph in its square."""
    return "CFF " in font and "VORG" not in font


def add_vertical(font: TTFont, tops: Mapping[str, float], origin: int, side: int) -> None:
    """Glyphs with no vertical metrics yet get a square of `side`, with its top at `origin`.

    `tops` is how high each of them reaches.
    """
    builder = FontBuilder(font=font)
    if "vmtx" not in font:
        builder.setupVerticalMetrics({})
        builder.setupVerticalHeader(ascent=side // 2, descent=-side // 2, caretSlopeRun=1)
    header, metrics = font["vhea"], font["vmtx"].metrics
    if lacks_origins(font):
        own = {name: metrics[name][1] + int(tops[name]) for name in metrics.keys() & tops.keys()}
        builder.setupVerticalOrigins(own, origin)
    for name in font.getGlyphOrder():
        if name not in metrics:
            metrics[name] = (side, origin - int(tops.get(name, origin)))
            if "VORG" in font:
                font["VORG"][name] = origin
    heights, bearings = np.array(list(metrics.values())).T.tolist()
    header.advanceHeightMax, header.minTopSideBearing = max(heights), min(bearings)
    header.yMaxExtent = max(header.yMaxExtent, origin - font["head"].yMin)
    header.minBottomSideBearing = min(header.minBottomSideBearing, side - header.yMaxExtent)
