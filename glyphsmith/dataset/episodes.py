"""Training batches. Each is a pure function of the seed and the step, so a run resumes exactly.

An episode is one style: a few reference pairs and a few target pairs, each a content glyph with
its styled counterpart. In a real episode the content comes from a similar font of the dataset.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from glyphsmith.charsets import is_wide, training_scripts
from glyphsmith.dataset.restore import restored_shape
from glyphsmith.dataset.splits import family_key
from glyphsmith.dataset.store import REFERENCES, TRAINING, Dataset
from glyphsmith.dataset.synthetic import Style, synthetic_shapes
from glyphsmith.field import REACH_UNITS, field_of, resized
from glyphsmith.fit.align import PAIR_PX, agreement, aligned_pair
from glyphsmith.fit.match import Fit, fit_strokes
from glyphsmith.fit.profile import TELLING_LETTERS, Profile, cap_scale, profile_of
from glyphsmith.shape import Shape

EPISODE_REFERENCES, EPISODE_TARGETS = 7, 14
_SCRIPT_SHARES = {"han": 9, "kana": 1.5, "hangul": 1, "cyrillic": 3.5, "greek": 0.7, "latin": 2.3}
_SYNTHETIC_SHARE = 0.7
_FOREIGN_REFERENCE_SHARE = 0.5
_LATIN_REFERENCE_SHARE = 0.85
_PROFILED_GLYPHS = 10
_NEAREST_FAMILIES = 10
_CACHED_SHAPES = 80_000
_Pair = Callable[[str, str], np.ndarray]
"""From a script and a character to (2, 64, 64) fields."""


class Batch(NamedTuple):
    """Fields divided by their reach. On the axis of two, content comes before the styled glyph."""

    references: np.ndarray
    """(styles, REFERENCES, 2, 64, 64)"""
    targets: np.ndarray
    """(styles, glyphs, 2, 64, 64)"""
    weights: np.ndarray
    """(styles, glyphs): how far each target pair can be trusted."""


class Mix(NamedTuple):
    """How batches are drawn from episodes."""

    styles: int
    glyphs: int
    window: int
    """A batch comes from this many of the latest episodes."""
    fresh: int
    """The episodes that each step adds."""

    def latest(self, step: int) -> range:
        stop = self.styles + self.fresh * step
        return range(max(0, stop - self.window), stop)

    def picks(
        self, seed: int, step: int, weights_of: Callable[[int], np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The step's episodes, and which references and targets of each."""
        rng, latest = np.random.default_rng([seed, 0, step]), self.latest(step)
        numbers = latest.start + rng.choice(len(latest), self.styles, replace=False)
        references, targets = [], []
        for number in numbers.tolist():
            references.append(rng.permutation(EPISODE_REFERENCES)[:REFERENCES])
            trust = weights_of(number) + 0.02
            targets.append(rng.choice(len(trust), self.glyphs, False, trust / trust.sum()))
        return numbers, np.array(references), np.array(targets)


def for_training(dataset: Dataset, seed: int) -> Callable[[int], Batch]:
    return Episodes(dataset, seed, TRAINING).episode


class Episodes:
    def __init__(self, dataset: Dataset, seed: int, split: str) -> None:
        self._dataset, self._seed = dataset, seed
        self._rows = dataset.by_font(dataset.training_rows(split))
        # Script -> font -> its characters, the most telling first.
        self._chars: dict[str, dict[int, list[str]]] = {}
        for script, listed in training_scripts().items():
            ordered = dict.fromkeys(TELLING_LETTERS + listed if script == "latin" else listed)
            held = {font: [c for c in ordered if c in rows] for font, rows in self._rows.items()}
            if any(held.values()):
                self._chars[script] = {font: chars for font, chars in held.items() if chars}
        self._family = {font: family_key(dataset.fonts[font].family) for font in self._rows}
        self._profile = cache(self._make_profile)
        self._scale = cache(self._make_scale)
        self._neighbours = cache(self._find_neighbours)
        self._read = lru_cache(_CACHED_SHAPES)(partial(restored_shape, dataset))

    def batch(self, first: int, styles: int, glyphs: int) -> Batch:
        """The most trusted targets of some episodes in a row, to look at."""
        parts = []
        for references, targets, weights in map(self.episode, range(first, first + styles)):
            best = np.argsort(-weights, kind="stable")[:glyphs]
            parts.append((references[:REFERENCES], targets[best], weights[best]))
        return Batch(*map(np.stack, zip(*parts, strict=True)))

    def episode(self, number: int) -> Batch:
        """With all its pairs, and without the axis of styles."""
        rng = np.random.default_rng([self._seed, 1, number])
        shares = np.array([_SCRIPT_SHARES[script] for script in self._chars])
        script = str(rng.choice(list(self._chars), p=shares / shares.sum()))
        families: dict[str, list[int]] = {}
        for font in self._chars[script]:
            families.setdefault(self._family[font], []).append(font)
        # By the root of family size, or the large families would drown the rest.
        sizes = np.sqrt([len(fonts) for fonts in families.values()])
        if invented := rng.random() < _SYNTHETIC_SHARE:
            # Plain strokes show an invented style best, and most content faces have them.
            sizes *= [
                0.1 + self._profile(fonts[0], script).squareness for fonts in families.values()
            ]
        font = int(rng.choice(families[rng.choice(list(families), p=sizes / sizes.sum())]))
        latin = font in self._chars.get("latin", {}) and rng.random() < _LATIN_REFERENCE_SHARE
        scripts = ("latin" if latin else script, script)
        neighbours = self._neighbours(font, scripts)
        other = neighbours[rng.integers(len(neighbours))] if neighbours else font
        if neighbours and not invented:
            reference = target = self._real(font, other, rng)
        else:
            style = Style.random(rng)
            reference = target = self._synthetic(font, style)
            if neighbours and rng.random() < _FOREIGN_REFERENCE_SHARE:
                reference = self._foreign(font, neighbours[0], style)
            other = neighbours[0] if neighbours else font

        def pairs(pair: _Pair, script: str, count: int, letters_only: bool) -> np.ndarray:
            chars = [char for char in self._chars[script][font] if char in self._rows[other]]
            if letters_only:
                chars = [char for char in chars if char.isalpha()] or chars
            chosen = rng.choice(chars, count, replace=len(chars) < count).tolist()
            return np.stack([pair(script, char) for char in chosen])

        references = pairs(reference, scripts[0], EPISODE_REFERENCES, True)
        targets = pairs(target, scripts[1], EPISODE_TARGETS, False)
        weights = np.array([agreement(target) for target in targets], np.float32)
        return Batch(references / REACH_UNITS, targets / REACH_UNITS, weights)

    def _restyled(self, font: int, script: str, char: str, style: Style) -> tuple[Shape, Shape]:
        shape, face = self._shape(font, char), self._profile(font, script)
        return synthetic_shapes(shape, face, style, is_wide(char), PAIR_PX)

    def _synthetic(self, font: int, style: Style) -> _Pair:
        return lambda script, char: np.stack(
            [resized(field_of(s, PAIR_PX)) for s in self._restyled(font, script, char, style)]
        )

    def _foreign(self, font: int, other: int, style: Style) -> _Pair:
        """An invented style over another font's content, which is how users' samples come."""

        def pair(script: str, char: str) -> np.ndarray:
            fit = fit_strokes(self._profile(font, script), self._profile(other, script))
            fit = replace(
                fit,
                slope=fit.slope or style.slope,
                stroke_ratio=fit.stroke_ratio * style.weight,
                rounding=fit.rounding or style.rounding,
            )
            _, target = self._restyled(font, script, char, style)
            return aligned_pair(self._shape(other, char), target, fit, is_wide(char))

        return pair

    def _real(self, font: int, other: int, rng: np.random.Generator) -> _Pair:
        # Each script is fitted by its own strokes, because many CJK fonts have a Latin of another
        # weight. One error on both then teaches the network to mend a fit from the references.
        error = np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.04, 2))

        @cache
        def fit_of(script: str) -> Fit:
            fit = fit_strokes(self._profile(font, script), self._profile(other, script))
            return replace(fit, stroke_ratio=fit.stroke_ratio * error)

        return lambda script, char: aligned_pair(
            self._shape(other, char), self._shape(font, char), fit_of(script), is_wide(char)
        )

    def _find_neighbours(self, font: int, scripts: tuple[str, str]) -> list[int]:
        """The likest font of each of the nearest families. The font's own family comes last."""
        scored = []
        for other in self._chars[scripts[1]]:
            if other != font and other in self._chars[scripts[0]]:
                distance = sum(
                    self._profile(font, s).distance(self._profile(other, s)) for s in scripts
                )
                if np.isfinite(distance):
                    scored.append((self._family[other] == self._family[font], distance, other))
        nearest: dict[str, int] = {}
        for *_, other in sorted(scored):
            nearest.setdefault(self._family[other], other)
        return list(nearest.values())[:_NEAREST_FAMILIES]

    def _make_profile(self, font: int, script: str) -> Profile:
        chars = self._chars[script][font][:_PROFILED_GLYPHS]
        return profile_of({char: self._shape(font, char) for char in chars})

    def _make_scale(self, font: int) -> float:
        rows = self._rows[font]
        return cap_scale({char: self._read(rows[char]) for char in "HET" if char in rows})

    def _shape(self, font: int, char: str) -> Shape:
        scale = 1.0 if is_wide(char) else self._scale(font)
        return self._read(self._rows[font][char]).scaled(scale, scale)
