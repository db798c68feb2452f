"""The steps of making a glyph before and after the networks. Worker processes run these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glyphsmith.effects.search import Effects
from glyphsmith.fit.choose import Content, FittedFace
from glyphsmith.fit.follow import Manner, followed
from glyphsmith.glyph import Outline
from glyphsmith.outline.tracers import Tracer
from glyphsmith.shape import Shape


class Form(NamedTuple):
    key: str
    """The glyph's, which begins with its character."""
    region: str
    """The language whose way of writing it is meant."""


class Made(NamedTuple):
    outline: Outline
    square: bool
    guarded: bool


@dataclass(frozen=True)
class Geometry:
    face: FittedFace
    effects: Effects
    trace: Tracer

    def contents(self, forms: Sequence[Form]) -> list[Content]:
        return [self.face.content(key[0], region) for key, region in forms]

    def fitted(self, forms: Sequence[Form]) -> dict[str, Made]:
        """With no generator."""
        contents = self.contents(forms)
        return self.finished(forms, contents, [content.shape for content in contents])

    def restyled(
        self,
        forms: Sequence[Form],
        contents: Sequence[Content],
        moves: Sequence[np.ndarray],
        manner: Manner,
    ) -> dict[str, Made]:
        """From where the generator would have each edge of each content."""
        shapes = [
            content.shape if content.frozen else followed(content, found, manner)
            for content, found in zip(contents, moves, strict=True)
        ]
        return self.finished(forms, contents, shapes)

    def finished(
        self, forms: Sequence[Form], contents: Sequence[Content], shapes: Sequence[Shape | None]
    ) -> dict[str, Made]:
        """A shape is None if the generator harmed the glyph."""
        made = {}
        for form, content, restyled in zip(forms, contents, shapes, strict=True):
            shape = (restyled or content.shape).placed(content.to_font)
            if not content.frozen:
                shape = self.effects.applied(form.key[0], shape, content.square)
            made[form.key] = Made(self.trace(shape, 0.0), content.square, restyled is None)
        return made
