"""The languages that a font can be made for, and the characters that each needs."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import gflanguages
import langcodes
from gfmetadata import LanguageProto, text_format

from glyphsmith.charsets import (
    ASCII,
    NATIONAL_SETS,
    RUSSIAN,
    SHARED_PUNCTUATION,
    span,
    split_names,
    with_both_cases,
)
from glyphsmith.errors import GlyphsmithError

_ALPHABETS = ("Latn", "Cyrl", "Grek")
_REGIONS = {"zh_Hans": "zh", "zh_Hant": "zh-Hant", "ja_Jpan": "ja", "ko_Kore": "ko"}
_WESTERN = "".join(filter(str.isalpha, span(0xC0, 0xFF)))
"""Names bring these into any text, and without them fontconfig doubts that a font has English."""
_SCRIPT_EXTRAS = {"Cyrl": RUSSIAN + "«»„‚№§°"}
_LANGUAGE_EXTRAS = {"ru_Cyrl": "₽", "uk_Cyrl": "₴", "vi_Latn": "₫", "el_Grek": "€\u037e\u0387"}
_REMEDY = "`glyphsmith languages` lists the codes, as in --langs zh,ru."


@dataclass(frozen=True)
class Language:
    code: str
    """As --langs takes it."""
    name: str
    script: str
    """In ISO 15924."""
    letters: str
    sample: str
    """Some running text, if any is known."""
    _others: str

    @property
    def is_cjk(self) -> bool:
        return self.script not in _ALPHABETS

    @cached_property
    def characters(self) -> frozenset[str]:
        listed = ASCII + _WESTERN + SHARED_PUNCTUATION + self.letters + self._others
        return with_both_cases(listed + (NATIONAL_SETS[self.code]() if self.is_cjk else ""))


@cache
def _sources() -> dict[str, Traversable]:
    """Reading every file takes a second, so each is read when it is asked for."""
    folder = files(gflanguages) / "data" / "languages"
    return {path.name.removesuffix(".textproto"): path for path in folder.iterdir()}


def _record(key: str) -> Any:
    return text_format.Parse(_sources()[key].read_text("utf-8"), LanguageProto())


def _listed(exemplars: str) -> str:
    """gflanguages' own parser does not expand ranges."""
    expanded = re.sub(r"(\w)-(\w)", lambda ends: span(*map(ord, ends.groups())), exemplars)
    return "".join(sorted(gflanguages.parse(expanded) - set("◌")))


def _usual_key(tag: str) -> str | None:
    """The gflanguages name for a language tag. With no script, it is the likeliest one."""
    if exact := [key for key in _sources() if key.lower() == tag.replace("-", "_")]:
        return exact[0]
    try:
        given = langcodes.Language.get(tag.partition(".")[0])
        likely = given.prefer_macrolanguage().maximize()
    except ValueError:
        return None
    if not given.language:
        return None
    spelt = re.split("[-_.]", tag)[0]
    keys = [f"{code}_{likely.script}" for code in (spelt, likely.language)]
    if not given.script:
        keys += sorted(key for key in _sources() if key[:-5] == spelt)
    return next((key for key in keys if key in _sources()), None)


def _language(key: str) -> Language | str:
    """The language, or why no font can be made for it."""
    record = _record(key)
    exemplars = record.exemplar_chars
    # Korean lists every possible syllable, and its national set the usual ones.
    letters = "" if key == "ko_Kore" else _listed(exemplars.base)
    if key not in _REGIONS and record.script not in _ALPHABETS:
        shown = letters + exemplars.marks + record.sample_text.masthead_full
        if any(map(_needs_shaping, shown)):
            return "its script needs shaping rules, which join, stack or reorder letters"
        return "no content face has its script"
    if not exemplars.base:
        return "its letters are not on record"
    others = _listed(f"{exemplars.marks} {exemplars.punctuation} {exemplars.numerals}")
    if record.script in ("Latn", "Cyrl"):  # the letters of loanwords. Greek lists its ancient ones.
        others += "".join(filter(str.isalpha, _listed(exemplars.auxiliary)))
    others += _SCRIPT_EXTRAS.get(record.script, "") + _LANGUAGE_EXTRAS.get(key, "")
    bare = record.language
    code = _REGIONS.get(key) or (bare if _usual_key(bare) == key else key.replace("_", "-"))
    sample = record.sample_text.specimen_48 or record.sample_text.tester
    return Language(code, record.name, record.script, letters, sample, others)


def _needs_shaping(char: str) -> bool:
    return unicodedata.category(char)[0] == "M" or unicodedata.bidirectional(char) in ("R", "AL")


def languages() -> list[Language]:
    """Every language that `make_font` takes: the CJK ones first, and the rest by code."""
    found = (entry for entry in map(_language, _sources()) if isinstance(entry, Language))
    return sorted(found, key=lambda language: (not language.is_cjk, language.code))


def parse_languages(names: str | Iterable[str]) -> tuple[Language, ...]:
    """In their given order, from a list or from text such as "zh-CN, ja"."""
    found = []
    for name in split_names(names):
        if not (key := _usual_key(name)):
            raise GlyphsmithError(f"Unknown language {name!r}. {_REMEDY}")
        if isinstance(language := _language(key), str):
            raise GlyphsmithError(
                f"Cannot make a font for {_record(key).name} ({name}): {language}. "
                "Leave it out of --langs."
            )
        found.append(language)
    if not found:
        raise GlyphsmithError(f"No language was given. {_REMEDY}")
    return tuple(dict.fromkeys(found))
