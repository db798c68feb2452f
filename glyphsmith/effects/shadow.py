"""Solid letters with a shadow that a white gap parts from them."""

from dataclasses import dataclass, replace

import numpy as np

from glyphsmith.effects import canvas as shared
from glyphsmith.effects.canvas import Canvas, Samples, only, regions
from glyphsmith.fit import measure
from glyphsmith.shape import Shape

_LEAST_LIKENESS = 0.55


@dataclass(frozen=True)
class Shadow:
    offset: complex
    gap_units: float
    name = "shadow"

    def removed(self, sample: Shape) -> Shape:
        placement = shared.inset(shared.margins_of(self.offset), False)
        return _split(sample)[0].placed(placement.inverse())

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        effect = self
        if square:
            room = measure.middle(measure.strokes(shape).gap_units, 200)
            share = float(np.clip(room / abs(self.offset), 0.65, 0.85))
            effect = replace(self, offset=share * self.offset, gap_units=share * self.gap_units)
        body = shape.placed(shared.inset(shared.margins_of(effect.offset), square))
        return Shape.of(body.polygons() + effect.cast_by(body).polygons())

    def cast_by(self, body: Shape) -> Shape:
        shadow = shared.swept(body, self.offset).without(body.grown(max(self.gap_units, 8)))
        # Opening takes off the hair-thin tails where a stroke runs along the light.
        return shadow.grown(-3).grown(3).without_specks(450)


def _split(sample: Shape) -> tuple[Shape, Shape]:
    """The thick pieces, and the thin ones."""
    canvas = Canvas.around(sample)
    field = canvas.field(sample, 120)
    labels, parts = regions(field > 0)
    thick = np.isin(labels, [n for n in parts if field[labels == n].max() > 0.65 * field.max()])
    return canvas.traced(only(field, thick)), canvas.traced(only(field, ~thick))


def found_in(samples: Samples) -> Shadow | None:
    usual = shared.usual_topologies(samples)
    extra = [shared.Topology.of(samples[char]).pieces > usual[char].pieces for char in usual]
    if np.mean(extra or [False]) < 0.7:
        return None
    parts = {char: _split(sample) for char, sample in samples.items()}
    shadows = {char: thin for char, (_, thin) in parts.items() if thin}
    offset = shared.offset_between(samples, {char: body for char, (body, _) in parts.items()})
    if len(shadows) < 0.7 * len(samples) or abs(offset) < 14:
        return None
    reach = max(abs(offset.real), abs(offset.imag))
    scores = {
        effect: shared.likeness(shadows, {c: effect.cast_by(parts[c][0]) for c in shadows})
        for effect in (Shadow(offset, share * reach) for share in (0.2, 0.3, 0.4, 0.5, 0.6, 0.7))
    }
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > _LEAST_LIKENESS else None
