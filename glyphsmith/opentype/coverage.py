"""The tables that say which characters and languages a font has."""

import struct
from collections.abc import Collection, Mapping, Sequence

from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from fontTools.unicodedata import script

from glyphsmith.language import Language

_SCRIPT_PAGES = {"Latn": 0, "Cyrl": 2, "Grek": 3, "Jpan": 17, "Hans": 18, "Kore": 19, "Hant": 20}
_LATIN_PAGES = {"cp1252": 0, "cp1250": 1, "cp1254": 4, "cp1257": 7}
_VIETNAMESE_PAGE = 8
_WRITING_SYSTEMS = {"Hira": "Jpan", "Kana": "Jpan", "Hang": "Kore", "Hani": "Hans"}
_SYMBOL_PAGE = 31


def map_characters(font: TTFont, names: Mapping[int, str]) -> None:
    table = font["cmap"]
    whole = dict(sorted({**(table.getBestCmap() or {}), **names}.items()))
    short = [code for code in whole if code < 0xFFFF]
    # Format 4 holds 64 KiB. Some systems insist on one, so a shortened one stands by format 12.
    while not _fits(font, narrow := {code: whole[code] for code in short}):
        del short[-len(short) // 10 :]
    wanted = [(4, 0, 3, narrow), (4, 3, 1, narrow)]
    wanted += [(12, 0, 4, whole), (12, 3, 10, whole)] * (len(narrow) < len(whole))
    others = [sub for sub in table.tables if not sub.isUnicode() or sub.format == 14]
    table.tables = others + [_subtable(*row) for row in wanted]


def _subtable(kind: int, platform: int, encoding: int, names: Mapping[int, str]) -> CmapSubtable:
    made = CmapSubtable.newSubtable(kind)
    made.platformID, made.platEncID, made.language, made.cmap = platform, encoding, 0, names
    return made


def _fits(font: TTFont, names: Mapping[int, str]) -> bool:
    try:
        _subtable(4, 3, 1, names).compile(font)
    except (struct.error, OverflowError):
        return False
    return True


def declare(font: TTFont, languages: Sequence[Language], chars: Collection[str]) -> None:
    """Word ignores a font for text whose code page is missing, and fontTools misjudges Chinese."""
    os2, scripts = font["OS/2"], _scripts(languages, chars)
    pages = {_SCRIPT_PAGES[name] for name in scripts}
    for language in languages:
        if language.script == "Latn":
            pages |= {_VIETNAMESE_PAGE} if language.code == "vi" else _latin_page(language.letters)
    os2.ulCodePageRange1 |= sum(1 << page for page in pages)
    os2.ulCodePageRange1 &= ~(1 << _SYMBOL_PAGE)
    earlier = os2.getUnicodeRanges()
    os2.setUnicodeRanges(earlier | os2.recalcUnicodeRanges(font))
    if "meta" not in font:
        font["meta"] = newTable("meta")
    for key in ("dlng", "slng"):
        listed = font["meta"].data.get(key, "").replace(",", " ").split()
        font["meta"].data[key] = ", ".join(dict.fromkeys([*listed, *scripts]))


def _scripts(languages: Sequence[Language], chars: Collection[str]) -> list[str]:
    """Those of the languages. With none, the letters have to tell."""
    found = [language.script for language in languages]
    if not found:
        present = sorted({script(char) for char in chars if char.isalpha()})
        found = [_WRITING_SYSTEMS.get(name, name) for name in present]
        found = [name for name in found if name != "Hans" or "Jpan" not in found]
    return [name for name in dict.fromkeys([*found, "Latn"]) if name in _SCRIPT_PAGES]


def _latin_page(letters: str) -> set[int]:
    """The Windows code page that has the most of them."""
    visible = "".join(filter(str.isalpha, letters))
    return {_LATIN_PAGES[max(_LATIN_PAGES, key=lambda page: len(visible.encode(page, "ignore")))]}
