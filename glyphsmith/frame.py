"""The square of font units that every glyph image shows, and the sizes it is drawn at."""

from typing import NamedTuple

UNITS_PER_EM = 1000
CAP_HEIGHT_UNITS = 720
"""Samples and content faces are scaled to this, so that their measurements compare."""
IDEOGRAPH_TOP_UNITS = 880
IDEOGRAPH_MIDDLE_UNITS = IDEOGRAPH_TOP_UNITS - UNITS_PER_EM // 2

# Wider than the em, to leave room for descenders, accents and slanted ideographs.
SIDE_UNITS = 1200
TOP_UNITS = 950
BOTTOM_UNITS = TOP_UNITS - SIDE_UNITS
MARGIN_UNITS = 30

COARSE_PX = 64
"""What the networks see."""
FINE_PX = 256
"""What is traced, and what datasets keep beside the coarse bitmap."""


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def centre_y(self) -> float:
        return (self.bottom + self.top) / 2

    def zoomed(self, factor: float) -> "Box":
        """About its centre."""
        x, y = (factor - 1) * self.width / 2, (factor - 1) * self.height / 2
        return Box(self.left - x, self.bottom - y, self.right + x, self.top + y)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)


class Placement(NamedTuple):
    """The map (x, y) -> (x * scale + dx, y * scale + dy)."""

    scale: float
    dx: float
    dy: float

    def inverse(self) -> "Placement":
        return Placement(1 / self.scale, -self.dx / self.scale, -self.dy / self.scale)


def enclose(ink: Box) -> Placement:
    """Centre ink across the frame. It keeps its size and baseline unless it would stick out."""
    scale = min(1.0, (SIDE_UNITS - 2 * MARGIN_UNITS) / max(ink.width, ink.height, 1.0))
    lift = max(0.0, BOTTOM_UNITS + MARGIN_UNITS - ink.bottom * scale)
    drop = max(0.0, ink.top * scale - (TOP_UNITS - MARGIN_UNITS))
    return Placement(scale, SIDE_UNITS / 2 - ink.centre_x * scale, lift - drop)
