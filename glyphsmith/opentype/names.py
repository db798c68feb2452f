"""The font's names and notices."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from fontTools.ttLib.tables._n_a_m_e import table__n_a_m_e

from glyphsmith.errors import GlyphsmithError

_LONGEST_FAMILY = 31
"""Windows does not list a font with a longer name ID 1, so a longer name goes in ID 16."""
_WINDOWS_LANGUAGES = {"en": 0x409, "zh": 0x804, "ja": 0x411, "ru": 0x419}
_OFL = "This Font Software is licensed under the SIL Open Font License, Version 1.1."


@dataclass(frozen=True)
class Names:
    family: str
    notices: Sequence[str] = ()
    """The copyright statements of the OFL faces that the font derives from, if any."""

    @staticmethod
    def checked(family: str) -> "Names":
        family = " ".join(unicodedata.normalize("NFC", family).split())
        if not family or not family.isprintable():
            raise GlyphsmithError(
                f"{family!r} cannot name a font. Give --name some printable text."
            )
        return Names(family)

    @property
    def postscript(self) -> str:
        plain = re.sub(r"[^A-Za-z0-9]", "", self.family)
        if (
            not 0 < len(plain) <= _LONGEST_FAMILY or not self.family.isascii()
        ):  # two such names must not collide
            plain = (plain[:_LONGEST_FAMILY] or "Font") + hashlib.sha256(
                self.family.encode()
            ).hexdigest()[:6]
        return f"{plain}-Regular"

    def fill(self, table: table__n_a_m_e, languages: Sequence[str], build_id: str) -> None:
        """`build_id` differs between builds, so that font caches notice a new one."""
        family = {
            1: self.family[:_LONGEST_FAMILY].strip(),
            2: "Regular",
            4: f"{self.family} Regular",
        }
        if len(self.family) > _LONGEST_FAMILY:
            family |= {16: self.family, 17: "Regular"}
        english = family | {
            3: f"{self.postscript};{build_id}",
            5: "Version 1.000",
            6: self.postscript,
        }
        if self.notices:
            english |= {0: " ".join(self.notices), 13: _OFL, 14: "https://openfontlicense.org"}
        local = () if self.family.isascii() else languages
        for language, records in {**dict.fromkeys(local, family), "en": english}.items():
            for name_id, text in records.items():
                table.setName(text, name_id, 3, 1, _WINDOWS_LANGUAGES[language])
