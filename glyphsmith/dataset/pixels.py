"""The papers' training pairs: one content font, and six letters of the target's font."""

import string

import numpy as np

from glyphsmith.dataset.store import REFERENCES, TRAINING, Dataset
from glyphsmith.errors import GlyphsmithError

_LETTERS = [ord(char) for char in string.ascii_letters]
_NEARLY = 0.95


def font_named(dataset: Dataset, name: str, option: str) -> int:
    """By its family and style, or by the family alone if that has one font."""
    for key in (lambda font: font.name, lambda font: font.family):
        found = [n for n, font in enumerate(dataset.fonts) if key(font).lower() == name.lower()]
        if len(found) == 1 or (found and dataset.fonts[found[0]].name.lower() == name.lower()):
            return found[0]
    raise GlyphsmithError(
        f"{dataset.folder} has no one font named {name!r}. Give {option} a family and style "
        f"from its manifest.json, such as {dataset.fonts[0].name!r}."
    )


def usual_content_font(dataset: Dataset) -> int:
    """The plainest of the training fonts that have the most characters in common with the rest."""
    rows = dataset.index[dataset.training_rows(TRAINING)]
    served = np.bincount(rows["font"], np.bincount(rows["codepoint"])[rows["codepoint"]])
    return min(
        np.flatnonzero(served >= _NEARLY * served.max()).tolist(),
        key=lambda n: (
            not dataset.fonts[n].family.startswith("Noto Sans"),
            dataset.fonts[n].style != "Regular",
            -served[n],
        ),
    )


class PixelPairs:
    """Works on rows of the dataset, and reads no glyph."""

    def __init__(self, dataset: Dataset, content_font: int) -> None:
        self._dataset, self.content_font = dataset, content_font
        self._fonts, self._codes = dataset.index["font"], dataset.index["codepoint"]
        self._content = np.full(self._codes.max() + 1, -1)
        own = np.flatnonzero(self._fonts == content_font)
        self._content[self._codes[own]] = own
        # A font's references are its Latin letters or, with none, its first seen characters.
        letters = np.isin(self._codes, _LETTERS)
        lettered = np.bincount(self._fonts, letters) > 0
        seen = ~np.isin(self._codes, list(map(ord, dataset.unseen_characters)))
        rows = np.flatnonzero(np.where(lettered[self._fonts], letters, seen))
        counts = np.bincount(self._fonts[rows], minlength=len(dataset.fonts))
        self._shown, self._first = rows, counts.cumsum() - counts
        self._counts = counts.clip(max=len(_LETTERS))

    def contents(self, rows: np.ndarray) -> np.ndarray:
        """The content font's row for the character of each, or -1."""
        return self._content[self._codes[rows]]

    def references(self, font: int) -> np.ndarray:
        return self._shown[self._first[font] :][: self._counts[font]]

    def targets(self, split: str) -> np.ndarray:
        """The glyphs to draw: those of other scripts than Latin, if there are any."""
        rows = self._dataset.split(split)
        rows = rows[(self.contents(rows) >= 0) & (self._counts[self._fonts[rows]] > 0)]
        beyond_ascii = rows[self._codes[rows] > 0x7F]
        return beyond_ascii if (self._content[0x80:] >= 0).any() else rows

    def samples(self, targets: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(targets, 2 + REFERENCES) rows: the content, the target, and references drawn anew."""
        fonts = self._fonts[targets]
        counts = self._counts[fonts][:, None]
        lots = rng.random((len(targets), len(_LETTERS))) + (np.arange(len(_LETTERS)) >= counts)
        chosen = np.take_along_axis(lots.argsort(1), np.arange(REFERENCES) % counts, 1)
        references = self._shown[self._first[fonts][:, None] + chosen]
        return np.column_stack([self.contents(targets), targets, references])
