"""Redrawing a content face with the slant, proportions and strokes of a style."""

import math
import string
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import X_HIGH, is_wide
from glyphsmith.fit import measure
from glyphsmith.fit.operators import Pen
from glyphsmith.fit.profile import Profile
from glyphsmith.fit.terminals import footless
from glyphsmith.frame import CAP_HEIGHT_UNITS, IDEOGRAPH_MIDDLE_UNITS, UNITS_PER_EM
from glyphsmith.shape import Shape

_ASCENDING = "bdhklб"
_DESCENDING = "gpqyру"
_HAIRLINE_UNITS = 14.0
"""Strokes are never thinned below this, or they would break up in print."""
_NARROWEST_IDEOGRAPH = 0.8
"""Ideographs keep their one-em advance, so narrower ones would look letter-spaced."""
_IDEOGRAPH_STROKE_SHARES = np.array([0.95, 0.97])
"""Of the letters' upright and level strokes. Text faces have less, and look pale beside them."""
_SQUARE_AREA_UNITS = 880.0**2
_MEAN_GAPS_UNITS, _MOST_GROWTHS_UNITS = (0, 50, 110, 300), (0, 14, 29, 48)
"""What an ideograph's strokes may gain on each side, by the mean gap between them."""
_LEAST_GAP_UNITS = 56.0
"""Narrower gaps are where strokes almost meet, and say nothing of the room in a glyph."""
_LEAST_CASE_SAMPLES = 3
_ROUND_BELOW_SHARPNESS, _LEAST_EVENNESS = 0.25, 0.7
FULL_ROUNDING = 0.9
"""Stroke ends become half circles, and the outer sides of bends wider arcs."""


@dataclass(frozen=True, eq=False)
class Fit:
    face: Profile
    slope: float
    stroke_ratio: np.ndarray
    """Upright and level strokes, as multiples of the face's."""
    rounding: float
    """The radius that corners get, as a share of the stroke."""
    width_ratio: float = 1.0
    zones_units: tuple[np.ndarray, np.ndarray] | None = None
    """Descender, baseline, x-height and ascender of the face's lowercase, and of the style's."""
    square_gain: tuple[float, float] = (1.0, 1.0)
    """A further stroke ratio for glyphs in the ideograph's square."""
    square_height: float = 1.0
    square_rise: float = 0.0
    """How much more their level strokes climb than the face's."""


class Adjustments(NamedTuple):
    """Changes to the automatic fit: the user's, and those that an existing font calls for."""

    weight: float = 1.0
    slant_degrees: float = 0.0
    width: float = 1.0
    square_weight: float = 1.0
    """Makes up for letters and ideographs being scaled differently into the font."""
    widest_units: float = math.inf
    """What a letter may fill of a monospaced cell."""

    def on_square(self, fit: Fit) -> Fit:
        return self._on(fit, self.square_weight)

    def on_letter(self, fit: Fit, shape: Shape) -> Fit:
        fit = self._on(fit, 1.0)
        stem = float(fit.face.stroke_units[0])
        inner = max(shape.slanted(-fit.face.slope).box.width - stem, 1.0)
        most = (self.widest_units - stem * fit.stroke_ratio[0]) / inner
        if most >= fit.width_ratio:
            return fit
        # Squeezed letters, such as Ж and Щ, have lighter stems, or they would be blots.
        lighter = np.array([max(most / fit.width_ratio, 0.5) ** 0.35, 1])
        return replace(fit, width_ratio=max(most, 0.3), stroke_ratio=fit.stroke_ratio * lighter)

    def _on(self, fit: Fit, weight: float) -> Fit:
        return replace(
            fit,
            slope=math.tan(math.atan(fit.slope) + math.radians(self.slant_degrees)),
            stroke_ratio=fit.stroke_ratio * self.weight * weight,
            width_ratio=fit.width_ratio * self.width,
        )


def fit_strokes(style: Profile, face: Profile) -> Fit:
    rounding = 0.0
    if style.sharpness < min(_ROUND_BELOW_SHARPNESS, 0.6 * face.sharpness):
        # A pen that draws thick and thin strokes rounds both as tightly as the thin ones.
        evenness = float(style.stroke_units.min() / style.stroke_units.max())
        rounding = FULL_ROUNDING if evenness > _LEAST_EVENNESS else 0.6 * evenness
    return Fit(face, style.slope, style.stroke_ratio(face), rounding)


def fit_letters(style: Profile, face: Profile, lowercase: bool) -> Fit:
    """Also match the widths and heights of one case. Digits and marks go with the capitals."""
    case = [char for char in style.shared_with(face) if char.islower() == lowercase]
    own = (style.only(case), face.only(case)) if len(case) >= _LEAST_CASE_SAMPLES else (style, face)
    width = float(np.clip(own[0].width_ratio(own[1]), 0.45, 1.8))
    if squares := [glyph.box for char, glyph in style.glyphs.items() if is_wide(char)]:
        # With only ideographs to go by, letters are as much narrower than usual as those are.
        width = float(np.clip(np.median([box.width / box.height for box in squares]), 0.7, 1))
    fit = replace(fit_strokes(*own), rounding=fit_strokes(style, face).rounding, width_ratio=width)
    if not lowercase:
        return fit
    pairs = style.shared_with(face)

    def zone(chars: str, side: int, usual: float) -> tuple[float, float]:
        theirs = measure.middle((g.box[side] for c, g in face.glyphs.items() if c in chars), usual)
        shifts = (a.box[side] - b.box[side] for char, (a, b) in pairs.items() if char in chars)
        return theirs, theirs + measure.middle(shifts, 0.0)

    zones = [zone(_DESCENDING, 1, -220), (0, 0), zone(X_HIGH, 3, 520), zone(_ASCENDING, 3, 760)]
    source, target = np.array(zones).T
    target[0], target[2] = min(target[0], -60), max(target[2], 200)
    target[3] = max(target[3], target[2] + 60)
    return replace(fit, zones_units=(source, target))


def fit_ideographs(style: Profile, face: Profile, stroke_shares: np.ndarray) -> Fit:
    """Ideographs have less room than letters, so they follow a style's extremes only part way.

    The face's own ideographs have `stroke_shares` of the strokes of its letters.
    """
    fit = fit_strokes(style, face)
    fit = replace(fit, slope=float(np.clip(fit.slope, -0.15, 0.2)))
    if pairs := [pair for char, pair in style.shared_with(face).items() if is_wide(char)]:
        # Sample ideographs show their proportions outright.
        sizes = [(a.box.width / b.box.width, a.box.height / b.box.height) for a, b in pairs]
        across, up = np.median(sizes, axis=0).clip(0.6, 1.05).tolist()
        climb = style.rise - face.rise
        rise = float(np.clip(climb, -0.15, 0.2)) if abs(climb) > 0.015 else 0.0
        height = up - 0.25 * max(rise, 0)  # climbing strokes make a glyph taller by themselves
        return replace(fit, width_ratio=across, square_height=height, square_rise=rise)
    # Monospaced and many text faces squeeze only one case, which says nothing about ideographs.
    cases = (
        style.width_ratio(face, case) for case in (string.ascii_lowercase, string.ascii_uppercase)
    )
    widest = max((ratio for ratio in cases if np.isfinite(ratio)), default=style.width_ratio(face))
    width = float(np.clip(1 - 0.9 * (0.92 - widest), _NARROWEST_IDEOGRAPH, 1.0))
    gain = (
        (1.0, 1.0) if any(map(is_wide, style.glyphs)) else _IDEOGRAPH_STROKE_SHARES / stroke_shares
    )
    room = width**0.5  # a narrow square has less room for ink
    return replace(fit, square_gain=(gain[0] * room, gain[1] * room), width_ratio=width)


def pen_for(
    fit: Fit, shape: Shape, scale: tuple[float, float], crowded: bool, strength: float = 1.0
) -> Pen:
    """The pen that gives an upright glyph the style's strokes, after it is scaled by `scale`.

    A `crowded` glyph, such as an ideograph, gains only the weight that it has room for.
    """
    own = measure.strokes(shape)
    typical = fit.face.stroke_units
    if crowded:
        typical = np.fmin(typical, own.typical_units)
    grow = typical * (fit.stroke_ratio - scale) / 2
    thin = np.fmin(own.thin_units, typical) * scale
    if crowded:
        # The mean gap varies smoothly from glyph to glyph, which keeps a line of text even.
        gap = 2 * max(_SQUARE_AREA_UNITS - shape.areas.sum(), 0) / shape.lengths.sum()
        most = np.interp(gap, _MEAN_GAPS_UNITS, _MOST_GROWTHS_UNITS)
        grow = np.fmin(grow, most * np.array(scale))
    else:
        grow = np.fmin(grow, 0.4 * own.gap_units.clip(_LEAST_GAP_UNITS) * scale)
    # Sweeps and tapers are thinner than the strokes that are measured, most of all in ideographs.
    floor = np.maximum(_HAIRLINE_UNITS, (0.42 if crowded else 0.25) * thin)
    grow = np.maximum(grow, np.minimum(0, floor - thin) / 2) * strength
    radius = fit.rounding * float((typical * scale + 2 * grow).max())
    return Pen(float(grow[0]), float(grow[1]), radius)


def fitted_letter(fit: Fit, shape: Shape, strength: float) -> tuple[Shape, Pen]:
    """A proportional glyph in the style's proportions, and the pen to draw it with."""
    upright = shape.slanted(-fit.face.slope)
    source = target = np.array([-220.0, 0.0, CAP_HEIGHT_UNITS, CAP_HEIGHT_UNITS + 200])
    if fit.zones_units:
        source, target = fit.zones_units
    scale = (fit.width_ratio, target[2] / source[2])
    pen = pen_for(fit, upright, scale, False, strength)
    # The zones move in by what the pen will add, so that the drawn letter stands on the baseline.
    target = target + np.array([1, 1, -1, -1]) * pen.grow_y_units
    beyond = np.array([-UNITS_PER_EM, UNITS_PER_EM])
    source, target = (np.insert(z, [0, 4], z[[0, -1]] + beyond) for z in (source, target))
    x, y = upright.points.T
    moved = upright.with_points(np.column_stack([x * scale[0], np.interp(y, source, target)]))
    return moved.slanted(fit.slope), pen


def fitted_square(fit: Fit, shape: Shape, strength: float) -> tuple[Shape, Pen]:
    """The same for a glyph that keeps its place in the ideograph's square."""
    fit = replace(fit, stroke_ratio=fit.stroke_ratio * fit.square_gain)
    if fit.rounding == FULL_ROUNDING:
        shape = footless(shape, float(fit.face.stroke_units.max()))
    growth = max(0.0, float((fit.face.stroke_units * (fit.stroke_ratio - 1)).mean()))
    # Heavier strokes must not close the space between neighbours.
    shrink = 1 - 0.6 * growth / UNITS_PER_EM
    scale = (min(fit.width_ratio, 1 - 0.35 * abs(fit.slope)) * shrink, fit.square_height * shrink)
    centre = np.array([UNITS_PER_EM / 2, IDEOGRAPH_MIDDLE_UNITS])
    climbing = np.array([[1, fit.square_rise], [0, 1]])
    moved = shape.with_points(((shape.points - centre) * scale) @ climbing + centre)
    return moved.slanted(fit.slope, IDEOGRAPH_MIDDLE_UNITS), pen_for(
        fit, shape, scale, True, strength
    )
