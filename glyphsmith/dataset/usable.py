"""Which faces and glyphs of a font are fit to learn from, and why the others are not."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import freetype

from glyphsmith.charsets import is_wide, training_scripts
from glyphsmith.dataset.store import PackedGlyph
from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.raster.face import Face

_SYMBOL_MAP = (3, 0)
_FROM_GLYPH_NAMES = -1
"""The format of the Unicode map that FreeType makes up for a font that has none."""
_FT_FACE_FLAG_COLOR = 1 << 14
_LARGEST_EMS = 12
_PLACEHOLDER_USES = 6
"""I, l, 1 and | may well be one drawing."""


def why_unusable(face: Face) -> str | None:
    """Completes "the font ..."."""
    if not face.freetype.is_scalable:
        return f"has only {'colour pictures' if _has_colour(face) else 'bitmaps'}, and no outlines"
    maps = face.freetype.charmaps
    unicode = [found for found in maps if found.encoding == freetype.FT_ENCODING_UNICODE]
    is_symbol = _SYMBOL_MAP in ((found.platform_id, found.encoding_id) for found in maps)
    if is_symbol and all(found.cmap_format == _FROM_GLYPH_NAMES for found in unicode):
        return "is a symbol font"
    return None if unicode else "has no readable Unicode character map"


def rendered_glyphs(
    face: Face, per_script: int, left_out: Counter[str]
) -> Iterator[list[PackedGlyph]]:
    """The usable glyphs of each script. The rest are counted in `left_out`, by reason."""
    rendered = partial(_glyph, face, _may_be_vast(face))
    missing = rendered("", 0)
    for chars in training_scripts().values():
        if not face.maps_any(min(chars), max(chars)):
            continue
        mapped = ((char, glyph_id) for char in chars if (glyph_id := face.glyph_id(char)))
        glyphs = []
        for _, (char, glyph_id) in zip(range(per_script), mapped, strict=False):
            if isinstance(glyph := rendered(char, glyph_id), str):
                left_out[glyph] += 1
            elif not isinstance(missing, str) and glyph.data == missing.data:
                left_out["same as the missing-glyph box"] += 1
            else:
                glyphs.append(glyph)
        yield list(_distinct(glyphs, left_out))


def _has_colour(face: Face) -> bool:
    return bool(face.freetype.face_flags & _FT_FACE_FLAG_COLOR)


def _glyph(face: Face, may_be_vast: bool, char: str, glyph_id: int) -> PackedGlyph | str:
    """The glyph, or why there is none."""
    try:
        if may_be_vast and _is_vast(face, glyph_id):
            return "broken"
        if (ink := face.framed(glyph_id)).max() >= 128:
            return PackedGlyph.of(char, ink, face.advance_units(glyph_id))
    except freetype.FT_Exception:
        return "broken"
    if _has_colour(face):
        return "colour only"
    return "bitmap only" if face.freetype.has_fixed_sizes and not ink.any() else "blank"


def _may_be_vast(face: Face) -> bool:
    bounds = face.freetype.bbox
    side = max(bounds.xMax - bounds.xMin, bounds.yMax - bounds.yMin)
    return bool(side >= _LARGEST_EMS * face.freetype.units_per_EM)


def _is_vast(face: Face, glyph_id: int) -> bool:
    """Rendering such a glyph could take a gigabyte."""
    shape = face.shape(glyph_id)
    return bool(shape) and max(shape.box.width, shape.box.height) > _LARGEST_EMS * UNITS_PER_EM


def _distinct(glyphs: list[PackedGlyph], left_out: Counter[str]) -> Iterator[PackedGlyph]:
    """Without those whose drawing belongs to another character."""
    drawings = {glyph.char: glyph.data for glyph in glyphs}
    uses = Counter(drawings.values())
    for glyph in glyphs:
        if uses[glyph.data] >= _PLACEHOLDER_USES:
            left_out["placeholder"] += 1
        elif glyph.char.islower() and drawings.get(glyph.char.upper()) == glyph.data:
            left_out["same as its capital"] += 1
        elif uses[glyph.data] > 1 and is_wide(glyph.char):  # 万 for 萬, or the other way round
            left_out["same as another character"] += 1
        else:
            yield glyph
