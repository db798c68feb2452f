"""Letters with a bar through them, which Unicode does not take apart."""

import math

import numpy as np

from glyphsmith.fit.measure import strokes
from glyphsmith.frame import Box
from glyphsmith.glyph import Glyph, Outline, Part
from glyphsmith.lettering.accents import Piece, assembled
from glyphsmith.lettering.silhouette import extent
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.outline.trace import trace
from glyphsmith.shape import Shape

BARRED = dict(zip("łŁđĐøØ", "lLdDoO", strict=True))


def barred(char: str, base: Piece, hyphen: Piece, spacing: Spacing) -> Glyph:
    """One of `BARRED`. Its bar is the hyphen redrawn, and so has the style's ends."""
    shape = spacing.upright(base.glyph.outline)
    box = shape.box
    if char in "øØ":
        length = 1.12 * math.hypot(0.8 * box.width, box.height)
        x, y, angle = box.centre_x, box.centre_y, math.atan2(box.height, 0.8 * box.width)
    else:
        y = (spacing.x_height_units + box.top) / 2 if char == "đ" else 0.52 * box.top
        left, right = _stem(shape, y, last=char == "đ")
        x, angle = (left + right) / 2, 0.55 if char in "łŁ" else 0.0
        length = right - left + 210
        x += {"đ": -0.15, "Đ": 0.15, "Ł": 0.1}.get(char, 0) * length
        length *= 1 if char == "ł" else 1.2
    bar = _bar(hyphen.glyph.outline, spacing, length, angle)
    upright = bar.moved(x, y)
    leant = upright.slanted(spacing.slope).moved(spacing.leant(0, 0)[0], 0)
    left, right = (0.0, 0.0) if spacing.cell_units else _room(upright.box, base.glyph)
    placed = assembled(base.glyph.advance_units + left + right, (base, left, 0))
    outline = Outline(placed.outline.contours + trace(leant.moved(left, 0)).contours)
    return Glyph(outline, placed.advance_units, (*placed.parts, Part(f"{char}.bar")))


def _room(bar: Box, letter: Glyph) -> tuple[float, float]:
    return max(round(-bar.left), 0), max(round(bar.right - letter.advance_units), 0)


def _stem(shape: Shape, y: float, last: bool) -> tuple[float, float]:
    """The two sides of the first or last stroke at a height."""
    left, right = extent(shape, y - 1, y + 1)
    width = min(right - left, strokes(shape).typical_units[0])
    return (right - width, right) if last else (left, left + width)


def _bar(hyphen: Outline, spacing: Spacing, length: float, angle: float) -> Shape:
    """About the origin. The hyphen's ends keep their shape, and its middle stretches."""
    shape = spacing.upright(hyphen)
    box = shape.box
    scale = min(1.0, max(spacing.stroke_units, 30) / box.height)
    x, y = ((shape.points - (box.centre_x, box.centre_y)) * scale).T
    half = scale * box.width / 2
    x = x + (length / 2 - half) * np.clip(x / (0.5 * half), -1, 1)
    turned = (x + 1j * y) * np.exp(1j * angle)
    return shape.with_points(np.column_stack([turned.real, turned.imag]))
