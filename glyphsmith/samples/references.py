"""Getting style references out of images whose names say no character."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import cv2
import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.samples.drawing import Patch
from glyphsmith.samples.recognition import Guess, features, guesses, is_told_by_size, likeness_to
from glyphsmith.samples.specks import pieces_of, without_specks

_MOST_PIECES, _MOST_GLYPHS = 600, 200
_LEAST_HEIGHT_PX = 16
_ENOUGH = 4
_WIDEST_GLYPH = 2.0
_LEAST_DIGIT_LIKENESS = 0.7


def are_numbered(named: Mapping[str, Patch]) -> bool:
    """Whether images named only by digits are a numbered series, and not those digits."""
    if not named or not all("0" <= char <= "9" for char in named):
        return False
    vectors = {char: features(patch.ink()) for char, patch in named.items()}
    as_named = np.median([likeness_to(char, vector) for char, vector in vectors.items()])
    as_other = np.median([guess.likeness for guess in guesses(list(vectors.values()))])
    return bool(as_named < min(_LEAST_DIGIT_LIKENESS, as_other - 0.12))


def recognised(patches: Sequence[Patch], taken: Collection[str]) -> dict[str, tuple[int, Patch]]:
    """For each character made out that is not `taken`, which image shows it best, and its ink.

    An image may show one glyph, or several that do not touch.
    """
    if not patches:
        return {}
    glyphs = [(at, glyph) for at, patch in enumerate(patches) for glyph in _glyphs_in(patch)]
    glyphs = glyphs[:_MOST_GLYPHS]
    guessed = _guessed([glyph for _, glyph in glyphs])
    found = [(guess, *glyph) for guess, glyph in zip(guessed, glyphs, strict=True)]
    likely = [entry for entry in found if entry[0].is_likely]
    # Taking an o for an O would lighten it by a quarter.
    plain = [entry for entry in likely if not is_told_by_size(entry[0].char)]
    if taken or len(plain) >= _ENOUGH:
        found = plain
    else:  # several scrawls are handwriting, but one may be a picture of anything
        possible = [entry for entry in found if entry[0].is_possible]
        found = possible if len(possible) >= _ENOUGH > len(likely) else likely
    # A letter or two among ideographs is half of one, and would set the style of all letters.
    kinds = Counter(is_wide(guess.char) for guess, *_ in found)
    least = min(_ENOUGH, max(kinds.values(), default=0))
    found = [entry for entry in found if kinds[is_wide(entry[0].char)] >= least]
    ranked = sorted(found, key=lambda entry: entry[0].likeness)
    best = {guess.char: (at, patch) for guess, at, patch in ranked if guess.char not in taken}
    return dict(sorted(best.items()))


def _guessed(patches: Sequence[Patch]) -> list[Guess]:
    return guesses([features(patch.ink()) for patch in patches])


def _glyphs_in(patch: Patch) -> list[Patch]:
    whole = patch.with_ink(without_specks(patch.ink())) or patch
    if len(parts := _parted(patch)) < 2:
        return [whole]
    box = whole.rough_edge().box
    if box.width > _WIDEST_GLYPH * box.height:
        return parts
    # The parts of 川 and ы are like letters too, but less so than the whole is like itself.
    (guess,) = _guessed([whole])
    if guess.is_sure or guess.likeness > np.median([g.likeness for g in _guessed(parts)]):
        return [whole]
    return parts


def _parted(patch: Patch) -> list[Patch]:
    """Each large piece of ink, with the smaller ones that lie over or under it."""
    ink = patch.ink()
    labels, stats = pieces_of(ink > 0.5)
    if not 2 < (count := len(stats)) <= _MOST_PIECES:
        return []
    left, top, width, height, area = stats.T
    right, bottom = left + width, top + height
    ranked = np.argsort(-area[1:], kind="stable") + 1
    usual_px = np.median(height[ranked][area[ranked] > 0.1 * area[ranked[0]]])
    owners = np.zeros(count, int)
    for label in ranked:
        heads = np.flatnonzero(owners == np.arange(count))[1:]
        shared = np.minimum(right[heads], right[label]) - np.maximum(left[heads], left[label])
        gaps = np.maximum(top[heads] - bottom[label], top[label] - bottom[heads])
        small = height[label] < 0.5 * usual_px
        over = heads[(shared > 0.6 * width[label]) & (gaps < (0.4 * usual_px if small else 0))]
        owners[label] = over[0] if len(over) else 0 if small else label
    parts = []
    for head in np.unique(owners[owners > 0]):
        if height[head] >= _LEAST_HEIGHT_PX:
            mask = cv2.dilate((owners == head)[labels].astype(np.uint8), np.ones((3, 3), np.uint8))
            parts.append(patch.with_ink(ink * mask))
    return [part for part in parts if part]
