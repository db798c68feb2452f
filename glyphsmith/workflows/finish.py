"""The last stage, which make-font and assemble share: from a typeface to the written files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from glyphsmith.files import Content, write_files
from glyphsmith.opentype.builder import Builder
from glyphsmith.opentype.formats import Formats
from glyphsmith.opentype.licence import licence_file
from glyphsmith.proof.page import Page, Shown
from glyphsmith.proof.sheet import png
from glyphsmith.proof.specimen import passages, specimen
from glyphsmith.workflows.destination import Destination
from glyphsmith.workflows.result import Findings, FontResult


def written(
    builder: Builder,
    destination: Destination,
    text: str | None,
    samples: Sequence[Shown],
    findings: Findings,
    settings: Mapping[str, str],
) -> FontResult:
    """Write the fonts, their licence, the specimen and the proof."""
    formats, source, spacing = Formats(builder), builder.source, builder.typeface.spacing
    contents = formats.contents([path.suffix.lower() for path in destination.fonts])
    files: dict[Path, Content] = dict(zip(destination.fonts, contents, strict=True))
    by_folder = {font.absolute().parent: font for font in reversed(destination.fonts)}
    notices = [*([source.copyright] if source and source.is_open else []), *builder.notices]
    licences = dict(
        licence_file(font, list(filter(None, notices)))
        for font in (by_folder.values() if builder.notices else ())
    )
    new, old = set(builder.typeface.characters), set(source.name_of if source else ())
    result = FontResult(
        **vars(replace(findings, notes=(*findings.notes, *_notes(builder, destination)))),
        fonts=destination.fonts,
        specimen=destination.specimen,
        proof=destination.proof,
        licences=tuple(licences),
        family=builder.names.family,
        characters="".join(sorted(new | old)),
        kept="".join(sorted(old - new)),
    )
    font, shown = formats.smallest(), passages(builder.languages, text, new | old)
    page = Page(
        f"{result.family} {builder.names.style}",
        font,
        result.characters,
        result.drawn + result.kept,
        result.guarded,
        samples,
        (spacing.x_height_units, spacing.cap_height_units),
        shown,
        settings,
        result.notes,
    )
    own = "".join(found.char for found in samples if found.kept)
    picture = specimen(font, shown, own * (own != text))
    write_files({result.specimen: png(picture), result.proof: page.html(), **licences, **files})
    return result


def _notes(builder: Builder, destination: Destination) -> Iterator[str]:
    if taken := destination.avoided_name:
        yield (
            f"The name {taken!r} is reserved, so the family is {builder.names.family!r}. "
            "Choose your own with --name."
        )
    if builder.source and not builder.source.is_open:
        yield (
            "The font that you extended states no licence that allows Open Font License glyphs in "
            "it. Share the result only if its owner lets you publish it under the OFL."
        )
    regions = [language.code for language in builder.languages if language.is_cjk]
    if regions[1:]:
        yield f"Han has its {regions[0]} forms, unless text is marked as another language."
