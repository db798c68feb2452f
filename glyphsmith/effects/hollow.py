"""Outline, inline and outlined shadow styles: a line is drawn around a white letter, the core."""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from glyphsmith.effects import canvas as shared
from glyphsmith.effects.canvas import PIXEL_UNITS, Canvas, Samples, Topology, only, regions
from glyphsmith.fit import measure
from glyphsmith.fit.operators import Pen, redrawn
from glyphsmith.fit.terminals import lengthened
from glyphsmith.shape import Shape

_LEAST_LIKENESS = 0.55
_THINNEST_LINE_UNITS, _THINNEST_CORE_UNITS = 12.0, 24.0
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
            paper = np.minimum(paper, canvas.closed(sample, 0.65 * self.gap_units))
            labels, parts = regions(paper > 0)
            # Closing also leaves slivers along the edges.
            kept = [n for n in parts if paper[labels == n].max() > 0.25 * self.gap_units]
        else:
            labels, parts = regions(paper > 0)
            inside = (labels != labels[0, 0]).astype(np.uint8)
            depth = cv2.distanceTransform(inside, cv2.DIST_L2, 5)
            depths = {n: depth[labels == n].min() for n in parts if n != labels[0, 0]}
            # The core is one line away from the outside. A counter is two lines and a core away.
            kept = [n for n in depths if depths[n] < 1.6 * min(depths.values()) + 1]
        return canvas.traced(only(paper, np.isin(labels, kept))).without_specks(200)

    def trimmed(self, core: Shape) -> Shape:
        """An open core runs to the end of its lines, which `around` draws beyond it."""
        if not (self.open_ends and core):
            return core
        return lengthened(core, 1.3 * self.gap_units, -self.line_units).united()

    def removed(self, sample: Shape) -> Shape:
        margins = shared.margins_of(self.shadow, self.line_units)
        return self.trimmed(self.core(sample)).placed(shared.inset(margins, False).inverse())

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        effect = self
        if square:
            own = measure.strokes(shape)
            core, gap = measure.middle(own.typical_units, 60), measure.middle(own.gap_units, 200)
            # Open lines read as strokes of their own, so paper must stay between them.
            fill, least = (0.76, 0.45) if self.open_ends else (0.85, 0.58)
            share = float(np.clip(fill * (core + gap) / (core + 2 * self.line_units), least, 1))
            # Thin lines may merge between two strokes. Heavy ones take room from the core.
            heavy = 1.9 if self.open_ends else np.clip(2 * self.line_units / core - 0.6, 0, 1)
            line = self.line_units * share ** (0.35 if self.open_ends else 1)
            effect = replace(self, line_units=line, shadow=0.7 * self.shadow)
            thinning = (1 - share**heavy) / 2
            thin = np.nan_to_num(np.fmin(own.thin_units, core), nan=core)
            grow = -np.minimum(thinning * thin, (thin - _THINNEST_CORE_UNITS).clip(0) / 2)
            shape = redrawn(shape, Pen(*grow)) or shape
        margins = shared.margins_of(effect.shadow, effect.line_units)
        return effect.around(shape.placed(shared.inset(margins, square)))

    def around(self, core: Shape) -> Shape:
        line = max(self.line_units, _THINNEST_LINE_UNITS)
        outer = core.grown(line + _SLIVER_UNITS, self.round_corners)
        if self.shadow:
            outer = shared.swept(outer, self.shadow)
        # Drawn too wide and thinned again, lines that nearly meet leave no sliver between them.
        outer = outer.without_specks(150).grown(-_SLIVER_UNITS)
        if self.open_ends:
            stroke = np.fmax.reduce([*measure.strokes(core).typical_units, self.gap_units / 2])
            core = lengthened(core, 1.3 * stroke, line + 3).united()
        return outer.without(core).without_specks(300)


def found_in(samples: Samples) -> Hollow | None:
    measured = [measure.strokes(shape) for shape in samples.values()]
    gap = max(measure.middle((s.gap_units[axis] for s in measured), 0.0) for axis in (0, 1))
    lines = {
        measure.middle(np.concatenate([strokes.typical_units for strokes in measured]), 0.0),
        measure.middle(np.concatenate([strokes.thin_units for strokes in measured]), 0.0),
    }
    best, best_score = None, _LEAST_LIKENESS
    for plain in [Hollow(0.0), Hollow(gap)][: 1 + (0 < gap < 130)]:
        cores = {char: plain.core(shape) for char, shape in samples.items()}
        if not _are_letters(cores, samples, enclosed=not plain.gap_units):
            continue
        offset = shared.offset_between(samples, cores)
        shadows = [0j, offset][: 1 + (abs(offset) > 14)]
        choices = [False, True]
        for line, shadow, *flags in product(
            sorted(lines), shadows, choices[: 1 + bool(plain.gap_units)], choices
        ):
            effect = Hollow(plain.gap_units, line, shadow, *flags)
            remade = {
                char: core and effect.around(effect.trimmed(core) or core)
                for char, core in cores.items()
            }
            if (score := shared.likeness(samples, remade)) > best_score + 0.005:
                best, best_score = effect, score
    return best


def _are_letters(cores: Samples, samples: Samples, enclosed: bool) -> bool:
    """A solid face has counters and slits too, but not in every letter, and they form no rings."""
    usual = shared.usual_topologies(samples)
    spanning = [
        bool(core) and core.box.height > 0.62 * samples[char].box.height
        for char, core in cores.items()
    ]
    ringed = [Topology.of(cores[char]).holes > 0 for char in usual if usual[char].holes]
    telling = enclosed and sum(not topology.holes for topology in usual.values()) > 1
    return bool(np.mean(spanning) > 0.8 and (telling or np.mean(ringed or [False]) >= 0.5))
