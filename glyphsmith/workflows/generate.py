"""The middle of make-font: from a fitted style to the outlines of new characters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.effects.search import Effects
from glyphsmith.field import REACH_UNITS, field_of, resized, shape_of
from glyphsmith.fit.align import aligned_pair, astray_share
from glyphsmith.fit.choose import Content, FittedFace, FittedStyle
from glyphsmith.fit.edges import Stiffness
from glyphsmith.fit.follow import Manner, followed
from glyphsmith.gan.inference import Enlarger
from glyphsmith.gan.pixel_style import PixelStyle
from glyphsmith.gan.stylist import Style, Stylist
from glyphsmith.glyph import Outline
from glyphsmith.shape import Shape
from glyphsmith.workflows.finish import Tracer

BATCH = 16
_MILD_ACCENT_SHARE = 0.5
_TUNING_STEPS, _RULED_TUNING_STEPS = 160, 50
"""Where straight strokes must stay as they are, there is little to learn."""
_LEAST_REFERENCES, _KEPT_REFERENCES = 4, 0.88
_ENLARGED_REACH_UNITS = 20.0
_INK_RATIOS = (0.25, 4.0)
"""With less or more of its content's ink, what a pixel generator drew is no glyph."""


class Restyling(NamedTuple):
    style: Style | PixelStyle
    manner: Manner


class Form(NamedTuple):
    key: str
    """The glyph's, which begins with its character."""
    region: str
    """The language whose way of writing it is meant."""


@dataclass(frozen=True)
class Made:
    outline: Outline
    square: bool
    guarded: bool


@dataclass(frozen=True)
class Maker:
    """Makes characters from one content face."""

    face: FittedFace
    restyling: Restyling | None
    """None leaves the glyphs just fitted."""
    effects: Effects
    enlarger: Enlarger
    trace: Tracer

    def make(self, forms: Sequence[Form]) -> dict[str, Made]:
        contents = [self.face.content(key[0], region) for key, region in forms]
        made = {}
        for form, content, restyled in zip(forms, contents, self._restyled(contents), strict=True):
            shape = (restyled or content.shape).placed(content.to_font)
            if not content.frozen:
                shape = self.effects.applied(form.key[0], shape, content.square)
            made[form.key] = Made(self.trace(shape, 0.0), content.square, restyled is None)
        return made

    def _restyled(self, contents: list[Content]) -> list[Shape | None]:
        """None for a glyph that even the gentlest change harms."""
        if self.restyling is None:
            return [content.shape for content in contents]
        style, manner = self.restyling
        guides = np.stack([field_of(content.shape) for content in contents])
        coarse = np.stack([resized(guide) for guide in guides])
        if isinstance(style, PixelStyle):
            drawn = zip(contents, guides, map(self.enlarger.plain, style.ink(coarse)), strict=True)
            return [_as_drawn(*each, style.strength) for each in drawn]
        fields = self.enlarger.guided(style.changes(coarse), guides)
        return [
            content.shape if content.frozen else followed(content, field, manner)
            for content, field in zip(contents, fields, strict=True)
        ]


def _as_drawn(
    content: Content, guide: np.ndarray, enlarged: np.ndarray, strength: float
) -> Shape | None:
    """A pixel generator lays strokes out anew, so there are no edges to follow or to guard."""
    if content.frozen or not content.shape:
        return content.shape
    guide = guide.clip(-_ENLARGED_REACH_UNITS, _ENLARGED_REACH_UNITS)
    shape = shape_of(guide + strength * (enlarged * REACH_UNITS - guide))
    ratio = shape.areas.sum() / content.shape.areas.sum() if shape else 0
    return shape if _INK_RATIOS[0] < ratio < _INK_RATIOS[1] else None


def learned_restyling(
    fitted: FittedStyle, face: FittedFace, stylist: Stylist, seed: int, strength: float
) -> Restyling | None:
    """How the generator restyles this face. From ideographs alone, letters follow the CJK face."""
    shown = face if fitted.references(face.face) else fitted.cjk
    if not (references := fitted.references(shown.face)):
        return None
    pairs = [
        aligned_pair(shown.face.shape(char), shape, shown.fit_for(char), is_wide(char))
        for char, shape in references.items()
    ]
    # A letter that the face builds otherwise, such as an a of one storey, says nothing of strokes.
    kept = max(min(len(pairs), _LEAST_REFERENCES), int(_KEPT_REFERENCES * len(pairs)))
    stiffness = fitted.stiffness(face)
    steps = _RULED_TUNING_STEPS if stiffness == Stiffness.RULED else _TUNING_STEPS
    if not fitted.is_main(face):
        steps = 0
    style = stylist.style(np.stack(sorted(pairs, key=astray_share)[:kept]), seed, steps)
    # Letters stand beside the samples in a word, where any more character than theirs is a seam.
    # Handwritten strokes vary enough as they are, and ruled ones should not vary.
    bold = face.face.is_cjk and face.face.genre != "hand" and stiffness != Stiffness.RULED
    accent = style.accent * (1 if bold else _MILD_ACCENT_SHARE) if isinstance(style, Style) else 1
    # What fitting missed of one script's weight says nothing of another's.
    other_script = face.face.is_cjk != any(map(is_wide, references))
    return Restyling(
        style._replace(strength=strength * style.strength), Manner(accent, stiffness, other_script)
    )
