"""A generator scored on each split of a dataset, by the papers' measures."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from glyphsmith.dataset.pixels import PixelPairs, font_named, usual_content_font
from glyphsmith.dataset.splits import family_key
from glyphsmith.dataset.store import SPLITS, UNSEEN_FONTS, Dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.gan.device import choose_device
from glyphsmith.gan.layers import Painter
from glyphsmith.gan.modelfile import load_model, training_of
from glyphsmith.metrics import figures, published
from glyphsmith.metrics.classifiers import COLUMNS, Classifier
from glyphsmith.metrics.drawing import Draughtsman, Drawn
from glyphsmith.metrics.report import CONTENT, DESIGNER, MADE, SplitScore
from glyphsmith.progress import Progress, silent
from glyphsmith.proof.sheet import sheet

PICTURE, ATTENTION = "splits.png", "attention.png"
_PICTURED_FONTS, _PICTURED_GLYPHS = 6, 4


@dataclass(frozen=True)
class SplitReport:
    scores: list[SplitScore]
    protocol: dict[str, Any]
    pictures: dict[str, bytes]
    """By file name."""


def evaluate_splits(
    data: Path,
    model: Path,
    glyphs: int,
    classifiers: Path | None,
    classifier_epochs: int,
    device: str = "auto",
    progress: Progress = silent,
) -> SplitReport:
    """Up to `glyphs` of each split. Accuracy and FID need a folder for the `classifiers`."""
    dataset, where = Dataset(data), choose_device(device)
    draughtsman = draughtsman_of(model, dataset, device)
    targets = _targets(dataset, draughtsman.pairs, training_of(model), glyphs)
    judges = {
        name: Classifier(name, dataset, classifiers, classifier_epochs, where, progress)
        for name in COLUMNS
        if classifiers
    }
    scores, rows, done = list[SplitScore](), list[Any](), 0
    for split, fonts in targets.items():
        parts = []
        for own in fonts:
            progress(f"Drawing {split}", done, sum(map(len, targets.values())))
            parts.append(draughtsman.draw(own))
            done += 1
        scores += _scores(split, Drawn.joined(parts), np.concatenate(fonts), judges)
        for own, part in list(zip(fonts, parts, strict=True))[:: -(-len(fonts) // _PICTURED_FONTS)]:
            font = dataset.fonts[dataset.index["font"][own[0]]]
            rows.append((f"{font.name}\n{split}", part.pictured(_PICTURED_GLYPHS)))
    pictures = {PICTURE: sheet(rows)}
    fonts = targets.get(UNSEEN_FONTS) or next(iter(targets.values()))
    shown = np.array([own[-1] for own in fonts[:: -(-len(fonts) // _PICTURED_FONTS)]])
    if maps := figures.attention_maps(draughtsman, shown):
        pictures[ATTENTION] = maps
    protocol = {
        "content_font": dataset.fonts[draughtsman.pairs.content_font].name,
        "trained_on_this_dataset": training_of(model).get("dataset") == dataset.fingerprint(),
        "classifier_epochs": {name: judge.epochs for name, judge in judges.items()},
    }
    return SplitReport(scores, protocol, pictures)


def draughtsman_of(model: Path, dataset: Dataset, device: str) -> Draughtsman:
    """With the content font that the model was trained on, if the dataset has it."""
    network, font = load_model(model, Painter), None
    if name := training_of(model).get("preset", {}).get("content_font"):
        with suppress(GlyphsmithError):
            font = font_named(dataset, name, "")
    pairs = PixelPairs(dataset, usual_content_font(dataset) if font is None else font)
    return Draughtsman(network, dataset, pairs, choose_device(device))


def _targets(
    dataset: Dataset, pairs: PixelPairs, training: Mapping[str, Any], glyphs: int
) -> dict[str, list[np.ndarray]]:
    """For each split that has any, the rows to draw of each font."""
    tuned_on = np.empty(0, int)
    if name := training.get("preset", {}).get("few_shot"):
        # Fine-tuning saw only the font's references, and its other glyphs are what it is for.
        training = training["start"]
        with suppress(GlyphsmithError):
            tuned_on = pairs.references(font_named(dataset, name, ""))
    known = {family_key(font["family"]) for font in training.get("fonts", ())}
    flattering = [n for n in dataset.unseen_fonts if family_key(dataset.fonts[n].family) in known]
    fonts, targets = dataset.index["font"], {}
    for split in SPLITS:
        rows = pairs.targets(split)
        rows = rows[~np.isin(fonts[rows], [pairs.content_font, *flattering])]
        rows = np.setdiff1d(rows, tuned_on)
        rows = np.sort(np.random.default_rng(0).permutation(rows)[:glyphs])
        if len(rows):
            targets[split] = np.split(rows, np.flatnonzero(np.diff(fonts[rows])) + 1)
    if not targets:
        raise GlyphsmithError(
            f"No font of {dataset.folder} shares characters with its content font, "
            f"{dataset.fonts[pairs.content_font].name}. Build it again with more fonts."
        )
    return targets


def _scores(
    split: str, drawn: Drawn, rows: np.ndarray, judges: Mapping[str, Classifier]
) -> Iterator[SplitScore]:
    real = {name: judge.read(drawn.real) for name, judge in judges.items()}
    for method, images in ((CONTENT, drawn.content), (MADE, drawn.made), (DESIGNER, drawn.real)):
        measures: dict[str, Any] = {}
        if method != DESIGNER:
            measures |= published.pixel_measures(images, drawn.real)
        for name, judge in judges.items():
            features, labels = real[name] if method == DESIGNER else judge.read(images)
            measures[f"{name}_accuracy"] = float((labels == judge.labels[rows]).mean())
            if method == MADE:
                measures[f"{name}_fid"] = published.frechet_distance(features, real[name][0])
        if measures:
            yield SplitScore(split, method, len(rows), **measures)
