"""Putting drawings on one baseline and scale, whatever canvases they came on.

Drawings that share a canvas and stand on a common line keep their sizes and heights. Any other is
placed by what character it is.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glyphsmith.charsets import X_HIGH, is_wide
from glyphsmith.frame import CAP_HEIGHT_UNITS, Box, Placement
from glyphsmith.shape import Shape

_USUAL_X_HEIGHT_UNITS = 540.0
_DESCENDER_UNITS = -90.0
_LEAST_GROUP = 3


@dataclass(frozen=True)
class Drawing:
    char: str
    shape: Shape
    """In pixels from the lower left of the canvas."""
    canvas_height_px: int
    usual: Box
    """Where the character lies in a plain font."""

    @property
    def is_gauge(self) -> bool:
        """Whether its height says something about the scale."""
        return self.char.isalnum() and self.usual.height > 450

    @property
    def own_scale(self) -> float:
        box, usual = self.shape.box, self.usual
        if self.is_gauge and not is_wide(self.char):
            return usual.height / box.height
        return max(usual.width, usual.height) / max(box.width, box.height)


def usual_box(char: str, plain: Shape | None) -> Box:
    if plain:
        return plain.box
    if is_wide(char):
        return Box(60, -60, 940, 820)
    return Box(0, 0, 500, _USUAL_X_HEIGHT_UNITS if char.islower() else CAP_HEIGHT_UNITS)


def placements(drawings: list[Drawing]) -> dict[str, Placement]:
    """From each drawing's pixels to font units."""
    placed: dict[str, Placement] = {}
    # Letters are scaled to the cap height and ideographs to their square, so they go separately.
    for wide in (False, True):
        kind = [drawing for drawing in drawings if is_wide(drawing.char) == wide]
        for height in sorted({drawing.canvas_height_px for drawing in kind}):
            placed |= _on_shared_canvas([d for d in kind if d.canvas_height_px == height], wide)
        known = {
            d.char: d.shape.box.height * placed[d.char].scale for d in kind if d.char in placed
        }
        placed |= _by_character([d for d in kind if d.char not in placed], known)
    return placed


def _placement(drawing: Drawing, scale: float, dy: float) -> Placement:
    return Placement(scale, drawing.usual.centre_x - drawing.shape.box.centre_x * scale, dy)


def _common_scale(group: list[Drawing]) -> tuple[float, float] | None:
    """The scale of drawings that were made at one size, and their x-height against the usual."""
    gauges = [drawing for drawing in group if drawing.is_gauge]
    if len(gauges) < _LEAST_GROUP:
        return None
    short = [d.own_scale for d in gauges if d.char in X_HIGH]
    tall = [d.own_scale for d in gauges if d.char not in X_HIGH] or short
    capitals = [d.own_scale for d in gauges if d.char.isupper() and d.usual.bottom > -30]
    sure = np.array(capitals or tall)
    scale = float(np.median(sure))
    misfits = [abs(np.log(own / np.median(kind))) for kind in (short, tall) for own in kind]
    if np.percentile(misfits, 70) > 0.17:
        return None
    return scale, scale / float(np.median(short or [scale]))


def _on_shared_canvas(group: list[Drawing], wide: bool) -> dict[str, Placement]:
    common = _common_scale(group)
    off_centre = [abs(d.shape.box.centre_y / d.canvas_height_px - 0.5) for d in group]
    if common is None or np.percentile(off_centre, 90) < 0.012:  # centring hides the baseline
        return {}
    scale = common[0]
    if wide:
        shifts = [d.usual.centre_y - d.shape.box.centre_y * scale for d in group if d.is_gauge]
    else:
        standing = (
            d for d in group if d.is_gauge and d.usual.bottom > _DESCENDER_UNITS and d.char != "f"
        )
        shifts = [d.usual.bottom - d.shape.box.bottom * scale for d in standing]
    if not shifts or np.percentile(np.abs(np.subtract(shifts, np.median(shifts))), 75) > 55:
        return {}
    dy = float(np.median(shifts))

    def belongs(d: Drawing) -> bool:
        """A drawing added later may share the canvas and nothing else."""
        astray = abs(d.shape.box.centre_y * scale + dy - d.usual.centre_y)
        return astray < 330 and abs(np.log(d.own_scale / scale)) < (0.55 if d.is_gauge else 1.1)

    return {d.char: _placement(d, scale, dy) for d in group if belongs(d)}


def _by_character(group: list[Drawing], known_heights: Mapping[str, float]) -> dict[str, Placement]:
    common = _common_scale(group)
    if common and common[1] > 1.22:  # a is as tall as A: each was enlarged to fill its canvas
        common = None
    short = [height for char, height in known_heights.items() if char in X_HIGH]
    x_ratio = (
        float(np.median(short)) / _USUAL_X_HEIGHT_UNITS if short else common[1] if common else 1.0
    )
    placed = {}
    for drawing in group:
        box, usual = drawing.shape.box, drawing.usual
        x_high = drawing.char.islower() and usual.top < 1.1 * _USUAL_X_HEIGHT_UNITS
        top = usual.top * (x_ratio if x_high else 1.0)
        scale = drawing.own_scale * (top - usual.bottom) / usual.height
        leeway = (
            0.1
            if drawing.char in X_HIGH + "ABCDEFGHIKLMNOPRSTUVWXYZ"
            else 0.25
            if drawing.is_gauge
            else 0.7
        )
        if common and abs(np.log(scale / common[0])) < leeway:
            scale = common[0]
        if is_wide(drawing.char) or (not drawing.is_gauge and abs(usual.bottom) > 30):
            dy = usual.centre_y - box.centre_y * scale
        elif usual.bottom < _DESCENDER_UNITS and (drawing.char != "J" or box.height * scale > 800):
            dy = top - box.top * scale
        else:
            dy = max(usual.bottom, -12) - box.bottom * scale
        placed[drawing.char] = _placement(drawing, scale, dy)
    return placed
