"""Sample glyphs to a font in their style."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from glyphsmith.charsets import is_blank, is_wide
from glyphsmith.effects.search import effects_in
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, listed
from glyphsmith.fit.choose import FittedFace, FittedStyle
from glyphsmith.fit.library import plain_shape
from glyphsmith.fit.match import Adjustments
from glyphsmith.fit.own_face import own_faces
from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.gan.inference import Enlarger, ParallelMap, on_all_cores
from glyphsmith.gan.stylist import Stylist
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.opentype.builder import FontInfo
from glyphsmith.opentype.spacing import GAUGE_LETTERS, Spacing, centred
from glyphsmith.progress import Progress, silent
from glyphsmith.request import Request
from glyphsmith.samples.drawing import fine_edge, rough_edge
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.ink import InkReader
from glyphsmith.samples.placement import Drawing, placements, usual_box
from glyphsmith.twins import drawing_for
from glyphsmith.workflows.finish import Destination, FontResult, Tracer, blank_glyphs, tracer_named
from glyphsmith.workflows.generate import BATCH, Made, Maker, learned_restyling

_RANGES = {"weight": (0.3, 3), "slant": (-30, 30), "width": (0.5, 1.5), "strength": (0, 3)}


def make_font(
    style: StrPath,
    langs: str | Iterable[str] | None = None,
    output: StrPath | None = None,
    *,
    name: str | None = None,
    text: str | None = None,
    text_file: StrPath | None = None,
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
    """Write a font in the style of the glyph images in the folder `style`, and a specimen of it.

    The font holds the drawings, and either ASCII with the characters of `langs` or just those of
    `text` and `text_file`. `model` is a run folder or model file to use as the generator.
    `content_fonts` give the skeletons of the characters that they have. `weight`, `width` and
    `strength` multiply the automatic result, and `slant` adds degrees to it.
    """
    _check_ranges(weight=weight, slant=slant, width=width, strength=strength)
    request = Request.of(langs, text, text_file)
    images, ignored = glyph_images(Path(style))
    destination = Destination.checked(Path(style), output, name)
    stylist, enlarger = Stylist(None if model is None else Path(model)), Enlarger()
    trace = tracer_named(tracer)
    own_content = [face for path in listed(content_fonts) for face in own_faces(path)]

    with on_all_cores() as parallel_map:
        progress("Reading the samples", 0, 1)
        drawn = _traced_samples(images, enlarger, trace, parallel_map)
        samples = {char: outline.flattened() for char, outline in drawn.items()}
        progress("Fitting the style", 0, 1)
        effects = effects_in(samples)
        fitted = FittedStyle(
            effects.plain_samples,
            own_content,
            Adjustments(weight, slant, width),
            effects.mechanical,
        )
        source_of = {
            c: drawing_for(c, drawn)
            for c in sorted(request.characters | set(drawn))
            if not is_blank(c)
        }
        plan = fitted.faces_for(sorted(set(source_of.values()) - set(drawn)))

        def maker(face: FittedFace) -> Maker:
            # A pixel grid would swallow whatever the generator did.
            idle = strength == 0 or effects.gridded
            learned = None if idle else learned_restyling(fitted, face, stylist, seed, strength)
            return Maker(face, learned, effects, enlarger, trace)

        progress("Learning the style", 0, 1)
        makers = dict(zip(plan, parallel_map(maker, plan), strict=True))
        made = _made(plan, makers, request, parallel_map, progress)

    gauges = {
        char: face.content(char).in_font()
        for face, chars in fitted.faces_for(GAUGE_LETTERS).items()
        for char in chars
    }
    spacing = Spacing.of({**gauges, **effects.plain_samples}, fitted.profile.slope)
    own = {char: Made(outline, is_wide(char), False) for char, outline in drawn.items()} | made
    glyphs = {
        char: _spaced(char, own[source], spacing)
        for char, source in source_of.items()
        if source in own and own[source].outline
    } | blank_glyphs(filter(is_blank, request.characters), spacing)
    notices = sorted({notice for face in plan for notice in face.face.notices})
    info = FontInfo(replace(destination.names, notices=notices), spacing, request.languages)
    progress("Writing the font", 1, 1)
    destination.write(glyphs, info, request.text, drawn)
    return FontResult(
        destination.font,
        destination.specimen,
        characters="".join(sorted(glyphs)),
        drawn="".join(drawn),
        ignored=tuple(ignored),
        missing="".join(char for char in source_of if char not in glyphs),
        guarded="".join(sorted(char for char, glyph in made.items() if glyph.guarded)),
        content_faces=tuple(face.face.name for face in plan),
        effects=tuple(effect.name for effect in effects.chain),
    )


def _check_ranges(**amounts: float) -> None:
    for name, amount in amounts.items():
        low, high = _RANGES[name]
        if not low <= amount <= high:
            raise GlyphsmithError(f"--{name} is {amount:g}. Give a number from {low} to {high}.")


def _traced_samples(
    images: Mapping[str, Path], enlarger: Enlarger, trace: Tracer, parallel_map: ParallelMap
) -> dict[str, Outline]:
    read_ink = InkReader(images)

    def measured(char: str) -> Drawing:
        ink = read_ink(images[char])
        if not (edge := rough_edge(ink)):
            raise _blank(images[char])
        return Drawing(char, edge, len(ink), usual_box(char, plain_shape(char)))

    def traced(char: str) -> Outline:
        # Each image is read again, so that a large folder is never all in memory.
        if not (outline := trace(*fine_edge(read_ink(images[char]), placed[char], enlarger.plain))):
            raise _blank(images[char])
        return outline

    placed = placements(list(parallel_map(measured, images)))
    return dict(zip(images, parallel_map(traced, images), strict=True))


def _blank(image: Path) -> GlyphsmithError:
    return GlyphsmithError(
        f"{image} shows no glyph. Draw it with more contrast, or remove the file."
    )


def _made(
    plan: Mapping[FittedFace, list[str]],
    makers: Mapping[FittedFace, Maker],
    request: Request,
    parallel_map: ParallelMap,
    progress: Progress,
) -> dict[str, Made]:
    jobs = [
        partial(makers[face].make, chars[start : start + BATCH], request.han_forms)
        for face, chars in plan.items()
        for start in range(0, len(chars), BATCH)
    ]
    made: dict[str, Made] = {}
    for done, batch in enumerate(parallel_map(lambda job: job(), jobs), 1):
        made |= batch
        progress("Making glyphs", done, len(jobs))
    return made


def _spaced(char: str, made: Made, spacing: Spacing) -> Glyph:
    if made.square:
        return Glyph(made.outline, UNITS_PER_EM)
    return centred(made.outline) if is_wide(char) else spacing.spaced(char, made.outline)
