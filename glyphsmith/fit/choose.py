"""Choosing the content faces for a set of samples, and drawing any character from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from glyphsmith.charsets import is_box_drawing, is_wide
from glyphsmith.fit import guard, voicing
from glyphsmith.fit.edges import Stiffness
from glyphsmith.fit.library import ContentFace, content_faces
from glyphsmith.fit.match import (
    Adjustments,
    Fit,
    fit_ideographs,
    fit_letters,
    fitted_letter,
    fitted_square,
)
from glyphsmith.fit.operators import Pen, redrawn
from glyphsmith.fit.profile import TELLING_LETTERS, Profile, profile_of
from glyphsmith.frame import UNITS_PER_EM, Placement, enclose
from glyphsmith.shape import Shape

_PROFILED_SAMPLES, _MOST_REFERENCES = 24, 64
_IDEOGRAPHS_TO_LEAD = 6
"""With fewer among letters, they are taken as mended glyphs and not as the style."""
_VOTING_FACES = 3
_QUIRK_COST = 0.15
_LEAST_CROWDING_UNITS, _MARK_PEN_SHARE = 5.0, 0.3
_RULED_SHARE, _STRAIGHT_SHARE = 0.72, 0.8
_AUTOMATIC = Adjustments()


@dataclass(frozen=True)
class Content:
    """A character with the style's slant, proportions and strokes, placed in the frame."""

    shape: Shape
    to_font: Placement
    square: bool
    """Whether it has its place in an ideograph's square, or still needs spacing."""
    frozen: bool = False
    """Whether no style may touch it."""

    def in_font(self) -> Shape:
        return self.shape.placed(self.to_font)


@dataclass(frozen=True, eq=False)
class FittedFace:
    face: ContentFace
    fit: Fit
    lowercase_fit: Fit
    adjustments: Adjustments

    def fit_for(self, char: str) -> Fit:
        """The fit to the samples, without the user's adjustments."""
        return self.lowercase_fit if char.islower() else self.fit

    def content(self, char: str, language: str = "") -> Content:
        source = self.face.shape(char, language)
        square = self.face.is_cjk and (
            is_wide(char) or self.face.advance_units(char, language) == UNITS_PER_EM
        )
        if is_box_drawing(char):
            placement = enclose(source.box)
            return Content(source.placed(placement), placement.inverse(), square, frozen=True)
        for strength in guard.PEN_STRENGTHS:
            if square:
                moved, pen = fitted_square(self.adjustments.on_square(self.fit), source, strength)
            else:
                fit = self.adjustments.on_letter(self.fit_for(char), source)
                moved, pen = fitted_letter(fit, source, strength)
            placement = enclose(moved.box.grown(max(pen.grow_x_units, pen.grow_y_units, 0)))
            moved, pen = moved.placed(placement), pen.scaled(placement.scale)
            drawn = _drawn(char, moved, pen._replace(spares_gaps=True))
            if not guard.pen_did_harm(moved, drawn, square):
                break
        return Content(drawn, placement.inverse(), square)


def _drawn(char: str, shape: Shape, pen: Pen) -> Shape:
    body, marks = voicing.parted(char, shape)
    growth = (pen.grow_x_units + pen.grow_y_units) / 2
    if not marks or growth < _LEAST_CROWDING_UNITS:
        return redrawn(shape, pen)
    marks = redrawn(voicing.enlarged(marks, growth), pen.scaled(_MARK_PEN_SHARE))
    return voicing.joined(redrawn(body, pen), marks)


class FittedStyle:
    """The content faces, ranked by likeness to the samples and matched to them."""

    def __init__(
        self,
        samples: Mapping[str, Shape],
        own: Sequence[ContentFace] = (),
        adjustments: Adjustments = _AUTOMATIC,
        typeset: bool = False,
    ) -> None:
        """The user's `own` faces come before all others, whatever they look like.

        A `typeset` style never takes a handwritten face.
        """
        self._library = [f for f in content_faces() if not (typeset and f.genre == "hand")]
        self._own, self.adjustments = own, adjustments
        letters, ideographs = (telling(samples, wide, _PROFILED_SAMPLES) for wide in (False, True))
        if not letters and not ideographs:
            letters = dict(samples)
        if letters and len(ideographs) < min(_IDEOGRAPHS_TO_LEAD, len(letters)):
            ideographs = {}
        self.samples = samples
        self._letters = profile_of(letters) if letters else None
        self._ideographs = profile_of(ideographs) if ideographs else None
        self.profile: Profile = self._letters or profile_of(ideographs)
        self._fit_cjk = cache(self._make_cjk_fit)

    def is_main(self, face: FittedFace) -> bool:
        """Whether it gives a whole script, and not just a few marks that the others lack."""
        return face in self.faces_for("永あ한" if face.face.is_cjk else "HПΔ")

    def stiffness(self, face: FittedFace) -> Stiffness:
        """Straight edges stay as straight, and as exactly level or upright, as the samples' are."""
        style, own = (face.face.is_cjk and self._ideographs) or self.profile, face.fit.face
        # Round ends and bends take up some of what would be straight.
        if style.squareness > (_RULED_SHARE - 0.2 * face.fit.rounding) * own.squareness > 0.1:
            return Stiffness.RULED
        straight = style.straightness > _STRAIGHT_SHARE * own.straightness
        return Stiffness.STRAIGHT if straight and face.face.genre != "hand" else Stiffness.FREE

    def references(self, face: ContentFace) -> dict[str, Shape]:
        """The samples that show how this face should be restyled, the most telling first."""
        wide = self._ideographs is not None and face.is_cjk
        chosen = telling(self.samples, wide, _MOST_REFERENCES)
        return {char: shape for char, shape in chosen.items() if char in face}

    def faces_for(self, chars: Iterable[str]) -> dict[FittedFace, list[str]]:
        """Give each character to the likest face that has it, if any has."""
        plan: dict[FittedFace, list[str]] = {}
        for char in chars:
            if found := next((f for f in self._candidates(char) if char in f.face), None):
                plan.setdefault(found, []).append(char)
        return plan

    def _candidates(self, char: str) -> Iterator[FittedFace]:
        if not is_wide(char):
            yield from self.alphabets
        yield from (self._fit_cjk(face) for face in self._own if face.is_cjk)
        yield self.cjk
        yield from (self._fit_cjk(face) for face in content_faces() if face.is_cjk and char in face)

    @cached_property
    def _alphabet_ranking(self) -> list[tuple[float, ContentFace, Profile]]:
        chars = self._letters.glyphs if self._letters else ()
        profiles = {face: face.profile(chars) for face in self._library if not face.is_cjk}
        scored = [
            (self.profile.distance(p) + _QUIRK_COST * face.quirky, face, p)
            for face, p in profiles.items()
        ]
        return sorted(scored, key=lambda entry: entry[0])

    @cached_property
    def alphabets(self) -> list[FittedFace]:
        ranking = self._alphabet_ranking
        if np.isinf(ranking[0][0]):  # no letter to compare, so the ideographs' genre decides
            genre = self.cjk.face.genre
            plainest = [e for e in ranking if e[1].genre == genre and not e[1].quirky][:2]
            ranking = sorted(plainest, key=lambda e: _weight_gap(self.profile, e[2])) + ranking
        # What the best face lacks comes from its own genre, so that the font stays of one kind.
        ranking = sorted(ranking, key=lambda entry: entry[1].genre != ranking[0][1].genre)
        chars = self._letters.glyphs if self._letters else ()
        own = [(0.0, face, face.profile(chars)) for face in self._own if not face.is_cjk]
        return [
            FittedFace(
                face,
                fit_letters(self.profile, profile, False),
                fit_letters(self.profile, profile, True),
                self.adjustments,
            )
            for _, face, profile in own + ranking
        ]

    @cached_property
    def cjk(self) -> FittedFace:
        faces = [face for face in self._library if face.is_cjk]
        if style := self._ideographs:
            return min(
                map(self._fit_cjk, faces), key=lambda fitted: style.distance(fitted.fit.face)
            )
        votes = dict.fromkeys((face.genre for face in faces), 0.0)
        for distance, face, _ in self._alphabet_ranking[:_VOTING_FACES]:
            votes[face.genre] += distance**-6
        genre = max(votes, key=lambda genre: votes[genre])
        fitted = (self._fit_cjk(face) for face in faces if face.genre == genre)
        return min(
            fitted, key=lambda fitted: _ideograph_weight_gap(self.adjustments.on_square(fitted.fit))
        )

    def _make_cjk_fit(self, face: ContentFace) -> FittedFace:
        style = self._ideographs or self.profile
        comparable = self._ideographs is not None and any(char in face for char in style.glyphs)
        own = face.profile(style.glyphs, not comparable)
        fit = fit_ideographs(style, own, face.ideograph_stroke_shares)
        return FittedFace(face, fit, fit, self.adjustments)


def _weight_gap(style: Profile, face: Profile) -> float:
    return abs(float(np.log(style.stroke_ratio(face)[0])))


def _ideograph_weight_gap(fit: Fit) -> float:
    return abs(float(np.log(fit.stroke_ratio[0] / fit.width_ratio)))


def telling(samples: Mapping[str, Shape], wide: bool, most: int) -> dict[str, Shape]:
    """The letters, or the full-width characters, that say most about a style, the best first."""
    chars = [char for char in sorted(samples) if char.isalnum() and is_wide(char) == wide]
    chars.sort(
        key=lambda char: (
            TELLING_LETTERS.find(char) if char in TELLING_LETTERS else 99 + char.isdigit()
        )
    )
    return {char: samples[char] for char in chars[:most]}
