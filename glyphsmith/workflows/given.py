"""The start of make-font: the user's images or font, as samples and as glyphs to keep."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import is_box_drawing, is_mark, is_wide
from glyphsmith.fit.library import plain_shape
from glyphsmith.fit.match import Adjustments
from glyphsmith.fit.profile import cap_scale
from glyphsmith.frame import IDEOGRAPH_MIDDLE_UNITS, UNITS_PER_EM
from glyphsmith.gan.inference import Enlarger, ParallelMap
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.anchors import as_mark
from glyphsmith.lettering.repertoire import capitals_scale
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.opentype.source import SourceFont
from glyphsmith.outline.tracers import Tracer
from glyphsmith.progress import Progress
from glyphsmith.proof.page import Shown
from glyphsmith.samples.folder import Listing
from glyphsmith.samples.placement import Drawing, placements, usual_box
from glyphsmith.samples.reading import Sample, blank, read_samples, vast
from glyphsmith.shape import Shape

_SMALLEST_SQUARE_SCALE = 0.85
_WEIGHT_LEEWAY = 0.4


class Reference(NamedTuple):
    """A glyph from an image whose name says no character. It shows the style, and is not kept."""

    path: Path
    char: str
    """What it seems to be."""
    outline: Outline


@dataclass(frozen=True)
class Given:
    """Glyphs are made with capitals of one height, and then brought to the user's font's size."""

    outlines: Mapping[str, Outline]
    """The samples, at the size of the font."""
    source: SourceFont | None = None
    letter_scale: float = 1.0
    square_scale: float = 1.0
    origins: Mapping[str, Path] = field(default_factory=dict)
    """The image or sheet that each drawing came from."""
    references: tuple[Reference, ...] = ()
    unnamed: tuple[Path, ...] = ()
    """Images whose names say no character, and which are therefore not in the font."""
    unused: tuple[Path, ...] = ()
    """Those of them that gave no reference either."""
    notes: tuple[str, ...] = ()
    """Whatever else the user must be told, in whole sentences."""

    @staticmethod
    def in_font(source: SourceFont) -> "Given":
        outlines = {c: glyph.outline for c, glyph in (source.letters | source.ideographs).items()}
        letters = 1 / cap_scale({char: outlines[char].flattened() for char in source.letters})
        # Ideographs would dwarf small capitals, and must fit two cells of a monospaced font.
        squares = min(max(letters + 0.06, _SMALLEST_SQUARE_SCALE), 1.0)
        squares = min(squares, 2 * (source.cell_units or math.inf) / UNITS_PER_EM)
        return Given(outlines, source, letters, 1.0 if source.ideographs else squares)

    @staticmethod
    def in_images(
        listing: Listing,
        overlay: Path,
        enlarger: Enlarger,
        trace: Tracer,
        parallel_map: ParallelMap,
        progress: Progress,
    ) -> "Given":
        """`overlay` is where a picture goes of a sheet that cannot be read."""

        def traced(samples: Mapping[str, Sample]) -> dict[str, Outline]:
            def measured(char: str) -> Drawing:
                _, patch, guide = samples[char]
                usual = usual_box(char, plain_shape(char))
                return Drawing(char, patch.rough_edge(), patch.canvas_size[1], usual, guide)

            def outline(char: str) -> Outline:
                path, patch, _ = samples[char]
                if patch.is_vast(placed[char]):
                    raise vast(path)
                return trace(*patch.fine_edge(placed[char], enlarger.plain))

            placed = placements(list(parallel_map(measured, samples)))
            outlines = {}
            for char, done in zip(samples, parallel_map(outline, samples), strict=True):
                outlines[char] = done
                progress("Tracing the samples", len(outlines), len(samples))
            return outlines

        found = read_samples(listing, overlay, parallel_map, progress)
        drawn = traced(found.drawn)
        if empty := [char for char, outline in drawn.items() if not outline]:
            raise blank(found.drawn[empty[0]].path)
        references = tuple(
            Reference(found.references[char].path, char, outline)
            for char, outline in _akin(traced(found.references), drawn).items()
        )
        used = {reference.path for reference in references}
        return Given(
            drawn,
            origins={char: sample.path for char, sample in found.drawn.items()},
            references=references,
            unnamed=tuple(found.unnamed),
            unused=tuple(path for path in found.unnamed if path not in used),
            notes=tuple(found.notes),
        )

    def shown(self) -> list[Shown]:
        """For the proof."""
        return [
            *(
                Shown(char, outline, self.origins[char].name if char in self.origins else "")
                for char, outline in sorted(self.outlines.items())
            ),
            *(Shown(char, outline, path.name, False) for path, char, outline in self.references),
        ]

    def samples(self) -> dict[str, Shape]:
        """At the size that glyphs are made at."""
        outlines = {**self.outlines, **{found.char: found.outline for found in self.references}}
        shapes = {char: outline.flattened() for char, outline in outlines.items()}
        if capitals_scale(self.outlines):
            shapes = {char: shape for char, shape in shapes.items() if not char.islower()}
        if not (source := self.source):
            return shapes
        scale = 1 / self.letter_scale
        sized = {
            char: s.moved(0, -source.square_lift_units) if is_wide(char) else s.scaled(scale, scale)
            for char, s in shapes.items()
        }
        return {char: united for char, shape in sized.items() if (united := shape.united())}

    def adjusted(self, adjustments: Adjustments) -> Adjustments:
        if not (source := self.source):
            return adjustments
        weight = 1.0 if source.ideographs else self.letter_scale / self.square_scale
        widest = 0.94 * (source.cell_units or math.inf) / self.letter_scale
        return adjustments._replace(square_weight=weight, widest_units=widest)

    def spacing(self, letters: Mapping[str, Shape], slope: float) -> Spacing:
        """From letters at the size that glyphs are made at."""
        scale = self.letter_scale
        spacing = Spacing.of({c: shape.scaled(scale, scale) for c, shape in letters.items()}, slope)
        return spacing.like(self.source.letters, self.source.cell_units) if self.source else spacing

    def own_glyphs(self, spacing: Spacing) -> Mapping[str, Glyph]:
        if self.source:
            return self.source
        return {c: self.glyph(c, drawn, is_wide(c), spacing) for c, drawn in self.outlines.items()}

    def glyph(self, char: str, made: Outline, square: bool, spacing: Spacing) -> Glyph:
        """A made outline at the size of the font, in its place."""
        if not square:
            made = made.transformed(self.letter_scale) if self.source else made
            return as_mark(char, made, spacing) if is_mark(char) else spacing.spaced(char, made)
        if self.source:
            centre, across = UNITS_PER_EM / 2, spacing.square_units / UNITS_PER_EM
            scale = np.diag([across, 1]) if is_box_drawing(char) else self.square_scale
            made = made.transformed(scale, (centre, IDEOGRAPH_MIDDLE_UNITS))
            made = made.moved(spacing.square_units / 2 - centre, self.source.square_lift_units)
        return Glyph(made, spacing.square_units)


def _akin(guessed: Mapping[str, Outline], drawn: Mapping[str, Outline]) -> dict[str, Outline]:
    """Without those of another weight than the rest: a logo, say, or a letter guessed wrongly."""

    def weights(outlines: Mapping[str, Outline]) -> dict[str, float]:
        shapes = {char: outline.flattened() for char, outline in outlines.items() if outline}
        return {char: np.log(s.areas.sum() / s.lengths.sum()) for char, s in shapes.items()}

    if not (own := weights(guessed)):
        return {}
    usual = np.percentile(list((weights(drawn) or own).values()), 50, method="lower")
    return {char: guessed[char] for char in own if abs(own[char] - usual) < _WEIGHT_LEEWAY}
