"""What is known of a style from some of its glyphs, and how far two styles are apart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.field import coverage, field_of, resized
from glyphsmith.fit import measure
from glyphsmith.fit.operators import pushed
from glyphsmith.frame import BOTTOM_UNITS, CAP_HEIGHT_UNITS, SIDE_UNITS, Box
from glyphsmith.shape import Shape

TELLING_LETTERS = "HnEaRgToIlhdNekmrBsuMtGyAKiSQbfp"
"""In the order in which they are chosen as references: stems, serifs and bowls come first."""
_THUMBNAIL_PX = 32
_THUMBNAIL_SIDE_UNITS, _THUMBNAIL_STROKE_UNITS = 800.0, 130.0
_CAP_HIGH = "HEITFLNMZDPRBK"


@dataclass(frozen=True, eq=False)
class GlyphProfile:
    """Measured with the slant taken out."""

    box: Box
    stroke_units: np.ndarray
    """Upright and level strokes."""
    sharpness: float
    squareness: float
    straightness: float
    thumbnail: np.ndarray
    """Blurred ink, with size and weight taken out."""


@dataclass(frozen=True, eq=False)
class Profile:
    slope: float
    rise: float
    stroke_units: np.ndarray
    glyphs: Mapping[str, GlyphProfile]

    def only(self, chars: Iterable[str]) -> "Profile":
        glyphs = {char: self.glyphs[char] for char in chars}
        return Profile(
            self.slope, self.rise, _typical(g.stroke_units for g in glyphs.values()), glyphs
        )

    def shared_with(self, other: "Profile") -> dict[str, tuple[GlyphProfile, GlyphProfile]]:
        return {c: (mine, other.glyphs[c]) for c, mine in self.glyphs.items() if c in other.glyphs}

    def stroke_ratio(self, other: "Profile") -> np.ndarray:
        """How many times as thick as the other's these strokes are: upright, then level."""
        pairs = self.shared_with(other).values()
        if not pairs:
            return self.stroke_units / other.stroke_units
        return _typical((a.stroke_units / b.stroke_units for a, b in pairs), 1.0)

    def width_ratio(self, other: "Profile", among: str | None = None) -> float:
        """The same for widths between the middles of strokes, over glyphs wider than a stem."""
        return measure.middle(
            (
                (a.box.width - self.stroke_units[0]) / inner
                for char, (a, b) in self.shared_with(other).items()
                if (inner := b.box.width - other.stroke_units[0]) > 200
                and char not in "IJfijlrt1"
                and (among is None or char in among)
            ),
            1.0 if among is None else np.nan,
        )

    @cached_property
    def sharpness(self) -> float:
        return measure.middle((glyph.sharpness for glyph in self.glyphs.values()), 0.0)

    @cached_property
    def squareness(self) -> float:
        return float(np.mean([glyph.squareness for glyph in self.glyphs.values()]))

    @cached_property
    def straightness(self) -> float:
        return float(np.mean([glyph.straightness for glyph in self.glyphs.values()]))

    def distance(self, other: "Profile") -> float:
        """How badly the other would serve as this one's content face. Infinite if unknown."""
        pairs = self.shared_with(other).values()
        if not pairs:
            return np.inf
        form = np.abs([a.thumbnail - b.thumbnail for a, b in pairs]).mean()
        upright, level = np.log(self.stroke_ratio(other))
        # The thumbnails of ideographs show their genre, so other signs of it count for less.
        signs = 0.5 if all(map(is_wide, self.glyphs)) else 1.0
        return float(
            10 * form
            + signs * 2 * abs(sum(a.squareness - b.squareness for a, b in pairs)) / len(pairs)
            + 0.2 * abs(upright + level) / 2
            + signs * 0.3 * abs(upright - level)
            + 0.3 * abs(np.log(max(self.width_ratio(other), 0.1)))
            + 0.3 * abs(self.slope - other.slope)
            + 0.3 * abs(self.sharpness - other.sharpness)
        )


def _typical(pairs: Iterable[np.ndarray], default: float = 80.0) -> np.ndarray:
    """The medians for upright and for level strokes. Each stands in for the other if need be."""
    upright, level = np.array(list(pairs)).T
    first = measure.middle(upright, measure.middle(level, default))
    return np.array([first, measure.middle(level, first)])


def cap_scale(shapes: Mapping[str, Shape]) -> float:
    """The factor that brings a face's capitals to the common height."""
    heights = (shapes[char].box.height for char in _CAP_HIGH if char in shapes)
    return CAP_HEIGHT_UNITS / measure.middle(heights, CAP_HEIGHT_UNITS)


def profile_of(shapes: Mapping[str, Shape]) -> Profile:
    slope = measure.slope(shapes)
    upright = {char: shape.slanted(-slope) for char, shape in shapes.items()}
    widths = {char: measure.strokes(shape).typical_units for char, shape in upright.items()}
    stroke = _typical(widths.values()).clip(4.0)
    glyphs = {
        char: GlyphProfile(
            shape.box,
            widths[char],
            measure.sharpness(shape, max(stroke.min(), 30.0)),
            measure.squareness(shape),
            measure.straightness(shape),
            _thumbnail(shape, stroke),
        )
        for char, shape in upright.items()
    }
    return Profile(slope, measure.rise(upright.values()), stroke, glyphs)


def _thumbnail(shape: Shape, stroke_units: np.ndarray) -> np.ndarray:
    # It is the skeletons that are made to coincide, so the box is shrunk by a stroke. A narrow
    # glyph is not stretched to fill it, or a plain I would be a slab.
    box = shape.box
    scale = _THUMBNAIL_SIDE_UNITS / np.maximum(
        np.array([box.width, box.height]) - stroke_units, 260
    )
    centre = (SIDE_UNITS / 2, BOTTOM_UNITS + SIDE_UNITS / 2)
    placed = shape.with_points((shape.points - (box.centre_x, box.centre_y)) * scale + centre)
    even = pushed(placed, *(_THUMBNAIL_STROKE_UNITS - stroke_units * scale) / 2)
    ink = coverage(field_of(even, 2 * _THUMBNAIL_PX, 20.0))
    return resized(cv2.GaussianBlur(ink, (0, 0), 1.8), _THUMBNAIL_PX)
