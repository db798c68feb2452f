"""The last stages, which make-font and assemble share: from outlines to the written files."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from glyphsmith.charsets import is_wide
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, check_writable, write_files
from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.opentype.builder import FontInfo, build_font
from glyphsmith.opentype.names import Names
from glyphsmith.opentype.spacing import Spacing
from glyphsmith.proof.sheet import png
from glyphsmith.proof.specimen import specimen
from glyphsmith.shape import Shape

Tracer = Callable[[Shape, float], Outline]
"""Takes a shape in font units, and how large a detail may have been blurred out of it."""
_TRACERS = {"glyphsmith": "trace", "potrace": "potrace"}


@dataclass(frozen=True)
class FontResult:
    font: Path
    specimen: Path
    characters: str
    """All that the font maps."""
    drawn: str
    """Those that are the user's own drawings."""
    ignored: tuple[Path, ...] = ()
    """Images whose names say no character."""
    missing: str = ""
    """Characters left out: no content face has them, or their image is blank."""
    guarded: str = ""
    """Characters that the generator harmed, and that are the fitted content glyph instead."""
    content_faces: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    """Those that were found in the samples, such as "pixels" or "outline"."""


@dataclass(frozen=True)
class Destination:
    font: Path
    specimen: Path
    names: Names

    @staticmethod
    def checked(source: Path, output: StrPath | None, name: str | None) -> "Destination":
        font = Path(f"{source.resolve().name}.otf" if output is None else output)
        if font.suffix.lower() != ".otf":
            raise GlyphsmithError(
                f"Cannot write {font}: the font is CFF OpenType. Give -o a name that ends in .otf."
            )
        picture = font.with_name(f"{font.stem}-specimen.png")
        check_writable(font, picture)
        return Destination(font, picture, Names.checked(font.stem if name is None else name))

    def write(
        self, glyphs: Mapping[str, Glyph], info: FontInfo, text: str | None, drawn: Iterable[str]
    ) -> None:
        font = build_font(glyphs, info)
        picture = specimen(font, info.languages, text, drawn)
        write_files({self.specimen: png(picture), self.font: font})


def tracer_named(name: str) -> Tracer:
    if name not in _TRACERS:
        raise GlyphsmithError(f"Unknown tracer {name!r}. Choose from {', '.join(_TRACERS)}.")
    tracer: Tracer = import_module(f"glyphsmith.outline.{_TRACERS[name]}").trace
    return tracer


def blank_glyphs(chars: Iterable[str], spacing: Spacing) -> dict[str, Glyph]:
    """The given spaces, and the two that every font needs."""
    return {
        char: Glyph(Outline(), UNITS_PER_EM if is_wide(char) else spacing.space_units)
        for char in (" ", "\u00a0", *chars)
    }
