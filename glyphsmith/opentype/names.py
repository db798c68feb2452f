"""The font's names, and the flags that link it into its family."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from fontTools.ttLib import TTFont

from glyphsmith.errors import GlyphsmithError
from glyphsmith.language import Language

_LONGEST_FAMILY = 31
"""Windows does not list a font with a longer name ID 1, so a longer name goes in ID 16."""
_LONGEST_STYLE = 24
_WINDOWS_LANGUAGES = {"zh": 0x804, "zh-Hant": 0x404, "ja": 0x411, "ko": 0x412, "ru": 0x419}
ENGLISH, _MAC = (3, 1, 0x409), 1
_IDENTITY = (1, 2, 3, 4, 6, 16, 17, 18, 20, 21, 22, 25)
_WEIGHTS = {
    "thin|hairline": 100,
    "(extra|ultra)light": 200,
    "light": 300,
    "medium": 500,
    "(semi|demi)bold": 600,
    "(extra|ultra)bold": 800,
    "bold": 700,
    "black|heavy": 900,
}
_ITALIC, _BOLD, _REGULAR = 1, 1 << 5, 1 << 6


def checked_name(text: str, option: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name or not name.isprintable():
        raise GlyphsmithError(f"{name!r} cannot name a font. Give {option} some printable text.")
    return name


def _plain(text: str, longest: int, fallback: str) -> str:
    plain = re.sub(r"[^A-Za-z0-9]", "", text)
    if 0 < len(plain) <= longest and text.isascii():
        return plain
    # Two such names must not collide.
    return (plain[:longest] or fallback) + hashlib.sha256(text.encode()).hexdigest()[:6]


@dataclass(frozen=True)
class Names:
    family: str
    style: str = "Regular"

    @property
    def postscript(self) -> str:
        family = _plain(self.family, _LONGEST_FAMILY, "Font")
        return f"{family}-{_plain(self.style, _LONGEST_STYLE - 6, 'Style')}"

    @property
    def _linked(self) -> tuple[str, str]:
        """Word knows four styles of a family, so any other weight is a family to it."""
        words = self.style.split()
        italic = [word for word in words if word.lower() in ("italic", "oblique")]
        rest = " ".join(word for word in words if word not in italic and word.lower() != "regular")
        if rest.lower() == "bold":
            return self.family, "Bold Italic" if italic else "Bold"
        return f"{self.family} {rest}".strip(), "Italic" if italic else "Regular"

    def write(self, font: TTFont, languages: Sequence[Language], build_id: str) -> None:
        """`build_id` differs between builds, so that font caches notice a new one."""
        table, (group, member) = font["name"], self._linked
        for name_id in _IDENTITY:
            table.removeNames(nameID=name_id)
        # Old Mac records without a family name would mislead, and no system needs them.
        for record in [record for record in table.names if record.platformID == _MAC]:
            if not table.getName(record.nameID, *ENGLISH):
                table.setName(record.toUnicode("replace"), record.nameID, *ENGLISH)
        table.removeNames(platformID=_MAC)
        family = {1: group, 2: member, 4: f"{self.family} {self.style}"}
        if len(group) > _LONGEST_FAMILY:
            weight = group.removeprefix(self.family)[:_LONGEST_STYLE]
            family[1] = self.family[: _LONGEST_FAMILY - len(weight)].strip() + weight
        if (family[1], member) != (self.family, self.style):
            family |= {16: self.family, 17: self.style}
        version = table.getDebugName(5) or f"Version {font['head'].fontRevision:.3f}"
        english = family | {3: f"{self.postscript};{build_id}", 5: version, 6: self.postscript}
        for name_id, text in english.items():
            table.setName(text, name_id, *ENGLISH)
        for language in () if self.family.isascii() else languages:
            if number := _WINDOWS_LANGUAGES.get(language.code):
                for name_id, text in family.items():
                    table.setName(text, name_id, 3, 1, number)

    def link(self, font: TTFont, slope: float) -> None:
        """Set the weight and the bold and italic flags to what the style's name says."""
        os2, member = font["OS/2"], self._linked[1]
        bold, italic = "Bold" in member, "Italic" in member
        squeezed = re.sub("[ -]", "", self.style.lower())
        os2.usWeightClass = next((w for p, w in _WEIGHTS.items() if re.search(p, squeezed)), 400)
        os2.fsSelection &= ~(_ITALIC | _BOLD | _REGULAR)
        os2.fsSelection |= (_BOLD * bold | _ITALIC * italic) or _REGULAR
        font["head"].macStyle = font["head"].macStyle & ~0b11 | bold | italic << 1
        if italic and not font["post"].italicAngle:
            font["post"].italicAngle = -round(math.degrees(math.atan(slope)), 1) + 0.0
            font["hhea"].caretSlopeRise, font["hhea"].caretSlopeRun = 1000, round(1000 * slope)
