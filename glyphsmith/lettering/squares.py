"""Forms for the ideograph's square: full-width letters and punctuation, and vertical ones."""

import numpy as np

from glyphsmith.frame import IDEOGRAPH_MIDDLE_UNITS
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.spacing import Spacing

FULL_WIDTH_IN = {"zh": "“”‘’…—·", "zh-Hant": "“”‘’…—·", "ja": "…—"}
"""These share their code points with the narrow punctuation of other scripts."""
_TURNED = "（）［］｛｝〈〉《》「」『』【】〔〕〖〗〘〙〚〛＿－＝｜￣―‥‖∥…—–゠"
_TURNED_AND_MIRRORED = "ー〜～〰"
_STOPS, _SMALL_KANA = "、。，．", "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ"
_TALL_STOPS = "！？：；"
_CLOCKWISE, _MIRRORED_CLOCKWISE = [[0, 1], [-1, 0]], [[0, -1], [-1, 0]]


def _at(outline: Outline, x: float, y: float | None = None) -> Outline:
    box = outline.flattened(1.0).box
    return outline.moved(round(x - box.centre_x), 0 if y is None else round(y - box.centre_y))


def centred(outline: Outline, spacing: Spacing) -> Glyph:
    """A letter in the middle of the square."""
    return Glyph(_at(outline, spacing.square_units / 2), spacing.square_units)


def full_width(char: str, narrow: Outline, spacing: Spacing) -> Glyph:
    """One of `FULL_WIDTH_IN`. The ellipsis is made from a full stop."""
    side, box = spacing.square_units, narrow.flattened(1.0).box
    if char in "“‘”’":
        inset = 0.06 * side + box.width / 2
        return Glyph(_at(narrow, side - inset if char in "“‘" else inset), side)
    if char == "—":  # two in a row are one line
        narrow = narrow.transformed(np.diag([side / box.width, 1]))
    places = (1 / 6, 1 / 2, 5 / 6) if char == "…" else (1 / 2,)
    copies = (_at(narrow, side * place, IDEOGRAPH_MIDDLE_UNITS) for place in places)
    return Glyph(Outline(sum((copy.contours for copy in copies), ())), side)


def vertical(char: str, glyph: Glyph, spacing: Spacing) -> Glyph | None:
    """The glyph's form in a vertical line, if it has another."""
    side = spacing.square_units
    if char not in _TURNED + _TURNED_AND_MIRRORED + _STOPS + _SMALL_KANA + _TALL_STOPS:
        return None
    if glyph.advance_units != side or not glyph.outline:
        return None
    outline, box = glyph.outline, glyph.outline.box
    centre = np.array([side / 2, IDEOGRAPH_MIDDLE_UNITS])
    in_the_middle = abs(box.centre_x - side / 2) < 0.12 * side
    if char in _TURNED or (char == "：" and in_the_middle):
        outline = outline.transformed(_CLOCKWISE, centre)
    elif char in _TURNED_AND_MIRRORED:
        outline = outline.transformed(_MIRRORED_CLOCKWISE, centre)
    elif char in _SMALL_KANA:
        outline = outline.moved(100, round(IDEOGRAPH_MIDDLE_UNITS + 40 - box.centre_y))
    elif in_the_middle:  # as in Taiwan, where they stay there
        return None
    else:
        rise = 2 * (IDEOGRAPH_MIDDLE_UNITS - box.centre_y) if char in _STOPS else 0
        outline = outline.moved(round(side - 2 * box.centre_x), round(rise))
    return Glyph(outline, side)
