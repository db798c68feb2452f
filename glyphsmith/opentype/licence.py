"""What the Open Font License asks of a font that is made from other fonts."""

import codecs
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphsmith import assets
from glyphsmith.files import writing
from glyphsmith.opentype.names import ENGLISH

_STATEMENT = "This Font Software is licensed under the SIL Open Font License, Version 1.1."
_ADDED = "Some glyphs derive from fonts under the SIL Open Font License, Version 1.1."
_URL = "https://openfontlicense.org"
_COPYRIGHT, _LICENCE, _LICENCE_URL = 0, 13, 14
_OFL = r"open\s+font\s+licen[cs]e|\bOFL\b"
_PERMISSIVE = (
    r"apache\b|\bMIT\b|\bBSD\b|\bCC0\b|public\s+domain|permission\s+is\s+hereby\s+granted"
    r"|redistribution\s+and\s+use\s+in\s+source"
)
_RESERVATION = re.compile(
    r"with\s+reserved\s+font\s+names?\b:?\s*(.+?)(?:\.(?:\s|$)|\n|copyright|$)", re.IGNORECASE
)
_QUOTES = "\"“”'‘’<>"


def is_open(statements: str) -> bool:
    """Whether a font's notices allow it to be shared with OFL glyphs in it."""
    return bool(re.search(f"{_OFL}|{_PERMISSIVE}", statements, re.IGNORECASE))


def reserved_names(notices: Iterable[str]) -> set[str]:
    found = set()
    for listed in (match for notice in notices for match in _RESERVATION.findall(notice)):
        quoted = re.findall(f"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}](?:\\s*(?:,|and))*", listed)
        found |= {name.strip(" ,.") for name in quoted or re.split(r",|\band\b", listed)}
    return found - {""}


def clash(name: str, reserved: Iterable[str]) -> str | None:
    """The reserved name that stands in this one as a whole word, or as whole words."""
    # A word also ends where the case changes, as in LatoPro. Ideographs have no word ends.
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    for entry in sorted(reserved):
        body = "[ _-]?".join(map(re.escape, entry.split()))
        pattern = f"(?<![a-z]){body}(?![a-z])"
        if any(re.search(pattern, text, re.IGNORECASE) for text in (name, spaced)):
            return entry
    return None


def add_notices(font: TTFont, notices: Sequence[str], shareable: bool) -> None:
    """After those that the font has. A font that may not be shared keeps its own terms."""
    table = font["name"]
    additions = {_COPYRIGHT: notices, _LICENCE: [_STATEMENT if shareable else _ADDED]}
    if re.search(_OFL, table.getDebugName(_LICENCE) or "", re.IGNORECASE):
        del additions[_LICENCE]
    if shareable and not table.getDebugName(_LICENCE_URL):
        additions[_LICENCE_URL] = [_URL]
    for name_id, texts in additions.items():
        earlier = table.getDebugName(name_id) or ""
        joined = " ".join([earlier, *(text for text in texts if text not in earlier)])
        table.setName(joined.strip(), name_id, *ENGLISH)


def licence_file(font: Path, notices: Sequence[str]) -> tuple[Path, bytes]:
    """OFL.txt beside the font. One that is there may serve other fonts, so it only gains lines."""
    path = font.with_name("OFL.txt")
    with writing(path):
        earlier = path.read_bytes() if path.is_file() else None
    if earlier is None or not re.search(_OFL.encode(), earlier, re.IGNORECASE):
        path = font.with_name(f"{font.stem}-OFL.txt") if path.exists() else path
        text = assets.LICENCE.read_text("utf-8")
        earlier = f"\n{text[text.index(_STATEMENT) :]}".encode()
    lines = (f"{notice}\n".encode() for notice in notices if notice.encode() not in earlier)
    return path, b"".join(lines) + earlier.removeprefix(codecs.BOM_UTF8)
