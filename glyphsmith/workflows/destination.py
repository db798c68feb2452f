"""Where a font goes and what it is called."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, check_writable, listed
from glyphsmith.opentype.formats import SUFFIXES
from glyphsmith.opentype.licence import clash
from glyphsmith.opentype.names import Names, checked_name
from glyphsmith.opentype.source import SourceFont

Outputs = StrPath | Iterable[StrPath] | None


@dataclass(frozen=True)
class Destination:
    fonts: tuple[Path, ...]
    names: Names
    named_by_user: bool
    avoided_name: str = ""
    """A reserved name that the default family name would have used."""

    @staticmethod
    def checked(
        origin: Path | SourceFont, outputs: Outputs, name: str | None, style_name: str | None
    ) -> "Destination":
        source = origin if isinstance(origin, SourceFont) else None
        style = source.style if source else "Regular"
        style = checked_name(style if style_name is None else style_name, "--style-name")
        ending = "-" + re.sub(r"\W", "", style)
        if fonts := list(dict.fromkeys(listed(outputs or ()))):
            family = fonts[0].stem
            family = (family.removesuffix(ending) if source or style_name else family) or family
        else:
            if isinstance(origin, SourceFont):
                family = f"{origin.family} Plus"
                stem = re.sub(r"\W", "", family) + ending
            else:
                family = origin.stem if origin.is_file() else origin.resolve().name
                stem = family + (ending if style_name else "")
            fonts = [Path(f"{stem}.otf"), Path(f"{stem}.ttf")]
        for font in fonts:
            if font.suffix.lower() not in SUFFIXES:
                raise GlyphsmithError(
                    f"Cannot write {font}. Give -o a name that ends in {', '.join(SUFFIXES)}."
                )
            if source and font.exists() and font.samefile(source.path):
                raise GlyphsmithError(f"{font} is the font to extend. Give -o another name.")
        names = Names(checked_name(family if name is None else name, "--name"), style)
        found = Destination(tuple(fonts), names, name is not None)
        check_writable(*fonts, found.specimen, found.proof)
        return found

    @property
    def specimen(self) -> Path:
        return self._beside("specimen.png")

    @property
    def proof(self) -> Path:
        return self._beside("proof.html")

    @property
    def overlay(self) -> Path:
        return self._beside("overlay.png")

    def _beside(self, ending: str) -> Path:
        return self.fonts[0].with_name(f"{self.fonts[0].stem}-{ending}")

    def avoiding(self, reserved: Collection[str]) -> "Destination":
        """A chosen name that is reserved is refused. A default one gives way to a neutral one."""
        family = self.names.family
        if not (taken := clash(family, reserved)):
            return self
        if self.named_by_user:
            raise GlyphsmithError(
                f"The font cannot be called {family!r}: a font that it may derive from reserves "
                f"{taken!r} under the Open Font License. Give another --name."
            )
        neutral = f"Untitled {hashlib.sha256(family.encode()).hexdigest()[:4]}"
        return replace(self, names=replace(self.names, family=neutral), avoided_name=taken)
