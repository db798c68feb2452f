"""Sample glyphs, or a font, to a font with more characters in the same style."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from glyphsmith.charsets import ASCII, is_mark
from glyphsmith.effects.search import effects_in
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, listed
from glyphsmith.fit.choose import FittedFace, FittedStyle
from glyphsmith.fit.library import content_faces
from glyphsmith.fit.match import Adjustments
from glyphsmith.fit.own_face import own_faces
from glyphsmith.gan.inference import Enlarger, ParallelMap, on_all_cores
from glyphsmith.gan.stylist import Stylist
from glyphsmith.lettering import kerning, squares
from glyphsmith.lettering.repertoire import DOTLESS, MADE, WIDE, Repertoire
from glyphsmith.lettering.spacing import GAUGE_LETTERS
from glyphsmith.lettering.typeface import DOTTED_CIRCLE, Typeface
from glyphsmith.opentype.builder import Builder, check_room
from glyphsmith.opentype.licence import reserved_names
from glyphsmith.opentype.source import SourceFont
from glyphsmith.progress import Progress, silent
from glyphsmith.request import Request
from glyphsmith.samples.folder import glyph_images, lone_font
from glyphsmith.workflows.destination import Destination, Outputs
from glyphsmith.workflows.finish import FontResult, tracer_named, written
from glyphsmith.workflows.generate import BATCH, Form, Made, Maker, learned_restyling
from glyphsmith.workflows.given import Given

_RANGES = {"weight": (0.3, 3), "slant": (-30, 30), "width": (0.5, 1.5), "strength": (0, 3)}
_TRADEMARKS = {"Source", "Noto"}
"""The CJK faces go by both names, and their notices give neither."""


def make_font(
    style: StrPath,
    langs: str | Iterable[str] | None = None,
    output: Outputs = None,
    *,
    name: str | None = None,
    style_name: str | None = None,
    text: str | None = None,
    text_file: StrPath | None = None,
    face: str | int | None = None,
    instance: str | None = None,
    model: StrPath | None = None,
    content_fonts: StrPath | Iterable[StrPath] = (),
    weight: float = 1.0,
    slant: float = 0.0,
    width: float = 1.0,
    strength: float = 1.0,
    seed: int = 0,
    tracer: str = "glyphsmith",
    progress: Progress = silent,
) -> FontResult:
    """Write a font in the style of `style`: a folder of glyph images, or a font to extend.

    The font holds what was given, and either ASCII with the characters of `langs` or just those of
    `text` and `text_file`. Each `output` ends in .otf, .ttf, .woff2 or .ufo. `face` and `instance`
    choose from a collection and a variable font. `model` is a run folder or model file to use as
    the generator. `content_fonts` give the skeletons of the characters that they have. `weight`,
    `width` and `strength` multiply the automatic result, and `slant` adds degrees to it.
    """
    _check_ranges(weight=weight, slant=slant, width=width, strength=strength)
    request = Request.of(langs, text, text_file)
    source = _source_font(Path(style), face, instance)
    found_in = source or glyph_images(Path(style))
    destination = Destination.checked(source or Path(style), output, name, style_name)
    wanted = [key for key in _keys(request, ()) if not (source and key in source)]
    check_room(len(wanted), source)
    stylist, enlarger = Stylist(None if model is None else Path(model)), Enlarger()
    trace = tracer_named(tracer)
    own_content = [found for path in listed(content_fonts) for found in own_faces(path)]

    with on_all_cores() as parallel_map:
        progress("Reading the samples", 0, 1)
        if isinstance(found_in, SourceFont):
            given = Given.in_font(found_in)
        else:
            overlay = destination.overlay
            given = Given.in_images(found_in, overlay, enlarger, trace, parallel_map, progress)
            check_room(len(wanted := _keys(request, given.origins)), None)
        progress("Fitting the style", 0, 1)
        effects = effects_in(given.samples())
        adjustments = given.adjusted(Adjustments(weight, slant, width))
        fitted = FittedStyle(effects.plain_samples, own_content, adjustments, effects.mechanical)
        gauges = {
            char: found.content(char).in_font()
            for found, chars in fitted.faces_for(GAUGE_LETTERS).items()
            for char in chars
        }
        spacing = given.spacing({**gauges, **effects.plain_samples}, fitted.profile.slope)
        repertoire = Repertoire(given.own_glyphs(spacing), spacing)
        plan = _plan(sorted(repertoire.to_generate(wanted)), fitted, request)
        notices = sorted({notice for found in plan for notice in found.face.notices})
        destination = destination.avoiding(_reserved(notices, source))

        def maker(found: FittedFace) -> Maker:
            # A pixel grid would swallow whatever the generator did.
            idle = strength == 0 or effects.gridded
            learned = None if idle else learned_restyling(fitted, found, stylist, seed, strength)
            return Maker(found, learned, effects, enlarger, trace)

        progress("Learning the style", 0, 1)
        makers = dict(zip(plan, parallel_map(maker, plan), strict=True))
        made = _made(plan, makers, parallel_map, progress)

    progress("Writing the font", 1, 1)
    generated = {
        key: given.glyph(key[0], found.outline, found.square, spacing)
        for key, found in made.items()
        if found.outline
    }
    regional = [key for key in generated if key[0] in request.characters and _is_regional(key)]
    glyphs = repertoire.built([*wanted, *regional], generated)
    if source:
        beside = [*request.characters, *ASCII, *kerning.PUNCTUATION, *"ıȷ", DOTTED_CIRCLE]
        typeface = Typeface.of(glyphs, spacing, source.only(beside), source.kerning)
    else:
        typeface = Typeface.of(glyphs, spacing)
    builder = Builder(typeface, destination.names, request.languages, notices, source)
    return replace(
        written(builder, destination, request.text, "".join(sorted(given.outlines))),
        drawn="".join(given.origins),
        ignored=given.unnamed,
        missing="".join(key for key in wanted if len(key) == 1 and key not in glyphs),
        guarded="".join(sorted({key[0] for key, found in made.items() if found.guarded})),
        content_faces=tuple(found.face.name for found in plan),
        effects=tuple(effect.name for effect in effects.chain),
    )


def _check_ranges(**amounts: float) -> None:
    for name, amount in amounts.items():
        low, high = _RANGES[name]
        if not low <= amount <= high:
            raise GlyphsmithError(f"--{name} is {amount:g}. Give a number from {low} to {high}.")


def _source_font(style: Path, face: str | int | None, instance: str | None) -> SourceFont | None:
    if path := lone_font(style):
        return SourceFont(path, face, instance)
    if (face, instance) != (None, None):
        raise GlyphsmithError(f"{style} is not a font. Leave out --face and --instance.")
    return None


def _keys(request: Request, drawn: Iterable[str]) -> list[str]:
    """The glyphs that the font is to have, apart from regional and vertical forms."""
    keys = {*request.characters, *drawn, " ", "\u00a0"}
    if request.text is None and any(map(is_mark, keys)):
        keys |= set(DOTLESS.values())
    for region in request.regions:
        keys |= {char + WIDE for char in squares.FULL_WIDTH_IN.get(region.code, "") if char in keys}
    return sorted(keys)


def _plan(keys: list[str], fitted: FittedStyle, request: Request) -> dict[FittedFace, list[Form]]:
    """The face that gives each glyph, and the regional forms that it has besides."""
    by_char: dict[str, list[str]] = {}
    for key in keys:
        by_char.setdefault(key[0], []).append(key)

    def forms(found: FittedFace, key: str) -> Iterator[Form]:
        drawings: dict[object, list[str]] = {}
        for region in request.regions_of(key[0]):
            drawings.setdefault(found.face.holder(key[0], region), []).append(region)
        for number, regions in enumerate(drawings.values()):
            yield Form(".".join([key, *regions]) if number else key, regions[0])

    return {
        found: [form for char in chars for key in by_char[char] for form in forms(found, key)]
        for found, chars in fitted.faces_for(by_char).items()
    }


def _is_regional(key: str) -> bool:
    return len(key) > 1 and not key.endswith(MADE)


def _reserved(notices: Iterable[str], source: SourceFont | None) -> set[str]:
    """The name of any content face, and each word of the names of fonts that this derives from."""
    derived = reserved_names(notices) | (source.reserved_names if source else set())
    packaged = reserved_names(notice for face in content_faces() for notice in face.notices)
    return _TRADEMARKS | packaged | {word for name in derived for word in name.split()}


def _made(
    plan: Mapping[FittedFace, list[Form]],
    makers: Mapping[FittedFace, Maker],
    parallel_map: ParallelMap,
    progress: Progress,
) -> dict[str, Made]:
    jobs = [
        partial(makers[face].make, forms[start : start + BATCH])
        for face, forms in plan.items()
        for start in range(0, len(forms), BATCH)
    ]
    made: dict[str, Made] = {}
    for done, batch in enumerate(parallel_map(lambda job: job(), jobs), 1):
        made |= batch
        progress("Making glyphs", done, len(jobs))
    return made
