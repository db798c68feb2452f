"""A folder of glyph bitmaps to a font of just those glyphs."""

from pathlib import Path

from glyphsmith.charsets import is_wide
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath
from glyphsmith.fit.measure import slope
from glyphsmith.frame import IDEOGRAPH_TOP_UNITS, UNITS_PER_EM, Placement
from glyphsmith.gan.inference import Enlarger, on_all_cores
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.opentype.builder import FontInfo
from glyphsmith.opentype.spacing import Spacing
from glyphsmith.progress import Progress, silent
from glyphsmith.samples.drawing import fine_edge
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.ink import InkReader
from glyphsmith.workflows.finish import Destination, FontResult, blank_glyphs, tracer_named


def assemble(
    images: StrPath,
    output: StrPath | None = None,
    *,
    name: str | None = None,
    tracer: str = "glyphsmith",
    progress: Progress = silent,
) -> FontResult:
    """Write a font of the glyph images in the folder `images`, and a specimen of it.

    An image is one em high, with the baseline 88% down. Ideographs and other full-width characters
    keep their place in the square; the rest are spaced by their shapes. Blank images are left out.
    """
    paths, ignored = glyph_images(Path(images))
    destination = Destination.checked(Path(images), output, name)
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
    glyphs = {
        char: Glyph(outline, UNITS_PER_EM) if is_wide(char) else spacing.spaced(char, outline)
        for char, outline in outlines.items()
    } | blank_glyphs("\u3000" if len(letters) < len(outlines) else "", spacing)
    drawn = "".join(outlines)
    destination.write(glyphs, FontInfo(destination.names, spacing), drawn, "")
    missing = "".join(char for char in paths if char not in outlines)
    return FontResult(
        destination.font,
        destination.specimen,
        "".join(sorted(glyphs)),
        drawn,
        tuple(ignored),
        missing,
    )
