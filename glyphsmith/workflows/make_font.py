"""Sample glyphs, or a font, to a font with more characters in the same style."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from glyphsmith.cache import remembered
from glyphsmith.charsets import ASCII
from glyphsmith.effects.search import effects_in
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, listed
from glyphsmith.fit.choose import FittedFace, FittedStyle
from glyphsmith.fit.library import content_faces
from glyphsmith.fit.match import Adjustments
from glyphsmith.fit.own_face import own_faces
from glyphsmith.gan.inference import Enlarger, ParallelMap, inference_device, on_all_cores
from glyphsmith.gan.stylist import Stylist
from glyphsmith.lettering import kerning
from glyphsmith.lettering.repertoire import Repertoire
from glyphsmith.lettering.spacing import GAUGE_LETTERS
from glyphsmith.lettering.typeface import DOTTED_CIRCLE, Typeface
from glyphsmith.opentype.builder import Builder, check_room
from glyphsmith.opentype.licence import reserved_names
from glyphsmith.opentype.source import SourceFont
from glyphsmith.outline.tracers import tracer_named
from glyphsmith.progress import Progress, silent
from glyphsmith.request import Request
from glyphsmith.samples.decoding import ImageFile
from glyphsmith.samples.folder import Listing, glyph_images, lone_font
from glyphsmith.workers import workers_for
from glyphsmith.workflows import account
from glyphsmith.workflows.destination import Destination, Outputs
from glyphsmith.workflows.finish import written
from glyphsmith.workflows.generate import Maker, learned_restyling, made_glyphs
from glyphsmith.workflows.geometry import Geometry
from glyphsmith.workflows.given import Given
from glyphsmith.workflows.plan import is_regional, planned, wanted_keys
from glyphsmith.workflows.result import FontResult

_RANGES = {"weight": (0.3, 3), "slant": (-30, 30), "width": (0.5, 1.5), "strength": (0, 3)}
_MOST_HASHED_BYTES = 300_000_000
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
    device: str = "auto",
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
    wanted = [key for key in wanted_keys(request, ()) if not (source and key in source)]
    check_room(len(wanted), source)
    stylist = Stylist(None if model is None else Path(model))
    trace, where = tracer_named(tracer), inference_device(device, len(wanted))
    own_content = [found for path in listed(content_fonts) for found in own_faces(path)]

    with workers_for(len(wanted), Geometry.__module__) as run, on_all_cores() as parallel_map:
        progress("Reading the samples", 0, 1)
        if isinstance(found_in, SourceFont):
            given = Given.in_font(found_in)
        else:
            given = _drawn(found_in, destination.overlay, tracer, parallel_map, progress)
            check_room(len(wanted := wanted_keys(request, given.origins)), None)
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
        plan = planned(sorted(repertoire.to_generate(wanted)), fitted, request)
        notices = sorted({notice for found in plan for notice in found.face.notices})
        destination = destination.avoiding(_reserved(notices, source))

        def maker(found: FittedFace) -> Maker:
            # A pixel grid would swallow whatever the generator did.
            idle = strength == 0 or effects.gridded
            learned = None if idle else learned_restyling(fitted, found, stylist, seed, strength)
            geometry = Geometry(found, replace(effects, plain_samples={}), trace)
            return Maker.on(where, geometry, learned, run)

        progress("Learning the style", 0, 1)
        makers = dict(zip(plan, parallel_map(maker, plan), strict=True))
        made = made_glyphs(plan, makers, progress)

    progress("Writing the font", 0, 1)
    generated = {
        key: given.glyph(key[0], found.outline, found.square, spacing)
        for key, found in made.items()
        if found.outline
    }
    regional = [key for key in generated if key[0] in request.characters and is_regional(key)]
    glyphs = repertoire.built([*wanted, *regional], generated)
    if source:
        beside = [*request.characters, *ASCII, *kerning.PUNCTUATION, *"ıȷ", DOTTED_CIRCLE]
        typeface = Typeface.of(glyphs, spacing, source.only(beside), source.kerning)
    else:
        typeface = Typeface.of(glyphs, spacing)
    missing = "".join(key for key in wanted if len(key) == 1 and key not in glyphs)
    options = {"weight": weight, "slant": slant, "width": width, "strength": strength, "seed": seed}
    chosen = {"model": model and Path(model).name, "tracer": tracer}
    return written(
        Builder(typeface, destination.names, request.languages, notices, source),
        destination,
        request.text,
        given.shown(),
        account.findings(given, plan, effects, made, missing),
        account.settings(fitted, plan, effects, makers, options | chosen),
    )


def _drawn(
    listing: Listing, overlay: Path, tracer: str, parallel_map: ParallelMap, progress: Progress
) -> Given:
    def read() -> Given:
        from glyphsmith.workflows.drawings import given_in  # slow to load

        return given_in(listing, overlay, Enlarger(), tracer_named(tracer), parallel_map, progress)

    files = [*listing.named.values(), *listing.unnamed]
    if sum(file.size_bytes for file in files) > _MOST_HASHED_BYTES:
        return read()
    try:
        digests = [(str(file.path), _digest(file)) for file in files]
    except Exception:  # reading them names the cause
        return read()
    return remembered((digests, list(listing.named), listing.notes, tracer), read)


def _digest(file: ImageFile) -> str:
    with file.open() as stream:
        return hashlib.sha256(stream.read(file.size_bytes)).hexdigest()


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


def _reserved(notices: Iterable[str], source: SourceFont | None) -> set[str]:
    """The name of any content face, and each word of the names of fonts that this derives from."""
    derived = reserved_names(notices) | (source.reserved_names if source else set())
    packaged = reserved_names(notice for face in content_faces() for notice in face.notices)
    return _TRADEMARKS | packaged | {word for name in derived for word in name.split()}
