"""A folder of glyph bitmaps to a font of just those glyphs."""

from dataclasses import replace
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
from glyphsmith.progress import Progress, silent
from glyphsmith.samples.drawing import fine_edge
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.ink import InkReader
from glyphsmith.workflows.destination import Destination, Outputs
from glyphsmith.workflows.finish import FontResult, tracer_named, written
from glyphsmith.workflows.given import Given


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
    paths, ignored = glyph_images(Path(images))
    destination = Destination.checked(Path(images), output, name, style_name)
    read_ink, enlarger, trace = InkReader(paths), Enlarger(), tracer_named(tracer)

    def traced(path: Path) -> Outline:
        ink = read_ink(path)
        if ink.max() < 0.5:
            return Outline()
        scale = UNITS_PER_EM / len(ink)
        placement = Placement(
            scale, (UNITS_PER_EM - ink.shape[1] * scale) / 2, IDEOGRAPH_TOP_UNITS - UNITS_PER_EM
        )
        return trace(*fine_edge(ink, placement, enlarger.plain))

    outlines = {}
    with on_all_cores() as parallel_map:
        for done, (char, outline) in enumerate(
            zip(paths, parallel_map(traced, paths.values()), strict=True), 1
        ):
            progress("Tracing glyphs", done, len(paths))
            if outline:
                outlines[char] = outline
    if not outlines:
        raise GlyphsmithError(f"Every image in {images} is blank. Add images that show a glyph.")

    letters = {char: outline.flattened() for char, outline in outlines.items() if not is_wide(char)}
    spacing = Spacing.of(letters, slope(letters) if letters else 0.0)
    glyphs = dict(Given(outlines).own_glyphs(spacing))
    blanks = " \u00a0" + "\u3000" * (len(letters) < len(outlines))
    glyphs |= Repertoire(glyphs, spacing).built(blanks, {})
    builder = Builder(Typeface.of(glyphs, spacing), destination.names)
    return replace(
        written(builder, destination, "".join(outlines), ""),
        drawn="".join(outlines),
        ignored=tuple(ignored),
        missing="".join(char for char in paths if char not in outlines),
    )
