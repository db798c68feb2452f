"""The user's images to traced glyphs on one baseline and scale."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from glyphsmith.fit.library import plain_shape
from glyphsmith.gan.inference import Enlarger, ParallelMap
from glyphsmith.glyph import Outline
from glyphsmith.outline.tracers import Tracer
from glyphsmith.progress import Progress
from glyphsmith.samples.folder import Listing
from glyphsmith.samples.placement import Drawing, placements, usual_box
from glyphsmith.samples.reading import Sample, blank, read_samples, vast
from glyphsmith.workflows.given import Given, Reference

_WEIGHT_LEEWAY = 0.4


def given_in(
    listing: Listing,
    overlay: Path,
    enlarger: Enlarger,
    trace: Tracer,
    parallel_map: ParallelMap,
    progress: Progress,
) -> Given:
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


def _akin(guessed: Mapping[str, Outline], drawn: Mapping[str, Outline]) -> dict[str, Outline]:
    """Without those of another weight than the rest: a logo, say, or a letter guessed wrongly."""

    def weights(outlines: Mapping[str, Outline]) -> dict[str, float]:
        shapes = {char: outline.flattened() for char, outline in outlines.items() if outline}
        return {char: np.log(s.areas.sum() / s.lengths.sum()) for char, s in shapes.items()}

    if not (own := weights(guessed)):
        return {}
    usual = np.percentile(list((weights(drawn) or own).values()), 50, method="lower")
    return {char: guessed[char] for char in own if abs(own[char] - usual) < _WEIGHT_LEEWAY}
