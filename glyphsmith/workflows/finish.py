"""The last stage, which make-font and assemble share: from a typeface to the written files."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import Content, write_files
from glyphsmith.glyph import Outline
from glyphsmith.opentype.builder import Builder
from glyphsmith.opentype.formats import Formats
from glyphsmith.opentype.licence import licence_file
from glyphsmith.proof.sheet import png
from glyphsmith.proof.specimen import specimen
from glyphsmith.shape import Shape
from glyphsmith.workflows.destination import Destination

Tracer = Callable[[Shape, float], Outline]
"""Takes a shape in font units, and how large a detail may have been blurred out of it."""
_TRACERS = {"glyphsmith": "trace", "potrace": "potrace"}


@dataclass(frozen=True)
class FontResult:
    fonts: tuple[Path, ...]
    specimen: Path
    licences: tuple[Path, ...]
    family: str
    characters: str
    """All that the font maps."""
    drawn: str = ""
    """Those that are the user's own drawings."""
    kept: str = ""
    """Those that the extended font had already."""
    ignored: tuple[Path, ...] = ()
    """Images whose names say no character."""
    missing: str = ""
    """Characters left out: no content face has them, or their image is blank."""
    guarded: str = ""
    """Characters that the generator harmed, and that are the fitted content glyph instead."""
    content_faces: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    """Those that were found in the samples, such as "pixels" or "outline"."""
    regions: tuple[str, ...] = ()
    """The CJK languages. The first gives the default forms of ideographs."""
    avoided_name: str = ""
    """A reserved name that the default family name would have used."""
    shareable: bool = True
    """False if the extended font states no licence that allows OFL glyphs in it."""

    @property
    def font(self) -> Path:
        """The first of `fonts`."""
        return self.fonts[0]


def written(
    builder: Builder, destination: Destination, text: str | None, samples: str
) -> FontResult:
    """Write the fonts, their licence, and a specimen that begins with `samples`."""
    formats, source = Formats(builder), builder.source
    files: dict[Path, Content] = {
        path: formats.content(path.suffix.lower()) for path in destination.fonts
    }
    picture = specimen(formats.any_compiled(), builder.languages, text, samples)
    by_folder = {font.absolute().parent: font for font in reversed(destination.fonts)}
    notices = [*([source.copyright] if source and source.is_open else []), *builder.notices]
    licences = dict(
        licence_file(font, list(filter(None, notices)))
        for font in (by_folder.values() if builder.notices else ())
    )
    write_files({destination.specimen: png(picture), **licences, **files})
    new = set(builder.typeface.characters)
    return FontResult(
        destination.fonts,
        destination.specimen,
        tuple(licences),
        builder.names.family,
        "".join(sorted(new.union(source.name_of if source else ()))),
        kept="".join(sorted(source.name_of.keys() - new)) if source else "",
        regions=tuple(language.code for language in builder.languages if language.is_cjk),
        avoided_name=destination.avoided_name,
        shareable=not source or source.is_open,
    )


def tracer_named(name: str) -> Tracer:
    if name not in _TRACERS:
        raise GlyphsmithError(f"Unknown tracer {name!r}. Choose from {', '.join(_TRACERS)}.")
    tracer: Tracer = import_module(f"glyphsmith.outline.{_TRACERS[name]}").trace
    return tracer
