"""The middle of make-font: from a fitted style to the outlines of new characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.effects.search import Effects
from glyphsmith.field import field_of, resized
from glyphsmith.fit.align import aligned_pair, astray_share
from glyphsmith.fit.choose import Content, FittedFace, FittedStyle
from glyphsmith.fit.follow import Manner, followed
from glyphsmith.gan.inference import Enlarger
from glyphsmith.gan.stylist import Style, Stylist
from glyphsmith.glyph import Outline
from glyphsmith.shape import Shape
from glyphsmith.workflows.finish import Tracer

BATCH = 16
_LETTER_ACCENT = 1.3
_LEAST_REFERENCES, _KEPT_REFERENCES = 4, 0.88


@dataclass(frozen=True)
class Made:
    outline: Outline
    square: bool
    guarded: bool


@dataclass(frozen=True)
class Maker:
    """Makes characters from one content face."""

    face: FittedFace
    style: Style | None
    """None leaves the glyphs just fitted."""
    strength: float
    ruled: bool
    effects: Effects
    enlarger: Enlarger
    trace: Tracer

    def make(self, chars: Sequence[str], language_of: Mapping[str, str]) -> dict[str, Made]:
        contents = [self.face.content(char, language_of.get(char, "")) for char in chars]
        made = {}
        for char, content, restyled in zip(chars, contents, self._restyled(contents), strict=True):
            shape = (restyled or content.shape).placed(content.to_font)
            if not content.frozen:
                shape = self.effects.applied(char, shape, content.square)
            made[char] = Made(self.trace(shape, 0.0), content.square, restyled is None)
        return made

    def _restyled(self, contents: list[Content]) -> list[Shape | None]:
        """None for a glyph that even the gentlest change harms."""
        if self.style is None:
            return [content.shape for content in contents]
        guides = np.stack([field_of(content.shape) for content in contents])
        coarse = np.stack([resized(guide) for guide in guides])
        fields = self.enlarger.guided(self.strength * self.style.changes(coarse), guides)
        # Letters stand beside the samples in a word, where any more than they have is a seam.
        accent = (
            self.style.accent if self.face.face.is_cjk else min(self.style.accent, _LETTER_ACCENT)
        )
        return [
            content.shape
            if content.frozen
            else followed(content, field, own, Manner(accent, self.ruled))
            for content, field, own in zip(contents, fields, coarse, strict=True)
        ]


def learned_style(
    fitted: FittedStyle, face: FittedFace, stylist: Stylist, seed: int
) -> Style | None:
    """How the generator restyles this face. From ideographs alone, letters follow the CJK face."""
    shown = face if fitted.references(face.face) else fitted.cjk
    pairs = [
        aligned_pair(shown.face.shape(char), shape, shown.fit_for(char), is_wide(char))
        for char, shape in fitted.references(shown.face).items()
    ]
    if not pairs:
        return None
    # A letter that the face builds otherwise, such as an a of one storey, says nothing of strokes.
    kept = max(min(len(pairs), _LEAST_REFERENCES), int(_KEPT_REFERENCES * len(pairs)))
    return stylist.style(np.stack(sorted(pairs, key=astray_share)[:kept]), seed)
