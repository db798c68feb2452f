"""Measurements of glyphs: stroke widths, slant and the sharpness of corners."""

import math
import statistics
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import is_han
from glyphsmith.plane import compiled, inner
from glyphsmith.shape import Shape

_SCAN_STEP_UNITS = 12.0
_THICKEST_STROKE_UNITS = 330.0
_SHORTEST_STEM_UNITS = 70.0
_STEMMED = set("BDEFHIJKLMNPRTUbdfhijklmnpqrtuБВГЕЁИЙКМНПРТЦЧШЩЪЫЬЮвгийкмнпртцчшщъыью1")
_SLOPES = np.tan(np.radians(np.arange(-15, 35.1, 0.5)))
_UPRIGHT_SLOPE = np.tan(np.radians(2.2))


class Strokes(NamedTuple):
    """Each is a pair: across upright strokes, then across level ones. NaN where there are none."""

    typical_units: np.ndarray
    thin_units: np.ndarray
    gap_units: np.ndarray
    """The narrow spaces between parallel strokes."""


def strokes(shape: Shape) -> Strokes:
    starts, edges = shape.points, shape.edges
    turned = np.array([[0.0, 1.0], [-1.0, 0.0]])
    both = np.array([_runs(starts, edges), _runs(starts @ turned, edges @ turned)])
    return Strokes(*both.T)


@compiled
def _runs(starts: np.ndarray, edges: np.ndarray) -> tuple[float, float, float]:
    """Typical and thin ink, and narrow paper, between steep edges along level scan lines."""
    most, lines = 64, 256
    xs, cosines = np.empty((lines, most)), np.empty((lines, most))
    counts = np.zeros(lines, np.int64)
    for edge in range(len(starts)):
        x, y = starts[edge, 0], starts[edge, 1] / _SCAN_STEP_UNITS + lines / 2 + 0.37
        dx, dy = edges[edge, 0], edges[edge, 1]
        end = y + dy / _SCAN_STEP_UNITS
        for line in range(max(0, int(min(y, end)) + 1), min(lines, int(max(y, end)) + 1)):
            at, slot = x + dx * (line - y) / (end - y), counts[line]
            if slot == most:
                continue
            while slot and xs[line, slot - 1] > at:
                xs[line, slot], cosines[line, slot] = xs[line, slot - 1], cosines[line, slot - 1]
                slot -= 1
            xs[line, slot], cosines[line, slot] = at, dy / np.hypot(dx, dy)
            counts[line] += 1
    found, sizes = np.empty((2, lines * most)), np.zeros(2, np.int64)
    for line in range(lines):
        for slot in range(counts[line] - 1):
            a, b = cosines[line, slot], cosines[line, slot + 1]
            width = (xs[line, slot + 1] - xs[line, slot]) * max(abs(a), abs(b))
            paper = int(a > 0)  # ink begins at an edge that runs down
            if a * b < -0.7 and (paper or width < _THICKEST_STROKE_UNITS):
                found[paper, sizes[paper]] = width
                sizes[paper] += 1
    return (
        _rank(found[0, : sizes[0]], 0.5),
        _rank(found[0, : sizes[0]], 0.15),
        _rank(found[1, : sizes[1]], 0.2),
    )


@inner
def _rank(values: np.ndarray, share: float) -> float:
    """The value that `share` of them lie under, by bisection: it compiles faster than a sort."""
    if len(values) < 4:
        return np.nan
    low, high = 0.0, 1024.0
    for _ in range(14):
        middle, under = (low + high) / 2, 0
        for value in values:
            under += value < middle
        low, high = (middle, high) if under < share * len(values) else (low, middle)
    return high


def middle(values: Iterable[float], default: float) -> float:
    """The median of the values that exist."""
    known = [value for value in values if math.isfinite(value)]
    return float(statistics.median(known)) if known else default


def slope(shapes: Mapping[str, Shape]) -> float:
    """How far the glyphs lean, in units to the right for each unit up. Exactly 0 if upright."""
    stemmed = [shape for char, shape in shapes.items() if char in _STEMMED or is_han(char)]
    edges = np.concatenate([shape.simplified(4).edges for shape in stemmed or shapes.values()])
    edges = edges[np.abs(edges[:, 1]) > np.abs(edges[:, 0])]
    if np.abs(edges[:, 1]).max(initial=0) < _SHORTEST_STEM_UNITS:
        return 0.0
    slopes, heights = edges[:, 0] / edges[:, 1], np.abs(edges[:, 1])
    if stemmed:

        def votes_for(slope: np.ndarray | float) -> np.ndarray:
            return np.exp(-0.5 * ((slopes - slope) / 0.07) ** 2) @ heights**1.5

        votes = votes_for(_SLOPES[:, None])
        found = float(_SLOPES[votes.argmax()])
        # Wavy or notched stems lean both ways, and the glyphs neither.
        if votes_for(-found) > 0.8 * votes.max():
            return 0.0
    else:  # the two sides of A, V and O lean equally about the slant
        found = float(np.clip(np.average(slopes, weights=heights), _SLOPES[0], _SLOPES[-1]))
    return found if abs(found) > _UPRIGHT_SLOPE * (1 if stemmed else 3) else 0.0


def rise(shapes: Iterable[Shape]) -> float:
    """How far level strokes climb for each unit to the right."""
    edges = np.concatenate([(shape.simplified(8) or shape).edges for shape in shapes])
    edges = edges[np.abs(edges[:, 1]) < 0.4 * np.abs(edges[:, 0])]
    if not len(edges):
        return 0.0
    slopes, weights = edges[:, 1] / edges[:, 0], edges[:, 0] ** 2
    return float(np.quantile(slopes, 0.5, weights=weights, method="inverted_cdf"))


def sharpness(shape: Shape, stroke_units: float) -> float:
    """The share of the outline's sudden outward turning that is at corners, not round ends."""
    cornered = ended = 0.0
    for polygon in shape.polygons():
        closed = np.vstack([polygon, polygon[:1]]) @ np.array([1, 1j])
        along = np.concatenate([[0], np.cumsum(np.abs(np.diff(closed)))])
        count = int(along[-1] / stroke_units * 16)
        if count < 32:
            continue
        ring = np.interp(np.arange(count) * along[-1] / count, along, closed)
        # Turning between chords an eighth of a stroke long, and between ones three times that.
        near, far = (
            np.angle((np.roll(ring, -reach) - ring) * (ring - np.roll(ring, reach)).conj())
            for reach in (2, 6)
        )
        peaks = (far > 0.55) & (near >= np.roll(near, 1)) & (near > np.roll(near, -1))
        ended += np.clip(far[far > 0.55], 0, None).sum() / 6
        cornered += np.clip(near[peaks] - 0.4, 0, None).sum()
    return cornered / ended if ended else np.nan


def squareness(upright: Shape) -> float:
    """The share of the outline that is level or upright. A hand draws little that is."""
    steps = (upright.simplified(2) or upright).edges @ np.array([1, 1j])
    off_axis = np.angle(steps**4) / 4
    # Short flats are left out: on a curve they come from the pixels of the image.
    square = np.exp(-0.5 * (off_axis / 0.025) ** 2) * np.clip(np.abs(steps) / 80 - 0.75, 0, 1)
    return float(np.average(square, weights=np.abs(steps)))


def straightness(shape: Shape) -> float:
    """The share of the outline that is in long straight runs, of any direction."""
    lengths = (shape.simplified(2) or shape).lengths
    return float(np.average(lengths > 130, weights=lengths))
