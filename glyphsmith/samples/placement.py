"""Putting drawings on one baseline and scale, whatever canvases they came on.

Drawings that share a canvas keep their sizes, and their heights too if they stand on a common line.
Whatever the images do not show is taken from what character each one is.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import X_HIGH, is_wide
from glyphsmith.frame import CAP_HEIGHT_UNITS, Box, Placement
from glyphsmith.shape import Shape

_USUAL_X_HEIGHT_UNITS = 540.0
_DESCENDER_UNITS = -90.0
_LEAST_GROUP = 3
_TYPESET_SPREAD, _HANDWRITTEN_SPREAD = 0.17, 0.3
_BOUNCE_UNITS = 65.0
"""Letters that stray further than this from one line were not drawn on one."""
_KEPT_BOUNCE_UNITS, _KEPT_HEIGHT_UNITS = 20.0, 150.0


@dataclass(frozen=True)
class Drawing:
    char: str
    shape: Shape
    """From the lower left of the canvas."""
    canvas_height_px: float
    usual: Box
    """Where the character lies in a plain font."""
    guide: Placement | None = None
    """What the guides say, if it was written on the sheet."""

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


class _Size(NamedTuple):
    """Of drawings that were made at one size."""

    scale: float
    x_ratio: float
    """Their x-height, as a multiple of the usual."""
    spread: float
    """How far most of their heights stray from what that leads one to expect, as a logarithm."""


def placements(drawings: list[Drawing]) -> dict[str, Placement]:
    """From each drawing's pixels to font units."""
    placed: dict[str, Placement] = {}
    # Letters are scaled to the cap height and ideographs to their square, so they go separately.
    for wide in (False, True):
        kind = [drawing for drawing in drawings if is_wide(drawing.char) == wide]
        x_ratio = 1.0
        if guide := next((drawing.guide for drawing in kind if drawing.guide), None):
            ruled = [drawing for drawing in kind if drawing.guide]
            hand = _common_size(ruled) or _Size(guide.scale, 1.0, 0.0)
            placed |= _on_guides(ruled, hand, guide, wide)
            kind, x_ratio = [drawing for drawing in kind if not drawing.guide], hand.x_ratio
        for height in sorted({round(drawing.canvas_height_px) for drawing in kind}):
            group = [drawing for drawing in kind if round(drawing.canvas_height_px) == height]
            size = _common_size(group)
            if size and size.spread < _HANDWRITTEN_SPREAD and not _fill_their_canvas(group):
                placed |= _on_shared_canvas(group, size, wide)
                x_ratio = size.x_ratio
        loose = [drawing for drawing in kind if drawing.char not in placed]
        size = _common_size(loose)
        # If a is as tall as A, each was enlarged on its own.
        if size and size.spread < _TYPESET_SPREAD and size.x_ratio < 1.22:
            placed |= {d.char: _by_character(d, size.x_ratio, size.scale) for d in loose}
        else:
            placed |= {d.char: _by_character(d, x_ratio, None) for d in loose}
    return placed


def _common_size(group: list[Drawing]) -> _Size | None:
    gauges = [drawing for drawing in group if drawing.is_gauge]
    if len(gauges) < _LEAST_GROUP:
        return None
    short = [d.own_scale for d in gauges if d.char in X_HIGH]
    tall = [d.own_scale for d in gauges if d.char not in X_HIGH]
    capitals = [d.own_scale for d in gauges if d.char.isupper() and d.usual.bottom > -30]
    scale = float(np.median(capitals or tall or short))
    misfits = [abs(np.log(own / np.median(kind))) for kind in (short, tall) for own in kind]
    return _Size(
        scale, scale / float(np.median(short or [scale])), float(np.percentile(misfits, 70))
    )


def _fill_their_canvas(group: list[Drawing]) -> bool:
    """Whether each drawing was enlarged or cropped to fit, which hides how large it was."""
    boxes = [drawing.shape.box for drawing in group]
    for sides in ([box.height for box in boxes], [max(box.width, box.height) for box in boxes]):
        if min(sides) > 0.94 * max(sides) and min(sides) > 0.7 * group[0].canvas_height_px:
            return True
    return False


def _shifts(group: list[Drawing], scale: float, wide: bool) -> list[float]:
    """Where the baseline is, according to each drawing that shows it."""
    gauges = [drawing for drawing in group if drawing.is_gauge]
    if wide:
        return [d.usual.centre_y - d.shape.box.centre_y * scale for d in gauges]
    standing = (d for d in gauges if d.usual.bottom > _DESCENDER_UNITS and d.char != "f")
    return [d.usual.bottom - d.shape.box.bottom * scale for d in standing]


def _on_guides(
    group: list[Drawing], size: _Size, guide: Placement, wide: bool
) -> dict[str, Placement]:
    """Handwriting keeps its sizes, and a little bounce. What missed the line is put on it."""
    shifts = _shifts(group, size.scale, wide)
    dy = float(np.median(shifts or [guide.dy * size.scale / guide.scale]))
    placed = {}
    for drawing in group:
        stood = _stood(drawing, size.scale, size.x_ratio)
        firm = wide or _shifts([drawing], size.scale, wide)
        leeway = _KEPT_BOUNCE_UNITS if firm else _KEPT_HEIGHT_UNITS
        placed[drawing.char] = stood._replace(dy=np.clip(dy, stood.dy - leeway, stood.dy + leeway))
    return placed


def _on_shared_canvas(group: list[Drawing], size: _Size, wide: bool) -> dict[str, Placement]:
    scale = size.scale
    # A drawing that was added later may share the canvas and nothing else.
    group = [d for d in group if abs(np.log(d.own_scale / scale)) < (0.75 if d.is_gauge else 1.1)]
    shifts = _shifts(group, scale, wide)
    dy = float(np.median(shifts or [0]))
    off_centre = [abs(d.shape.box.centre_y / d.canvas_height_px - 0.5) for d in group]
    on_a_line = bool(
        shifts
        and np.percentile(np.abs(np.subtract(shifts, dy)), 75) < _BOUNCE_UNITS
        and np.percentile(off_centre, 90) > 0.012  # centring hides the baseline
    )
    return {
        d.char: _placement(d, scale, dy)
        if on_a_line and abs(d.shape.box.centre_y * scale + dy - d.usual.centre_y) < 330
        else _stood(d, scale, size.x_ratio)
        for d in group
    }


def _by_character(drawing: Drawing, x_ratio: float, common_scale: float | None) -> Placement:
    usual = drawing.usual
    scale = drawing.own_scale * (_top(drawing, x_ratio) - usual.bottom) / usual.height
    # Some letters have one height in every font. Others, and marks most of all, vary.
    steady = drawing.char in X_HIGH + "ABCDEFGHIKLMNOPRSTUVWXYZ"
    leeway = 0.1 if steady else 0.25 if drawing.is_gauge else 0.7
    if common_scale and abs(np.log(scale / common_scale)) < leeway:
        scale = common_scale
    return _stood(drawing, scale, x_ratio)


def _top(drawing: Drawing, x_ratio: float) -> float:
    x_high = drawing.char.islower() and drawing.usual.top < 1.1 * _USUAL_X_HEIGHT_UNITS
    return drawing.usual.top * (x_ratio if x_high else 1.0)


def _stood(drawing: Drawing, scale: float, x_ratio: float) -> Placement:
    """At the height where such a character belongs."""
    box, usual = drawing.shape.box, drawing.usual
    if is_wide(drawing.char) or (not drawing.is_gauge and abs(usual.bottom) > 30):
        dy = usual.centre_y - box.centre_y * scale
    elif usual.bottom < _DESCENDER_UNITS:  # hung from its top, unless it has no tail to hang
        dy = min(_top(drawing, x_ratio) - box.top * scale, -box.bottom * scale)
    else:
        dy = max(usual.bottom, -12) - box.bottom * scale
    return _placement(drawing, scale, dy)


def _placement(drawing: Drawing, scale: float, dy: float) -> Placement:
    return Placement(scale, drawing.usual.centre_x - drawing.shape.box.centre_x * scale, dy)
