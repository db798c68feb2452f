"""Stencil styles: upright bridges part strokes from their stems and open every counter."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphsmith.effects import canvas as shared
from glyphsmith.effects.canvas import Canvas, Samples, Topology, regions
from glyphsmith.fit import measure
from glyphsmith.plane import ring_turns
from glyphsmith.shape import Shape

_BRIDGES_UNITS = (12, 18, 26, 36, 48, 62, 80, 100)


@dataclass(frozen=True)
class Stencil:
    bridge_units: float
    name = "stencil"

    def removed(self, sample: Shape) -> Shape:
        canvas = Canvas.around(sample, self.bridge_units)
        ink, closed = canvas.field(sample), canvas.closed(sample, 0.75 * self.bridge_units)
        pieces = regions(ink > 0)[0]
        labels, parts = regions((closed > 0) & (ink < 0))
        bridges = np.zeros(ink.shape, bool)
        for part in parts:
            around = cv2.dilate((labels == part).astype(np.uint8), np.ones((5, 5))) > 0
            if np.count_nonzero(np.unique(pieces[around])) > 1:
                bridges |= around
        return canvas.shape(np.where(bridges, np.maximum(closed, ink), ink)).without_specks(400)

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        stroke = float(np.nan_to_num(measure.strokes(shape).typical_units, nan=60).max())
        bridge = max(14.0, min(self.bridge_units, 0.45 * stroke) if square else self.bridge_units)
        canvas = Canvas.around(shape)
        field = canvas.field(shape)
        for find in (_joints, _counter_ends):
            cuts = [
                cut
                for start, way in find(shape, bridge)
                if (cut := _cut(canvas, field, start, way, bridge, 1.9 * stroke)) is not None
            ]
            field = np.minimum(field, -canvas.field(Shape.of_rings(cuts)))
            shape = canvas.shape(field)
        return shape.without_specks(300)


def _joints(shape: Shape, bridge: float) -> list[tuple[complex, complex]]:
    """Where a stroke leaves the right side of a stem, and the way along that side."""
    found = []
    for ring in shape.simplified(3).rings():
        edges = np.roll(ring, -1) - ring
        for at in np.flatnonzero(ring_turns(ring) < -0.5):
            for side, sign in ((edges[at - 1], 1), (edges[at], -1)):
                if side.imag > 40 and abs(side.real) < 0.3 * side.imag:
                    found.append((ring[at] + bridge / 2 - 1, sign * side / abs(side)))
    return found


def _counter_ends(shape: Shape, bridge: float) -> list[tuple[complex, complex]]:
    """The top and the bottom of each counter that is still closed."""
    found, dense = [], shape.subdivided(8)
    for ring, area in zip(dense.rings(), dense.areas, strict=True):
        middle = (ring.real.min() + ring.real.max()) / 2
        if area < -1000 and len(ends := ring.imag[np.abs(ring.real - middle) < 8]):
            found += [(complex(middle, ends.max()), 1j), (complex(middle, ends.min()), -1j)]
    return found


def _cut(
    canvas: Canvas, field: np.ndarray, start: complex, way: complex, bridge: float, longest: float
) -> np.ndarray | None:
    """A slit across the stroke that begins at `start`. None if it would run along one instead."""
    steps = np.arange(-30, longest + 30, 3.0)
    sides = np.array([-1j, 1j]) * way * bridge / 2
    inked = canvas.sampled(field, start + steps[:, None] * way + np.array([0, *(0.7 * sides)])) > 0
    paper = steps[~inked.any(axis=1)]
    before, after = paper[paper < 10], paper[paper >= 10]
    if not len(after):
        return None
    near, far = start + way * (before.max(initial=-30) - 3), start + way * (after[0] + 3)
    return np.array([near + sides[0], far + sides[0], far + sides[1], near + sides[1]])


def found_in(samples: Samples) -> Stencil | None:
    usual = shared.usual_topologies(samples)
    ringed = {char: samples[char] for char in usual if usual[char].holes}
    found = [(Topology.of(shape), usual[char]) for char, shape in ringed.items()]
    if len(found) < 2 or np.mean([a.pieces > b.pieces and not a.holes for a, b in found]) < 0.7:
        return None
    for bridge in _BRIDGES_UNITS:
        mended = {c: Topology.of(Stencil(bridge).removed(shape)) for c, shape in ringed.items()}
        if np.mean([t.holes > 0 and t.pieces <= usual[c].pieces for c, t in mended.items()]) > 0.7:
            return Stencil(1.15 * bridge)
    return None
