"""The middle of make-font: from a fitted style to the outlines of new characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.effects.search import Effects
from glyphsmith.field import field_of, resized, shape_of
from glyphsmith.fit import guard
from glyphsmith.fit.align import aligned_pair, astray_share
from glyphsmith.fit.choose import Content, FittedFace, FittedStyle
from glyphsmith.gan.inference import Enlarger, Style, Stylist
from glyphsmith.glyph import Outline
from glyphsmith.shape import Shape
from glyphsmith.workflows.finish import Tracer

BATCH = 16
_LEAST_REFERENCES, _KEPT_REFERENCES = 4, 0.7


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
    effects: Effects
    enlarger: Enlarger
    trace: Tracer

    def make(self, chars: Sequence[str], language_of: Mapping[str, str]) -> dict[str, Made]:
        contents = [self.face.content(char, language_of.get(char, "")) for char in chars]
        shapes = self._restyled(contents)
        return {
            char: Made(
                self.trace(self._finished(char, content, shape or content.shape), 0.0),
                content.square,
                shape is None,
            )
            for char, content, shape in zip(chars, contents, shapes, strict=True)
        }

    def _finished(self, char: str, content: Content, shape: Shape) -> Shape:
        shape = shape.placed(content.to_font)
        return shape if content.frozen else self.effects.applied(char, shape, content.square)

    def _restyled(self, contents: list[Content]) -> list[Shape | None]:
        """None for a glyph that even the gentlest change harms."""
        if self.style is None:
            return [content.shape for content in contents]
        guides = np.stack([field_of(content.shape) for content in contents])
        coarse = np.stack([resized(guide) for guide in guides])
        wanted = self.strength * self.style.changes(coarse)
        changes = np.stack([guard.limited(*pair) for pair in zip(wanted, coarse, strict=True)])
        shapes = [content.shape if content.frozen else None for content in contents]
        for strength in guard.NETWORK_STRENGTHS:
            if pending := [index for index, shape in enumerate(shapes) if shape is None]:
                fields = self.enlarger.guided(strength * changes[pending], guides[pending])
                for index, shape in zip(pending, map(shape_of, fields), strict=True):
                    if not guard.network_did_harm(contents[index].shape, shape):
                        shapes[index] = shape
        return shapes


def learned_style(fitted: FittedStyle, face: FittedFace, stylist: Stylist, seed: int) -> Style | None:
    """How the generator restyles this face. From ideographs alone, letters follow the CJK face."""
    for shown in (face, fitted.cjk):
        if references := fitted.references(shown.face):
            break
    else:
        return None
    pairs = [
        aligned_pair(shown.face.shape(char), shape, shown.fit_for(char), is_wide(char))
        for char, shape in references.items()
    ]
    # A letter that the face builds otherwise, such as an a of one storey, says nothing of strokes.
    kept = max(min(len(pairs), _LEAST_REFERENCES), round(_KEPT_REFERENCES * len(pairs)))
    return stylist.style(np.stack(sorted(pairs, key=astray_share)[:kept]), seed)
