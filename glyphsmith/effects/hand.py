"""What an unsteady tool leaves: rough edges, and strokes that wander off their course."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphsmith.effects.canvas import PIXEL_UNITS, Canvas, Samples
from glyphsmith.fit import measure
from glyphsmith.frame import FINE_PX
from glyphsmith.outline.corners import STEP_UNITS, evenly_spaced
from glyphsmith.shape import Shape

_LEAST_ROUGHNESS_UNITS = 1.0
_LEAST_WANDER, _MOST_WANDER = np.radians([1.1, 4.0])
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
        field = canvas.field(sample.without_specks(900), 30)
        smooth = cv2.GaussianBlur(field, (0, 0), min(self.grain_units, 9) / PIXEL_UNITS)
        return canvas.shape(smooth, -0.5).without_specks(900)

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        own = measure.strokes(shape)
        room = min(measure.middle(own.thin_units, 60), 1.3 * measure.middle(own.gap_units, 200))
        noise = np.random.default_rng(ord(char)).standard_normal((FINE_PX, FINE_PX), np.float32)
        noise = cv2.GaussianBlur(noise, (0, 0), self.grain_units / PIXEL_UNITS)
        # Bounded, so that bites from both sides never meet in a stroke or a gap.
        noise = 0.3 * room * np.tanh(noise * (self.depth_units / noise.std() / (0.3 * room)))
        canvas = Canvas.around(shape, 20)
        return canvas.shape(canvas.field(shape, 0.3 * room + 10) + noise).without_specks(250)


def roughness_in(samples: Samples) -> Rough | None:
    ripples = []
    for ring in (evenly_spaced(p) for shape in samples.values() for p in shape.polygons()):
        if len(ring) * STEP_UNITS > 500:
            smooth = _smoothed(ring, 16)
            normal = -1j * (np.roll(smooth, -1) - np.roll(smooth, 1))
            ripple = ((ring - smooth) * normal.conj()).real / np.abs(normal).clip(1e-6)
            ripple -= _smoothed(ripple, 16).real  # a steady curve is no ripple
            ripples.append(np.stack([ripple, np.sqrt(_smoothed(ripple**2, 20).real.clip(0))]))
    if not ripples:
        return None
    ripple, size = np.hstack(ripples)
    # Corners and serifs ripple too, but only a rough face does so on its quietest stretches.
    if np.quantile(size, 0.25) < _LEAST_ROUGHNESS_UNITS:
        return None
    half_wave = STEP_UNITS / np.mean(np.diff(ripple > 0))
    return Rough(1.7 * float(np.median(size)), float(np.clip(0.42 * half_wave, 6, 20)))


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
    leans = []
    for shape in (samples[char] for char in samples if char in _STRAIGHT_STEMMED):
        edges = shape.simplified(7).edges
        steep = edges[(np.abs(edges[:, 0]) < 0.45 * np.abs(edges[:, 1])) & (np.abs(edges[:, 1]) > 140)]
        if len(steep) > 1:  # the two sides of a tapering stem cancel
            leans.append(np.average(np.arctan(steep[:, 0] / steep[:, 1]), weights=steep[:, 1] ** 2))
    if len(leans) < 3:
        return None
    spread = 1.48 * np.median(np.abs(leans - np.median(leans)))
    return Wander(float(min(spread, _MOST_WANDER))) if spread > _LEAST_WANDER else None
