"""Outline, inline and outlined shadow styles: a line is drawn around a white letter, the core."""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from glyphsmith.effects import canvas as shared
from glyphsmith.effects.canvas import PIXEL_UNITS, Canvas, Samples, Topology, only, regions
from glyphsmith.fit import measure
from glyphsmith.fit.operators import Pen
from glyphsmith.fit.terminals import lengthened
from glyphsmith.shape import Shape

_LEAST_LIKENESS = 0.55
_THINNEST_LINE_UNITS = 12.0
_SLIVER_UNITS = 5.0


@dataclass(frozen=True)
class Hollow:
    gap_units: float
    """The width of the core if it is found as a narrow gap, or 0 if as an enclosed space."""
    line_units: float = 0.0
    shadow: complex = 0j
    open_ends: bool = False
    round_corners: bool = False

    @property
    def name(self) -> str:
        return "shadowed outline" if self.shadow else "inline" if self.gap_units else "outline"

    def core(self, sample: Shape) -> Shape:
        canvas = Canvas.around(sample, self.gap_units)
        paper = -canvas.field(sample, self.gap_units + 2 * PIXEL_UNITS)
        if self.gap_units:
            paper = np.minimum(paper, canvas.closed(sample, 0.8 * self.gap_units + 3) + 1)
            labels, parts = regions(paper > 0)
            # Closing also puts a fillet into every inward corner, but those are shallow.
            kept = [n for n in parts if paper[labels == n].max() > 0.25 * self.gap_units]
        else:
            labels, parts = regions(paper > 0)
            inside = (labels != labels[0, 0]).astype(np.uint8)
            depth = cv2.distanceTransform(inside, cv2.DIST_L2, 5)
            depths = {n: depth[labels == n].min() for n in parts if n != labels[0, 0]}
            # The core is one line away from the outside. A counter is two lines and a core away.
            kept = [n for n in depths if depths[n] < 1.6 * min(depths.values()) + 1]
        return canvas.shape(only(paper, np.isin(labels, kept))).without_specks(200)

    def removed(self, sample: Shape) -> Shape:
        margins = shared.margins_of(self.shadow, self.line_units)
        return self.core(sample).placed(shared.inset(margins, False).inverse())

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        effect = self
        if square:
            own = measure.strokes(shape)
            # Thin lines may merge between two strokes. Heavy ones must leave paper there.
            room = max(0.3 * measure.middle(own.gap_units, 200), 0.4 * measure.middle(own.typical_units, 60))
            line = min(self.line_units, max(room, _THINNEST_LINE_UNITS))
            effect = replace(self, line_units=line, shadow=0.7 * self.shadow)
        margins = shared.margins_of(effect.shadow, effect.line_units)
        return effect.around(shape.placed(shared.inset(margins, square)))

    def around(self, core: Shape) -> Shape:
        line = max(self.line_units, _THINNEST_LINE_UNITS)
        canvas = Canvas.around(core, line + abs(self.shadow) + _SLIVER_UNITS)
        grow = line + _SLIVER_UNITS
        outer = canvas.drawn(core, Pen(grow, grow, 5.0 * self.round_corners))
        if self.shadow:
            outer = canvas.drawn(shared.swept(outer, self.shadow), Pen())
        # Drawn too wide and thinned again, lines that nearly meet leave no sliver between them.
        outer = canvas.drawn(outer.without_specks(150), Pen(-_SLIVER_UNITS, -_SLIVER_UNITS))
        if self.open_ends:
            stroke = measure.middle(measure.strokes(core).typical_units, self.gap_units)
            core = canvas.drawn(lengthened(core, 1.3 * stroke, line + 3), Pen())
        return canvas.shape(np.minimum(canvas.field(outer), -canvas.field(core))).without_specks(300)


def found_in(samples: Samples) -> Hollow | None:
    measured = [measure.strokes(shape) for shape in samples.values()]
    gap = measure.middle((np.fmin(*strokes.gap_units) for strokes in measured), 0.0)
    lines = {
        measure.middle(np.concatenate([strokes.typical_units for strokes in measured]), 0.0),
        measure.middle(np.concatenate([strokes.thin_units for strokes in measured]), 0.0),
    }
    best, best_score = None, _LEAST_LIKENESS
    for plain in [Hollow(0.0), Hollow(gap)][: 1 + (0 < gap < 130)]:
        cores = {char: plain.core(shape) for char, shape in samples.items()}
        if not _are_letters(cores, samples):
            continue
        offset = shared.offset_between(samples, cores)
        shadows = [0j, offset][: 1 + (abs(offset) > 14)]
        choices = [False, True]
        for line, shadow, *flags in product(sorted(lines), shadows, choices[: 1 + bool(plain.gap_units)], choices):
            effect = Hollow(plain.gap_units, line, shadow, *flags)
            remade = {char: core and effect.around(core) for char, core in cores.items()}
            if (score := shared.likeness(samples, remade.__getitem__)) > best_score + 0.005:
                best, best_score = effect, score
    return best


def _are_letters(cores: Samples, samples: Samples) -> bool:
    """The counters of a solid face are enclosed too, but they do not span the letter."""
    usual = shared.usual_topologies(samples)
    spanning = [
        bool(core) and core.box.height > 0.62 * samples[char].box.height
        for char, core in cores.items()
    ]
    ringed = [Topology.of(cores[char]).holes > 0 for char in usual if usual[char].holes]
    return bool(np.mean(spanning) > 0.8 and np.mean(ringed or [True]) >= 0.5)
