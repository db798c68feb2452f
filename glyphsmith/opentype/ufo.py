"""A font as a UFO, for further editing."""

import io
import re

import ufoLib2
from extractor.exceptions import ExtractorError
from extractor.formats import opentype as extractor
from fontTools.ttLib import TTFont

from glyphsmith.charsets import is_mark, is_wide
from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.lettering.kerning import Group
from glyphsmith.opentype.builder import Builder
from glyphsmith.opentype.source import SourceFont

_SYSTEM = re.compile(r"languagesystem .*;\n")
_UNWANTED = re.compile(r"(?:table|feature) (GDEF|aalt) \{.*?\} \1;\s*", re.DOTALL)
"""The extractor's GDEF says that no glyph is a mark, and its aalt does not compile.

Editors make both themselves.
"""


def editable(builder: Builder, compiled: bytes) -> ufoLib2.Font:
    """Kerning and anchors are data, as editors expect. Only substitutions are feature code."""
    ufo, font = ufoLib2.Font(), TTFont(io.BytesIO(compiled))
    # The glyphs of a CID-keyed font lost their names when it was compiled.
    old = builder.source.glyph_order if builder.source else [".notdef"]
    if "glyf" in font:
        font.setGlyphOrder([*old, *builder.glyphs])
    renamed = dict(zip([*old, *builder.glyphs], font.getGlyphOrder(), strict=True))
    name_of = {key: renamed[name] for key, name in builder.name_of.items()}
    extractor.extractOpenTypeInfo(font, ufo)
    extractor.extractOpenTypeGlyphs(font, ufo)
    extractor.extractGlyphOrder(font, ufo)
    ufo.info.familyName, ufo.info.styleName = builder.names.family, builder.names.style
    if builder.source:
        _take_positions(builder.source, ufo)
    for tag in {"GPOS", "GDEF"} & set(font.keys()):  # compilers make these from the data
        del font[tag]
    ufo.features.text = _compilable(extractor.extractOpenTypeFeatures(font))
    for name, glyph in builder.glyphs.items():
        if glyph.parts:
            pen = (target := ufo[renamed[name]]).getPen()
            target.clearContours()
            target.clearComponents()
            for part, dx, dy in glyph.parts:
                pen.addComponent(renamed[part], (1, 0, 0, 1, dx, dy))
    _add_anchors(builder, name_of, ufo)
    _add_kerning(builder, name_of, ufo)
    return ufo


def _compilable(features: str) -> str:
    systems = sorted(_SYSTEM.findall(features), key=lambda s: ("DFLT" not in s, "dflt" not in s, s))
    return "".join(systems) + _UNWANTED.sub("", _SYSTEM.sub("", features))


def _take_positions(source: SourceFont, ufo: ufoLib2.Font) -> None:
    font = source.opened()
    try:
        kerning, groups = extractor.extractOpenTypeKerning(font, ufo)
    except ExtractorError:  # a glyph is in two classes, which a UFO's groups cannot say
        kerning, groups = _kerned_pairs(source), {}
    ufo.groups.update(groups)
    ufo.kerning.update(kerning)
    extractor.extractAnchors(font, ufo)
    # Where two anchors could join a mark to a letter, compilers take the later name.
    for anchor in (anchor for glyph in ufo for anchor in glyph.anchors):
        anchor.name = (anchor.name or "").replace("Anchor", "unnamed")


def _kerned_pairs(source: SourceFont) -> dict[tuple[str, str], int]:
    chars = list(source.only(c for c in source.name_of if not (is_wide(c) or is_mark(c))))
    scale = source.units_per_em / UNITS_PER_EM
    amounts = ((a, b, round(source.kerning(a, b) * scale)) for a in chars for b in chars)
    return {(source.name_of[a], source.name_of[b]): amount for a, b, amount in amounts if amount}


def _add_anchors(builder: Builder, name_of: dict[str, str], ufo: ufoLib2.Font) -> None:
    for key, anchors in builder.typeface.anchors.items():
        for name, point in anchors.items():
            x, y = map(builder.in_units, point)
            ufo[name_of[key]].appendAnchor({"x": x, "y": y, "name": name})


def _add_kerning(builder: Builder, name_of: dict[str, str], ufo: ufoLib2.Font) -> None:
    def members(group: Group, side: int) -> list[str]:
        """Existing glyphs may be in groups already, so they are kerned one by one."""
        new = [name_of[key] for key in group if key in builder.typeface.glyphs]
        if len(new) > 1:
            ufo.groups[name := f"public.kern{side}.{new[0]}"] = new
            new = [name]
        return new + [name_of[key] for key in group if key not in builder.typeface.glyphs]

    for (firsts, seconds), amount in builder.typeface.kerning.groups.items():
        for first in members(firsts, 1):
            for second in members(seconds, 2):
                ufo.kerning[first, second] = builder.in_units(amount)
