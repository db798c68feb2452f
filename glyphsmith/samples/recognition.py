"""Guessing which character a drawing is, so that it can be compared with the content faces."""

import string
import unicodedata
from collections.abc import Container, Iterable, Mapping
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from glyphsmith.charsets import RUSSIAN, is_wide, training_scripts
from glyphsmith.fit.library import ContentFace, content_faces
from glyphsmith.twins import drawing_for

_SIDE_PX, _CELLS, _DIRECTIONS = 48, 8, 8
RENDERED_EM_PX = 56
_ALPHABET_FACES = (
    *("sans-humanist", "sans-humanist-bold-italic", "sans-grotesque-black", "sans-geometric"),
    *("sans-school", "serif-text", "serif-text-italic", "serif-slab", "serif-black"),
    *("hand-comic", "hand-pen", "hand-script"),
)
_CJK_FACE = "sans-cjk"
_LEAST_LIKENESS, _SCRAWL_LIKENESS = 0.72, 0.6
"""Below these, a picture is taken for no character at all."""
_SURE_LIKENESS = 0.86
"""Above this, a letter is not looked for among the ideographs."""
_LEAST_CAPITALS, _LEAST_AGREEMENT = 16, 0.69
_RARER_COST = 0.03
"""A Latin letter is the likelier where another character has much the same shape."""
_SAME_IN_BOTH_CASES = "cosuvwxzlipj01жзиклмнптцчшщъыьэюягдвй"


class Guess(NamedTuple):
    char: str
    likeness: float
    """Up to 1."""

    @property
    def is_likely(self) -> bool:
        return self.likeness >= _LEAST_LIKENESS

    @property
    def is_possible(self) -> bool:
        """Any tangle of lines is somewhat like some ideograph."""
        return self.likeness >= (_LEAST_LIKENESS if is_wide(self.char) else _SCRAWL_LIKENESS)

    @property
    def is_sure(self) -> bool:
        return self.likeness > _SURE_LIKENESS


def features(ink: np.ndarray) -> np.ndarray:
    """Where the edges are and which way they face, with size taken out: a unit vector."""
    left, top, width, height = cv2.boundingRect((ink > ink.max() / 4).astype(np.uint8))
    crop = ink[top : top + height, left : left + width].astype(np.float32)
    # Narrow glyphs are widened only part of the way, or l, - and . would be one square.
    sides = np.array([width, height]) / max(width, height)
    columns, rows = np.maximum(((_SIDE_PX - 6) * sides**0.4).round().astype(int), 1)
    square = np.zeros((_SIDE_PX, _SIDE_PX), np.float32)
    x, y = (_SIDE_PX - columns) // 2, (_SIDE_PX - rows) // 2
    square[y : y + rows, x : x + columns] = cv2.resize(
        crop, (columns, rows), interpolation=cv2.INTER_AREA
    )
    soft = cv2.GaussianBlur(square, (0, 0), 0.8)
    gradient = np.dstack([cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)])
    gradient = gradient.reshape(-1, 2)
    # Each edge counts for the two directions that it lies between.
    facing = np.maximum(gradient @ _COMPASS - 0.7 * np.hypot(*gradient.T)[:, None], 0)
    pooled = _POOLING @ (_POOLING @ facing.reshape(_SIDE_PX, -1)).reshape(_CELLS, _SIDE_PX, -1)
    vector = np.sqrt(pooled).ravel()
    vector -= vector.mean()
    return vector / (np.linalg.norm(vector) or 1)


_ANGLES = np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
_COMPASS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)], np.float32)
_OFFSETS = (np.arange(_SIDE_PX) + 0.5) * _CELLS / _SIDE_PX - np.arange(_CELLS)[:, None] - 0.5
_POOLING = np.exp(-0.5 * (_OFFSETS / 0.55) ** 2).astype(np.float32)


class _Gallery(NamedTuple):
    chars: np.ndarray
    vectors: np.ndarray

    @staticmethod
    def of(names: Container[str], chars: Iterable[str]) -> "_Gallery":
        found = [
            (char, features(ink))
            for face in content_faces()
            if face.name in names
            for char in chars
            if (ink := _rendered(face, char)) is not None
        ]
        return _Gallery(*map(np.array, zip(*found, strict=True)))

    def nearest(self, vector: np.ndarray) -> Guess:
        likeness = self.vectors @ vector - _RARER_COST * ((self.chars > "z") | (self.chars < "A"))
        return Guess(str(self.chars[likeness.argmax()]), float(likeness.max()))


def _rendered(face: ContentFace, char: str) -> np.ndarray | None:
    holder = face.holder(char, "")
    return holder[0].render(holder[1], RENDERED_EM_PX)[0] if holder else None


@cache
def _letters() -> _Gallery:
    others = [char for char in RUSSIAN if drawing_for(char, "") == char]
    return _Gallery.of(_ALPHABET_FACES, [*string.ascii_letters, *string.digits, *others])


@cache
def _ideographs() -> _Gallery:
    scripts = training_scripts()
    kana = "".join(char for char in scripts["kana"] if "SMALL" not in unicodedata.name(char))
    return _Gallery.of([_CJK_FACE], kana + scripts["han"] + scripts["hangul"])


def guesses(vectors: list[np.ndarray]) -> list[Guess]:
    letters = [_letters().nearest(vector) for vector in vectors]
    if np.percentile([guess.likeness for guess in letters], 30) > _SURE_LIKENESS:
        return letters
    wide = [_ideographs().nearest(vector) for vector in vectors]
    # Samples tend to be of one script, which settles whether 口 is an O.
    leads = [a.likeness - b.likeness for a, b in zip(wide, letters, strict=True)]
    bias = float(np.clip(np.median(leads), -0.1, 0.1))
    return [a if lead + bias > 0 else b for a, b, lead in zip(wide, letters, leads, strict=True)]


def is_told_by_size(char: str) -> bool:
    """Whether only its size tells it from another character."""
    return char.lower() in _SAME_IN_BOTH_CASES


def likeness_to(char: str, vector: np.ndarray) -> float:
    """To a Latin letter in either case, or to a digit."""
    gallery = _letters()
    return float((gallery.vectors[np.isin(gallery.chars, [char, char.swapcase()])] @ vector).max())


def are_symbols(capitals: Mapping[str, np.ndarray]) -> bool:
    """Whether Latin capitals are hardly more like their own letters than like any others."""
    if len(chars := list(capitals)) < _LEAST_CAPITALS:
        return False
    vectors = np.array([features(ink) for ink in capitals.values()])
    gallery, letters = _letters(), np.char.upper(_letters().chars)
    # Without what they all share, a frame or an outline does not hide the letters.
    likeness = (vectors - vectors.mean(axis=0)) @ (gallery.vectors - gallery.vectors.mean(axis=0)).T
    best = np.array([likeness[:, letters == char].max(axis=1) for char in chars])
    agreement = (best < best.diagonal()).sum() / (best.size - len(chars))  # 0.5 by chance
    return bool(agreement < _LEAST_AGREEMENT)
