"""Invented styles: any glyph redrawn in one is a perfectly aligned training pair."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.morphology import skeletonize

from glyphsmith.field import field_of, shape_of
from glyphsmith.fit.match import FULL_ROUNDING, Fit, pen_for
from glyphsmith.fit.operators import Pen, pushed, redrawn
from glyphsmith.fit.profile import Profile
from glyphsmith.fit.terminals import Terminals, with_terminals
from glyphsmith.frame import SIDE_UNITS, enclose
from glyphsmith.shape import Shape


@dataclass(frozen=True)
class Style:
    """Amounts are shares of the stroke width."""

    slope: float
    width: float
    weight: float
    """The pair's common weight, as a multiple of the source face's."""
    change: np.ndarray
    """The target's upright and level strokes, as multiples of the content's."""
    rounding: float
    nib: complex
    """Contrast between directions: its size, and twice the angle of the thickest."""
    terminals: Terminals | None
    pressure: float
    """How much heavier the top of a glyph is than its foot."""
    bleed: float
    """Ink that gathers in inward corners."""

    @staticmethod
    def random(rng: np.random.Generator) -> "Style":
        def sometimes(chance: float, low: float, high: float) -> float:
            return float(rng.uniform(low, high)) if rng.random() < chance else 0.0

        return Style(
            slope=sometimes(0.25, -0.05, 0.25),
            width=1 + sometimes(0.3, -0.25, 0.1),
            weight=float(np.exp(rng.normal(0.08, 0.22))),
            change=np.exp(
                sometimes(0.25, -0.15, 0.15) + np.array([0, sometimes(0.15, -0.35, 0.3)])
            ),
            rounding=sometimes(0.2, 0.2, FULL_ROUNDING),
            nib=sometimes(0.2, 0.05, 0.2) * np.exp(1j * rng.uniform(0, 2 * np.pi)),
            terminals=Terminals.random(rng) if rng.random() < 0.85 else None,
            pressure=sometimes(0.15, -0.18, 0.18),
            bleed=sometimes(0.1, 0.1, 0.2),
        )


def synthetic_shapes(
    shape: Shape, face: Profile, style: Style, crowded: bool, size_px: int
) -> tuple[Shape, Shape]:
    """The content and the restyled target, in the frame."""
    upright = shape.slanted(-face.slope)
    moved = upright.scaled(style.width, 1).slanted(face.slope or style.slope)
    moved = moved.placed(enclose(moved.box))
    ratios = (np.full(2, style.weight), style.weight * style.change)
    fits = (Fit(face, 0, ratio, style.rounding) for ratio in ratios)
    plain, styled = (pen_for(fit, upright, (style.width, 1), crowded) for fit in fits)
    content = redrawn(moved, plain)
    if style.terminals:
        # Ends are shaped at their final weight, and rounded after that.
        moved = pushed(moved, styled.grow_x_units, styled.grow_y_units)
        stroke_units = float((face.stroke_units * ratios[1]).max())
        moved = with_terminals(moved, stroke_units, style.terminals)
        styled = Pen(radius_units=styled.radius_units)
    target = redrawn(moved, styled)
    return content, _restyled(target, style, size_px) or target


def _restyled(shape: Shape, style: Style, size_px: int) -> Shape:
    if not (style.nib or style.pressure or style.bleed):
        return shape
    field = field_of(shape, size_px)
    pixel_units = SIDE_UNITS / size_px
    spine = skeletonize(field > 0)
    stroke_units = 2 * float(np.median(field[spine])) + 4 if spine.any() else 20.0
    growth = style.pressure * np.linspace(1, -1, size_px)[:, None]
    if style.nib:
        down, right = np.gradient(field)
        doubled = (right + 1j * down) ** 2 * np.conj(style.nib)
        growth = growth + cv2.GaussianBlur(doubled.real, (0, 0), 14 / pixel_units) / pixel_units**2
    # A limit that is a share of the local stroke keeps hairlines whole.
    window = np.ones((2 * round(20 / pixel_units) + 1,) * 2)
    depth = cv2.GaussianBlur(cv2.dilate(field, window), (0, 0), 10 / pixel_units).clip(0)
    grown = field + np.maximum(growth * stroke_units, -0.6 * depth).clip(max=30)
    if style.bleed:
        sigma_px = style.bleed * stroke_units / pixel_units
        grown = np.maximum(grown, cv2.GaussianBlur(grown.clip(-25, 25), (0, 0), sigma_px) + 1)
    return shape_of(grown).simplified(0.06 * pixel_units)
