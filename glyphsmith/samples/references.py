"""Getting style references out of images whose names say no character."""

from collections.abc import Container, Mapping, Sequence

import cv2
import numpy as np

from glyphsmith.samples.drawing import Patch
from glyphsmith.samples.recognition import Guess, features, guesses, is_told_by_size, likeness_to
from glyphsmith.samples.specks import without_specks

_MOST_PIECES, _MOST_GLYPHS = 600, 200
_LEAST_HEIGHT_PX = 16
_ENOUGH = 4
_LEAST_DIGIT_LIKENESS = 0.7


def are_numbered(named: Mapping[str, Patch]) -> bool:
    """Whether images named only by digits are a numbered series, and not those digits."""
    if not named or not all("0" <= char <= "9" for char in named):
        return False
    vectors = {char: features(patch.ink()) for char, patch in named.items()}
    as_named = np.median([likeness_to(char, vector) for char, vector in vectors.items()])
    as_other = np.median([guess.likeness for guess in guesses(list(vectors.values()))])
    return bool(as_named < min(_LEAST_DIGIT_LIKENESS, as_other - 0.12))


def recognised(patches: Sequence[Patch], taken: Container[str]) -> dict[str, tuple[int, Patch]]:
    """For each character made out that is not `taken`, which image shows it best, and its ink.

    An image may show one glyph, or several that do not touch.
    """
    if not patches:
        return {}
    wholes = [patch.with_ink(without_specks(patch.ink())) or patch for patch in patches]
    found: list[tuple[Guess, int, Patch]] = []
    for at, (whole, guess) in enumerate(zip(wholes, _guessed(wholes), strict=True)):
        parts = _parted(patches[at]) if len(found) < _MOST_GLYPHS else []
        part_guesses = _guessed(parts) if len(parts) > 1 else []
        # The parts of 川 and ы are like letters too, but not of a height or as like as the whole.
        if part_guesses and not guess.is_sure and _typical(part_guesses) > guess.likeness:
            found += [(g, at, part) for g, part in zip(part_guesses, parts, strict=True)]
        else:
            found.append((guess, at, whole))
    found = [entry for entry in found if entry[0].is_likely]
    # Taking an o for an O would halve its weight.
    plain = [entry for entry in found if not is_told_by_size(entry[0].char)]
    found = plain if len(plain) >= _ENOUGH else found
    ranked = sorted(found, key=lambda entry: entry[0].likeness)
    best = {guess.char: (at, patch) for guess, at, patch in ranked if guess.char not in taken}
    return dict(sorted(best.items()))


def _guessed(patches: Sequence[Patch]) -> list[Guess]:
    return guesses([features(patch.ink()) for patch in patches])


def _typical(found: Sequence[Guess]) -> float:
    return float(np.median([guess.likeness for guess in found]))


def _parted(patch: Patch) -> list[Patch]:
    """Each large piece of ink, with the smaller ones that lie over or under it."""
    ink = patch.ink()
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 0.5).astype(np.uint8))
    if not 2 < count <= _MOST_PIECES:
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
