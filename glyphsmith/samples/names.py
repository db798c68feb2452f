"""Which character a file's name says."""

import re
import sys
import unicodedata
from pathlib import PurePath

NAMING = "Name each image after its character, as in A.png or U+0041.png."
_CODE_POINT = re.compile(r"(?:u\+|uni|u)([0-9a-f]{4,6})", re.IGNORECASE)
_UPPER = re.compile(r"upper[ _-]?(case)?|caps|capitals", re.IGNORECASE)
_LOWER = re.compile(r"lower[ _-]?(case)?", re.IGNORECASE)


def character_named(stem: str) -> str | None:
    if code := _CODE_POINT.fullmatch(stem):
        char = chr(int(code[1], 16)) if int(code[1], 16) <= sys.maxunicode else ""
    else:
        # macOS stores й as two code points. A single one is left alone: composing changes some.
        char = stem if len(stem) == 1 else unicodedata.normalize("NFC", stem).removesuffix("_")
    return char if len(char) == 1 and unicodedata.category(char) not in ("Cc", "Cs") else None


def sets_case(folder: PurePath) -> bool:
    return bool(_UPPER.fullmatch(folder.name) or _LOWER.fullmatch(folder.name))


def character_at(path: PurePath) -> str | None:
    """A folder such as `upper` or `lower` sets the case, unless the name is a code point."""
    char = character_named(path.stem)
    if char is None or _CODE_POINT.fullmatch(path.stem):
        return char
    folder = path.parent.name
    cased = char.upper() if _UPPER.fullmatch(folder) else char
    cased = char.lower() if _LOWER.fullmatch(folder) else cased
    return cased if len(cased) == 1 else char
