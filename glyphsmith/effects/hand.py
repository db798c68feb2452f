"""What an unsteady tool leaves: rough edges, and strokes that wander off their course."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from glyphsmith.effects.canvas import PIXEL_UNITS, Canvas, Samples
from glyphsmith.fit import guard, measure
from glyphsmith.frame import FINE_PX
from glyphsmith.outline.corners import STEP_UNITS, evenly_spaced
from glyphsmith.shape import Shape

_LEAST_RIPPLE_UNITS = 0.3
"""Clean faces measure up to about 0.1."""
_LEAST_WANDER, _MOST_WANDER = np.radians([1.3, 4.0])
_MOST_SQUARENESS = 0.33
_STRAIGHT_STEMMED = "BDEFHILPRTbdhiklmnpqruБВГЕНПРТЦШЩЬнптцшщ"
_WAVES, _WAVELENGTH_UNITS = 6, (550, 1300)


@dataclass(frozen=True)
class Rough:
    depth_units: float
    """The root mean square of the edge's displacement."""
    grain_units: float
    name = "rough"

    def removed(self, sample: Shape) -> Shape:
        canvas = Canvas.around(sample)
        solid = sample.without_specks(1500) or sample
        stroke = measure.middle(measure.strokes(solid).typical_units, 60)
        sigma_units = min(1.3 * self.grain_units, 0.25 * stroke)
        smooth = cv2.GaussianBlur(canvas.field(solid, 25), (0, 0), sigma_units / PIXEL_UNITS)
        return canvas.shape(smooth, -0.5).without_specks(1500)

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        white = np.random.default_rng(ord(char)).standard_normal((FINE_PX, FINE_PX), np.float32)
        noise = cv2.GaussianBlur(white, (0, 0), self.grain_units / PIXEL_UNITS)
        canvas = Canvas.around(shape, 20)
        field = canvas.field(shape, 45)
        bites = np.clip(
            noise * (self.depth_units / noise.std()), *np.multiply(0.8, guard.bounds(field))
        )
        return canvas.shape(field + bites).without_specks(250)


def roughness_in(samples: Samples) -> Rough | None:
    wanted = _ripples(samples.values())
    if not wanted[0] > _LEAST_RIPPLE_UNITS:
        return None
    smooth = {char: Rough(0, 20).removed(samples[char]) for char in list(samples)[:4]}

    def misfit(effect: Rough) -> float:
        made = (effect.applied(char, shape, False) for char, shape in smooth.items() if shape)
        return float(np.abs(np.log(_ripples(made) / wanted)).sum())

    return min(
        (Rough(*amounts) for amounts in product((2, 3, 4.5, 7, 11), (7, 12, 20))), key=misfit
    )


def _ripples(shapes: Iterable[Shape]) -> np.ndarray:
    """How far the edge typically strays from a smooth course, at a fine and at a coarse scale.

    Corners and serifs stray too, but they are the lesser part of a clean outline.
    """
    rings = [evenly_spaced(ring) for shape in shapes for ring in shape.rings()]
    found = []
    for sigma_units in (16, 32):
        sizes = []
        for ring in (ring for ring in rings if len(ring) * STEP_UNITS > 500):
            smooth = _smoothed(ring, sigma_units)
            normal = -1j * (np.roll(smooth, -1) - np.roll(smooth, 1))
            ripple = ((ring - smooth) * normal.conj()).real / np.abs(normal).clip(1e-6)
            ripple -= _smoothed(ripple, sigma_units).real  # a steady curve is no ripple
            sizes += np.sqrt(_smoothed(ripple**2, 1.25 * sigma_units).real.clip(0)).tolist()
        found.append(measure.middle(sizes, 0.0) + 1e-3)
    return np.array(found)


def _smoothed(ring: np.ndarray, sigma_units: float) -> np.ndarray:
    frequencies = np.fft.fftfreq(len(ring), STEP_UNITS)
    return np.fft.ifft(np.fft.fft(ring) * np.exp(-2 * (np.pi * sigma_units * frequencies) ** 2))


@dataclass(frozen=True)
class Wander:
    angle: float
    """How far a stroke typically turns from its course, in radians."""
    name = "wander"

    def removed(self, sample: Shape) -> Shape:
        return sample

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        rng = np.random.default_rng([ord(char), 1])
        ways = np.exp(2j * np.pi * rng.random(_WAVES))
        numbers = 2 * np.pi / rng.uniform(*_WAVELENGTH_UNITS, _WAVES)
        dense = shape.subdivided(12)
        along = dense.points @ np.stack([ways.real, ways.imag]) * numbers
        # Waves that move points across their own direction bend strokes and keep their widths.
        sizes = np.sin(along + 2 * np.pi * rng.random(_WAVES)) / numbers
        moves = sizes @ np.column_stack([-ways.imag, ways.real]) * (self.angle * 2.3 / _WAVES**0.5)
        return dense.with_points(dense.points + moves - moves.mean(axis=0))


def wander_in(samples: Samples) -> Wander | None:
    stemmed = {char: shape for char, shape in samples.items() if char in _STRAIGHT_STEMMED}
    if len(stemmed) < 3:
        return None
    slope, leans = measure.slope(stemmed), []
    upright = [shape.slanted(-slope) for shape in stemmed.values()]
    for edges in ((shape.simplified(6) or shape).edges for shape in upright):
        x, y = edges[np.abs(edges[:, 0]) < 0.25 * np.abs(edges[:, 1])].T
        if len(y) and min(y.max(), -y.min()) > 140:
            sides = [y.argmax(), y.argmin()]  # those of a tapering stem cancel
            leans.append(np.arctan(x[sides] / y[sides]).mean())
    if len(leans) < 3 or np.median(list(map(measure.squareness, upright))) > _MOST_SQUARENESS:
        return None
    spread = 1.48 * np.median(np.abs(leans - np.median(leans)))
    return Wander(float(min(spread, _MOST_WANDER))) if spread > _LEAST_WANDER else None
