"""Any font file to the one static font in it that the user means."""

import io
import logging
import re
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont

from glyphsmith.errors import GlyphsmithError

# With no handler, Python would print each of fontTools' remarks on a font's oddities.
logging.getLogger("fontTools").addHandler(logging.NullHandler())

_COARSEST_EM = 250
"""With fewer units to the em, new outlines would be rounded out of shape."""
_STALE_TABLES = ("DSIG", "hdmx", "LTSH", "VDMX", "Silf", "Sill", "Glat", "Gloc", "Feat")
"""A signature, and tables that would need an entry for each new glyph."""
_LATER_OS2_FIELDS = {
    "ulCodePageRange1": 1,
    "usBreakChar": ord(" "),
    **dict.fromkeys(("ulCodePageRange2", "sxHeight", "sCapHeight", "usDefaultChar"), 0),
    "usMaxContext": 0,
}


def static_font(path: Path, face: str | int | None, instance: str | None) -> tuple[bytes, str]:
    """The font as plain OpenType, and the name of its style."""
    data = path.read_bytes()
    font = _face(path, data, face)
    style = font["name"].getBestSubFamilyName() or "Regular"
    if not {"glyf", "CFF ", "CFF2"} & set(font.keys()):
        raise ValueError("it has no outlines")
    if "fvar" in font:
        location, style = _instance(path, font, instance, style)
        font = import_module("fontTools.varLib.instancer").instantiateVariableFont(
            font, location, inplace=True, downgradeCFF2="CFF2" in font
        )
        if "STAT" in font:
            del font["STAT"]
    elif instance is not None:
        raise GlyphsmithError(f"{path} is not a variable font. Leave out --instance.")
    for tag in set(_STALE_TABLES) & set(font.keys()):
        del font[tag]
    if (em := font["head"].unitsPerEm) < _COARSEST_EM:
        _refine(font, -(-1000 // em))
    _modernise_os2(font)
    font.flavor, font.recalcTimestamp = None, False
    font.save(plain := io.BytesIO())
    return plain.getvalue(), style


def _squeezed(name: object) -> str:
    return re.sub(r"[\s_-]", "", str(name)).casefold()


def _face(path: Path, data: bytes, wanted: str | int | None) -> TTFont:
    first = TTFont(io.BytesIO(data), fontNumber=0)
    count = getattr(first.reader, "numFonts", 1)
    fonts = [first, *(TTFont(io.BytesIO(data), fontNumber=n) for n in range(1, count))]
    for font in fonts:
        font.recalcBBoxes = False
    if wanted is None and count == 1:
        return first
    for fields in ((4, 6), (16, 1)):
        for number, font in enumerate(fonts):
            names = [number, *map(font["name"].getDebugName, fields)]
            if wanted is not None and _squeezed(wanted) in map(_squeezed, names):
                return font
    listed = ", ".join(f"{n} ({font['name'].getBestFullName()})" for n, font in enumerate(fonts))
    cause = f"holds {count} faces" if wanted is None else f"has no face {wanted!r}"
    raise GlyphsmithError(f"{path} {cause}. Give --face one of: {listed}.")


def _instance(
    path: Path, font: TTFont, wanted: str | None, style: str
) -> tuple[Mapping[str, float], str]:
    """Without a choice it is the regular one: some fonts default to their thinnest."""
    axes = {axis.axisTag: axis for axis in font["fvar"].axes}
    location = {tag: axis.defaultValue for tag, axis in axes.items()}
    named = {
        font["name"].getDebugName(found.subfamilyNameID): found.coordinates
        for found in font["fvar"].instances
    }
    for choice in ("Regular", "Italic") if wanted is None else (wanted,):
        for name, coordinates in named.items():
            if _squeezed(name) == _squeezed(choice):
                return coordinates, name
    settings = re.findall(r"(\w+)\s*=\s*(-?\d+\.?\d*)", wanted or "")
    location |= {tag: float(value) for tag, value in settings}
    if (wanted is not None and not settings) or not all(
        tag in axes and axes[tag].minValue <= value <= axes[tag].maxValue
        for tag, value in location.items()
    ):
        ranges = ",".join(f"{t}={a.minValue:g}..{a.maxValue:g}" for t, a in axes.items())
        raise GlyphsmithError(
            f"{path} has no instance {wanted!r}. "
            f"Give --instance one of {', '.join(map(str, named))}, or values within {ranges}."
        )
    return location, next((name for name, at in named.items() if at == location), style)


def _refine(font: TTFont, factor: int) -> None:
    """The same shapes in finer units."""
    import_module("fontTools.ttLib.scaleUpem").scale_upem(font, font["head"].unitsPerEm * factor)
    if "cvt " in font:
        for number, value in enumerate(font["cvt "].values):
            font["cvt "][number] = value * factor
    font.recalcBBoxes = True


def _modernise_os2(font: TTFont) -> None:
    """Old versions of this table lack code pages and flags, and old Mac fonts do without it."""
    header = font["hhea"]
    if "OS/2" not in font:
        FontBuilder(font=font).setupOS2(
            version=4,
            fsType=0,
            sTypoAscender=header.ascent,
            sTypoDescender=header.descent,
            sTypoLineGap=header.lineGap,
            usWinAscent=header.ascent,
            usWinDescent=abs(header.descent),
        )
    os2 = font["OS/2"]
    for field, usual in _LATER_OS2_FIELDS.items():
        vars(os2).setdefault(field, usual)
    os2.version = max(os2.version, 4)
