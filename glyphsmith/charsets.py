"""The characters of scripts and of national standards."""

import string
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache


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
JAMO = span(0x3131, 0x3163) + span(0x3165, 0x318E)
X_HIGH = "acemnorsuvwxzавгежзиклмнопстхчшъыьэюя"
"""Letters with neither ascender nor descender."""
SHARED_PUNCTUATION = "\u00a0–—‘’“”…·"
# Vendors map a few national codes to different code points. Text holds either, so both are here.
_CJK_PUNCTUATION = "\u3000―・〜～−－‖∥〇" + span(0xFF01, 0xFF5E)


def _big5_common() -> str:
    """The symbols and the 5,401 everyday ideographs, without the drawing pieces in between."""
    codes = [*range(0xA140, 0xA1B3), *range(0xA374, 0xA3C0), *range(0xA440, 0xC67F)]
    decoded = (code.to_bytes(2).decode("cp950", "replace") for code in codes)
    return "".join(char for char in decoded if len(char) == 1 and char != "\ufffd")


NATIONAL_SETS: dict[str, Callable[[], str]] = {
    "zh": lambda: _CJK_PUNCTUATION + _rows("gb2312", 0xA1, 0xF7),
    "zh-Hant": lambda: _CJK_PUNCTUATION + _big5_common(),
    "ja": lambda: _CJK_PUNCTUATION + "¥￠￡￢𠮟塡剝頰" + _rows("euc_jp", 0xA1, 0xF4),
    "ko": lambda: _CJK_PUNCTUATION + "₩￦" + JAMO + _rows("euc_kr", 0xB0, 0xC8),
}


def split_names(names: str | Iterable[str]) -> list[str]:
    """In lower case, from a list or from text with commas or spaces."""
    listed = names if isinstance(names, str) else ",".join(names)
    return listed.lower().replace(",", " ").split()


def with_both_cases(chars: Iterable[str]) -> frozenset[str]:
    listed = frozenset(chars)
    cased = (char for char in listed if unicodedata.category(char) in ("Ll", "Lu"))
    return listed | {other for char in cased if len(other := char.swapcase()) == 1}


def is_mark(char: str) -> bool:
    """Whether it sits on the letter before it."""
    return unicodedata.category(char) == "Mn" and not is_wide(char)


def is_han(char: str) -> bool:
    return "\u3400" <= char <= "\u9fff" or "\uf900" <= char <= "\ufaff" or char >= "\U00020000"


def is_wide(char: str) -> bool:
    """Whether the character always fills an ideograph's square."""
    return unicodedata.east_asian_width(char) in "WF"


def is_box_drawing(char: str) -> bool:
    """Such pieces must meet their neighbours, so no style may touch them."""
    return "\u2500" <= char <= "\u259f"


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
