"""A folder of glyph bitmaps to a font of just those glyphs."""

from pathlib import Path

from glyphsmith.charsets import is_wide
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath
from glyphsmith.fit.measure import slope
from glyphsmith.frame import IDEOGRAPH_TOP_UNITS, UNITS_PER_EM, Placement
from glyphsmith.gan.inference import Enlarger, on_all_cores
from glyphsmith.glyph import Outline
from glyphsmith.lettering.repertoire import Repertoire
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.lettering.typeface import Typeface
from glyphsmith.opentype.builder import Builder
from glyphsmith.outline.tracers import tracer_named
from glyphsmith.progress import Progress, silent
from glyphsmith.samples.drawing import Patch
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.names import NAMING
from glyphsmith.samples.reading import named_patches, vast
from glyphsmith.workflows.destination import Destination, Outputs
from glyphsmith.workflows.finish import written
from glyphsmith.workflows.given import Given
from glyphsmith.workflows.result import Findings, FontResult, note, with_codes


def assemble(
    images: StrPath,
    output: Outputs = None,
    *,
    name: str | None = None,
    style_name: str | None = None,
    tracer: str = "glyphsmith",
    progress: Progress = silent,
) -> FontResult:
    """Write a font of the glyph images in the folder `images`, and a specimen of it.

    An image is one em high, with the baseline 88% down. Ideographs and other full-width characters
    keep their place in the square; the rest are spaced by their shapes. Blank images are left out.
    """
    listing = glyph_images(Path(images))
    if not (paths := listing.named):
        raise GlyphsmithError(
            f"{images} holds no image named for a character "
            f"(found {listing.unnamed[0].path.name}). {NAMING}"
        )
    destination = Destination.checked(Path(images), output, name, style_name)
    enlarger, trace = Enlarger(), tracer_named(tracer)

    def traced(char: str) -> Outline:
        if not (patch := patches[char]):
            return Outline()
        width, height = patch.canvas_size
        scale = UNITS_PER_EM / height
        placement = Placement(
            scale, (UNITS_PER_EM - width * scale) / 2, IDEOGRAPH_TOP_UNITS - UNITS_PER_EM
        )
        if patch.is_vast(placement):
            raise vast(paths[char].path)
        return trace(*patch.fine_edge(placement, enlarger.plain))

    patches: dict[str, Patch | None] = {}
    outlines = {}
    with on_all_cores() as parallel_map:
        for char, patch in zip(paths, named_patches(listing, parallel_map), strict=True):
            patches[char] = patch
            progress("Reading the images", len(patches), len(paths))
        for done, (char, outline) in enumerate(
            zip(paths, parallel_map(traced, patches), strict=True), 1
        ):
            progress("Tracing glyphs", done, len(paths))
            if outline:
                outlines[char] = outline
    if not outlines:
        raise GlyphsmithError(f"Every image in {images} is blank. Add images that show a glyph.")

    letters = {char: outline.flattened() for char, outline in outlines.items() if not is_wide(char)}
    spacing = Spacing.of(letters, slope(letters) if letters else 0.0)
    given = Given(outlines, origins={char: paths[char].path for char in outlines})
    glyphs = dict(given.own_glyphs(spacing))
    blanks = " \u00a0" + "\u3000" * (len(letters) < len(outlines))
    glyphs |= Repertoire(glyphs, spacing).built(blanks, {})
    builder = Builder(Typeface.of(glyphs, spacing), destination.names)
    ignored = tuple(file.path for file in listing.unnamed)
    missing = "".join(char for char in paths if char not in outlines)
    notes = (
        *listing.notes,
        *note("Left out, because their names say no character", (path.name for path in ignored)),
        *note("Left out, because their images are blank", with_codes(missing)),
    )
    findings = Findings(drawn="".join(outlines), ignored=ignored, missing=missing, notes=notes)
    return written(builder, destination, findings.drawn, given.shown(), findings, {})
