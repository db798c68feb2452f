"""Which characters each language and each script needs."""

import string
import unicodedata
from collections.abc import Iterable
from functools import cache

from glyphsmith.errors import GlyphsmithError


def span(first: int, last: int) -> str:
    """The assigned characters from one code point to another, inclusive."""
    return "".join(c for c in map(chr, range(first, last + 1)) if unicodedata.category(c) != "Cn")


@cache
def _rows(codec: str, first_lead: int, last_lead: int) -> str:
    """Every character in these rows of a two-byte national standard."""
    leads, trails = range(first_lead, last_lead + 1), range(0xA1, 0xFF)
    return "".join(bytes([a, b]).decode(codec, "ignore") for a in leads for b in trails)


ASCII = span(0x20, 0x7E)
RUSSIAN = span(0x410, 0x44F) + "Ёё"
GREEK = span(0x391, 0x3A9) + span(0x3B1, 0x3C9)
KANA = span(0x3041, 0x3093) + span(0x30A1, 0x30F6)
X_HIGH = "acemnorsuvwxzавгежзиклмнопстхчшъыьэюя"
"""Letters with neither ascender nor descender."""
_SHARED_PUNCTUATION = "\u00a0–—‘’“”…·"
# Vendors map a few national codes to different code points. Text holds either, so both are here.
_CJK_PUNCTUATION = _SHARED_PUNCTUATION + "\u3000―・〜～−－‖∥〇" + span(0xFF01, 0xFF5E)

# Language: (fixed characters, codec, first and last lead byte).
_LANGUAGES: dict[str, tuple[str, tuple[str, int, int] | None]] = {
    "zh": (_CJK_PUNCTUATION, ("gb2312", 0xA1, 0xF7)),
    "ja": (_CJK_PUNCTUATION + "¥￠￡￢𠮟塡剝頰", ("euc_jp", 0xA1, 0xF4)),
    "ru": (_SHARED_PUNCTUATION + RUSSIAN + "«»„‚№₽§°", None),
}
LANGUAGES = tuple(_LANGUAGES)
CJK_LANGUAGES = ("zh", "ja")


def split_names(names: str | Iterable[str]) -> list[str]:
    """In lower case, from a list or from text with commas or spaces."""
    listed = names if isinstance(names, str) else ",".join(names)
    return listed.lower().replace(",", " ").split()


def parse_languages(names: str | Iterable[str]) -> tuple[str, ...]:
    """Language codes in their given order, from a list or from text such as "zh, ja"."""
    codes = tuple(dict.fromkeys(split_names(names)))
    unknown = [code for code in codes if code not in _LANGUAGES]
    if unknown or not codes:
        cause = f"Unknown language {unknown[0]!r}" if unknown else "No language was given"
        raise GlyphsmithError(f"{cause}. Choose from {', '.join(LANGUAGES)}, as in --langs zh,ru.")
    return codes


def language_characters(language: str) -> frozenset[str]:
    fixed, rows = _LANGUAGES[language]
    return frozenset(fixed + (_rows(*rows) if rows else ""))


def is_han(char: str) -> bool:
    return "\u3400" <= char <= "\u9fff" or "\uf900" <= char <= "\ufaff" or char >= "\U00020000"


def is_wide(char: str) -> bool:
    """Whether the character always fills an ideograph's square."""
    return unicodedata.east_asian_width(char) in "WF"


def is_blank(char: str) -> bool:
    return unicodedata.category(char) == "Zs"


@cache
def training_scripts() -> dict[str, str]:
    """The characters that datasets take from each script, the most useful first."""

    def mixed(chars: Iterable[str]) -> str:
        # A multiplicative hash spreads any prefix over all radicals and stroke counts.
        return "".join(sorted(chars, key=lambda char: ord(char) * 2654435761 % 2**32))

    # Ideographs that Chinese and Japanese fonts both have give the most pairs.
    chinese, japanese = set(_rows("gb2312", 0xB0, 0xF7)), set(_rows("euc_jp", 0xB0, 0xF4))
    return {
        "latin": string.ascii_letters + string.digits + string.punctuation,
        "cyrillic": RUSSIAN,
        "greek": GREEK,
        "kana": KANA,
        "han": mixed(chinese & japanese) + mixed(chinese ^ japanese),
        "hangul": mixed(_rows("euc_kr", 0xB0, 0xC8)),
    }
