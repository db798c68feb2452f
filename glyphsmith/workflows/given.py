"""The start of make-font: the user's images or font, as samples and as glyphs to keep."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import is_box_drawing, is_mark, is_wide
from glyphsmith.fit.match import Adjustments
from glyphsmith.fit.profile import cap_scale
from glyphsmith.frame import IDEOGRAPH_MIDDLE_UNITS, UNITS_PER_EM
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.anchors import as_mark
from glyphsmith.lettering.repertoire import capitals_scale
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.opentype.source import SourceFont
from glyphsmith.proof.page import Shown
from glyphsmith.shape import Shape

_SMALLEST_SQUARE_SCALE = 0.85


class Reference(NamedTuple):
    """A glyph from an image whose name says no character. It shows the style, and is not kept."""

    path: Path
    char: str
    """What it seems to be."""
    outline: Outline


@dataclass(frozen=True)
class Given:
    """Glyphs are made with capitals of one height, and then brought to the user's font's size."""

    outlines: Mapping[str, Outline]
    """The samples, at the size of the font."""
    source: SourceFont | None = None
    letter_scale: float = 1.0
    square_scale: float = 1.0
    origins: Mapping[str, Path] = field(default_factory=dict)
    """The image or sheet that each drawing came from."""
    references: tuple[Reference, ...] = ()
    unnamed: tuple[Path, ...] = ()
    """Images whose names say no character, and which are therefore not in the font."""
    unused: tuple[Path, ...] = ()
    """Those of them that gave no reference either."""
    notes: tuple[str, ...] = ()
    """Whatever else the user must be told, in whole sentences."""

    @staticmethod
    def in_font(source: SourceFont) -> "Given":
        outlines = {c: glyph.outline for c, glyph in (source.letters | source.ideographs).items()}
        letters = 1 / cap_scale({char: outlines[char].flattened() for char in source.letters})
        # Ideographs would dwarf small capitals, and must fit two cells of a monospaced font.
        squares = min(max(letters + 0.06, _SMALLEST_SQUARE_SCALE), 1.0)
        squares = min(squares, 2 * (source.cell_units or math.inf) / UNITS_PER_EM)
        return Given(outlines, source, letters, 1.0 if source.ideographs else squares)

    def shown(self) -> list[Shown]:
        """For the proof."""
        return [
            *(
                Shown(char, outline, self.origins[char].name if char in self.origins else "")
                for char, outline in sorted(self.outlines.items())
            ),
            *(Shown(char, outline, path.name, False) for path, char, outline in self.references),
        ]

    def samples(self) -> dict[str, Shape]:
        """At the size that glyphs are made at."""
        outlines = {**self.outlines, **{found.char: found.outline for found in self.references}}
        shapes = {char: outline.flattened() for char, outline in outlines.items()}
        if capitals_scale(self.outlines):
            shapes = {char: shape for char, shape in shapes.items() if not char.islower()}
        if not (source := self.source):
            return shapes
        scale = 1 / self.letter_scale
        sized = {
            char: s.moved(0, -source.square_lift_units) if is_wide(char) else s.scaled(scale, scale)
            for char, s in shapes.items()
        }
        return {char: united for char, shape in sized.items() if (united := shape.united())}

    def adjusted(self, adjustments: Adjustments) -> Adjustments:
        if not (source := self.source):
            return adjustments
        weight = 1.0 if source.ideographs else self.letter_scale / self.square_scale
        widest = 0.94 * (source.cell_units or math.inf) / self.letter_scale
        return adjustments._replace(square_weight=weight, widest_units=widest)

    def spacing(self, letters: Mapping[str, Shape], slope: float) -> Spacing:
        """From letters at the size that glyphs are made at."""
        scale = self.letter_scale
        spacing = Spacing.of({c: shape.scaled(scale, scale) for c, shape in letters.items()}, slope)
        return spacing.like(self.source.letters, self.source.cell_units) if self.source else spacing

    def own_glyphs(self, spacing: Spacing) -> Mapping[str, Glyph]:
        if self.source:
            return self.source
        return {c: self.glyph(c, drawn, is_wide(c), spacing) for c, drawn in self.outlines.items()}

    def glyph(self, char: str, made: Outline, square: bool, spacing: Spacing) -> Glyph:
        """A made outline at the size of the font, in its place."""
        if not square:
            made = made.transformed(self.letter_scale) if self.source else made
            return as_mark(char, made, spacing) if is_mark(char) else spacing.spaced(char, made)
        if self.source:
            centre, across = UNITS_PER_EM / 2, spacing.square_units / UNITS_PER_EM
            scale = np.diag([across, 1]) if is_box_drawing(char) else self.square_scale
            made = made.transformed(scale, (centre, IDEOGRAPH_MIDDLE_UNITS))
            made = made.moved(spacing.square_units / 2 - centre, self.source.square_lift_units)
        return Glyph(made, spacing.square_units)
