"""The empty font that a new one grows from."""

import os

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampSinceEpoch
from fontTools.ttLib import TTFont, newTable

from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.spacing import Spacing

_ASCENT_UNITS, _DESCENT_UNITS = 980, -270
USE_TYPO_METRICS = 1 << 7
_FIXED_DATE = 1_767_225_600
"""2026-01-01. The clock would make equal fonts differ."""


def missing_glyph_box() -> Glyph:
    def contour(*corners: tuple[int, int]) -> np.ndarray:
        ends = zip(corners, corners[1:] + corners[:1], strict=True)
        return np.array([(start, start, end, end) for start, end in ends], float)

    # It descends, since validators want some glyph to need the font's descent.
    outer = contour((80, -140), (520, -140), (520, 720), (80, 720))
    return Glyph(Outline((outer, contour((130, -90), (130, 670), (470, 670), (470, -90)))), 600)


def blank_font(spacing: Spacing) -> TTFont:
    """Every table but the outlines, and no glyph."""
    builder = FontBuilder(UNITS_PER_EM, isTTF=False)
    date = timestampSinceEpoch(int(os.environ.get("SOURCE_DATE_EPOCH", _FIXED_DATE)))
    builder.updateHead(created=date, modified=date, flags=0b1011)
    builder.setupGlyphOrder([])
    builder.setupCharacterMap({})
    builder.setupHorizontalMetrics({})
    builder.setupHorizontalHeader(ascent=_ASCENT_UNITS, descent=_DESCENT_UNITS)
    builder.font["name"] = newTable("name")
    builder.font["name"].names = []
    builder.setupOS2(
        version=4,
        achVendID="NONE",
        fsType=0,
        fsSelection=USE_TYPO_METRICS,
        xAvgCharWidth=0,
        sTypoAscender=_ASCENT_UNITS,
        sTypoDescender=_DESCENT_UNITS,
        sTypoLineGap=0,
        usWinAscent=_ASCENT_UNITS,
        usWinDescent=-_DESCENT_UNITS,
        sxHeight=round(spacing.x_height_units),
        sCapHeight=round(spacing.cap_height_units),
        usBreakChar=ord(" "),
        yStrikeoutSize=50,
        yStrikeoutPosition=round(spacing.x_height_units * 0.6),
        ySubscriptXSize=650,
        ySubscriptYSize=600,
        ySubscriptYOffset=75,
        ySuperscriptXSize=650,
        ySuperscriptYSize=600,
        ySuperscriptYOffset=350,
    )
    builder.setupPost(keepGlyphNames=False, underlinePosition=-110, underlineThickness=50)
    return builder.font
