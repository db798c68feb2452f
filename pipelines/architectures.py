"""Remake the comparison in docs/research.md: python -m pipelines.architectures [PART...]

The parts are the four architectures and the two classifiers, which can run side by side. With none
named, it does all that is still missing, and then prints the table and draws the picture. It needs
the [evaluate] extra, and the dataset that pipelines.continue_model builds.
"""

import json
import sys
from dataclasses import asdict, replace

import numpy as np
import torch

import glyphsmith
from glyphsmith.dataset.store import SPLITS, UNSEEN_FONTS, Dataset
from glyphsmith.gan.device import choose_device
from glyphsmith.gan.presets import PRESETS
from glyphsmith.metrics import report
from glyphsmith.metrics.classifiers import COLUMNS, Classifier
from glyphsmith.progress import silent
from glyphsmith.proof.sheet import sheet
from glyphsmith.workflows.evaluate_splits import draughtsman_of, evaluate_splits
from pipelines import ROOT, WORK

DATA, FOLDER = WORK / "small-data", WORK / "architectures"
CONTENT_FONT = "Noto Sans CJK SC DemiLight"
EPOCHS, CLASSIFIER_EPOCHS, GLYPHS = 4, 6, 2048
PICTURED = ("Reggae One", "BIZ UDPMincho", "Smiley Sans", "Yusei Magic")
PICTURED_GLYPHS = 4


def train(part: str) -> None:
    if part in COLUMNS:
        device = choose_device("auto")
        Classifier(part, Dataset(DATA), FOLDER / "classifiers", CLASSIFIER_EPOCHS, device, silent)
    elif not (FOLDER / part / "scores.json").exists():
        glyphsmith.train(
            DATA,
            FOLDER / part,
            arch=part,
            preset="paper",
            epochs=EPOCHS,
            content_font=CONTENT_FONT,
            checkpoint_steps=1000,
            resume=True,
        )


def score(arch: str) -> list[report.SplitScore]:
    if not (path := FOLDER / arch / "scores.json").exists():
        found = evaluate_splits(
            DATA, path.parent, GLYPHS, FOLDER / "classifiers", CLASSIFIER_EPOCHS
        )
        for name, picture in found.pictures.items():
            path.with_name(name).write_bytes(picture)
        path.write_text(json.dumps(list(map(asdict, found.scores))))
    return [report.SplitScore(**row) for row in json.loads(path.read_bytes())]


def table() -> str:
    """The papers' two test sets. The baselines are the same in every run."""
    scores = {arch: score(arch) for arch in PRESETS}
    rows = []
    for split in list(SPLITS)[1:3]:
        rows += [s for s in scores["ma-font"] if s.split == split and s.method != report.MADE]
        for arch, own in scores.items():
            rows += [
                replace(s, method=arch) for s in own if (s.split, s.method) == (split, report.MADE)
            ]
    return report.split_table(rows)


def picture() -> bytes:
    dataset, rows = Dataset(DATA), {}
    fonts = [[font.family for font in dataset.fonts].index(family) for family in PICTURED]
    for arch in PRESETS:
        draughtsman = draughtsman_of(FOLDER / arch, dataset, "auto")
        targets = draughtsman.pairs.targets(UNSEEN_FONTS)
        targets = targets[dataset.index["codepoint"][targets] >= ord("一")]
        drawn = [
            draughtsman.draw(
                targets[dataset.index["font"][targets] == font][n::7][:PICTURED_GLYPHS]
            )
            for n, font in enumerate(fonts)
        ]
        rows["references"] = torch.cat([part.references[:PICTURED_GLYPHS] for part in drawn])
        rows[report.CONTENT] = torch.cat([part.content for part in drawn])
        rows[arch] = torch.cat([part.made for part in drawn])
    rows[report.DESIGNER] = torch.cat([part.real for part in drawn])
    return sheet([(label, list(1 - np.asarray(images))) for label, images in rows.items()])


def main() -> None:
    for part in sys.argv[1:] or (*PRESETS, *COLUMNS):
        train(part)
    if not sys.argv[1:]:
        print(table())
        (ROOT / "docs" / "architectures.png").write_bytes(picture())


if __name__ == "__main__":
    main()
