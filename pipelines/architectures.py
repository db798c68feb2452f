"""Remake the comparison in docs/research.md: python -m pipelines.architectures [PART...]

The parts are the four architectures and the two classifiers, which can run side by side. With none
named, it does all that is still missing, and then prints the table and draws the picture. The part
`speed` times training steps instead. It needs the [evaluate] extra, and the dataset that
pipelines.continue_model builds. With no CUDA GPU it trains narrow networks and no classifiers.
"""

import json
import sys
import time
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

import glyphsmith
from glyphsmith.dataset.store import SPLITS, UNSEEN_FONTS, Dataset
from glyphsmith.gan.device import choose_device, training_on
from glyphsmith.gan.presets import PRESETS
from glyphsmith.gan.recipe import Recipe
from glyphsmith.gan.team import Team
from glyphsmith.gan.trainer import Trainer
from glyphsmith.metrics import report
from glyphsmith.metrics.classifiers import COLUMNS, Classifier
from glyphsmith.progress import silent
from glyphsmith.proof.sheet import sheet
from glyphsmith.workflows.evaluate_splits import draughtsman_of, evaluate_splits
from pipelines import ROOT, WORK

ON_GPU = torch.cuda.is_available()
DATA, FOLDER = WORK / "small-data", WORK / ("architectures" if ON_GPU else "narrow-architectures")
CLASSIFIERS = FOLDER / "classifiers" if ON_GPU else None
CONTENT_FONT = "Noto Sans CJK SC DemiLight"
CONTEXTUAL_WEIGHTS = {"agis-net": "microsoft/resnet-50"}
EPOCHS, CLASSIFIER_EPOCHS, GLYPHS = 4, 6, 2048
NARROW_STEPS = 500
PICTURED = ("Reggae One", "BIZ UDPMincho", "Smiley Sans", "Yusei Magic")
PICTURED_GLYPHS = 4
TIMED = (*((arch, "paper", 12) for arch in PRESETS), ("ma-font", "gpu", 200))


def train(part: str) -> None:
    if part in COLUMNS:
        if CLASSIFIERS:
            device = choose_device("auto")
            Classifier(part, Dataset(DATA), CLASSIFIERS, CLASSIFIER_EPOCHS, device, silent)
    elif not (FOLDER / part / "scores.json").exists():
        glyphsmith.train(
            DATA,
            FOLDER / part,
            arch=part,
            preset="paper" if ON_GPU else "narrow" if part == "ma-font" else "compact",
            epochs=EPOCHS if ON_GPU else None,
            steps=None if ON_GPU else NARROW_STEPS,
            content_font=CONTENT_FONT,
            contextual_weights=CONTEXTUAL_WEIGHTS.get(part),
            checkpoint_steps=1000,
            resume=True,
        )


class Pace(NamedTuple):
    weights: int
    step_s: float
    glyphs_per_s: float
    loader_share: float


def pace(data: Path, arch: str, name: str, steps: int) -> Pace:
    """The mean of `steps` steps after as many that warm up."""
    dataset, team = Dataset(data), Team(choose_device("auto"))
    recipe = Recipe(arch, name, contextual_weights=CONTEXTUAL_WEIGHTS.get(arch))
    trainer = Trainer(recipe.for_new_run(dataset, team), dataset, 0, team)
    batch, loading, stepping = trainer.task.batch, list[float](), list[float]()

    def timed_batch(step: int) -> list[torch.Tensor]:
        began, tensors = time.perf_counter(), batch(step)
        tensors[0].sum().item()  # waits for the device
        loading.append(time.perf_counter() - began)
        return tensors

    trainer.task.batch = timed_batch  # type: ignore[method-assign]
    with closing(trainer.task), training_on(team.device):
        for _ in range(2 * steps):
            began = time.perf_counter()
            trainer.train()
            stepping.append(time.perf_counter() - began)
    step_s, load_s = (float(np.mean(seconds[steps:])) for seconds in (stepping, loading))
    weights = sum(parameter.numel() for parameter in trainer.network.parameters())
    glyphs = trainer.preset.styles * trainer.preset.glyphs
    return Pace(weights, step_s, glyphs / step_s, load_s / step_s)


def score(arch: str) -> list[report.SplitScore]:
    if not (path := FOLDER / arch / "scores.json").exists():
        found = evaluate_splits(DATA, path.parent, GLYPHS, CLASSIFIERS, CLASSIFIER_EPOCHS)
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
    if sys.argv[1:] == ["speed"]:
        for timed in TIMED:
            print(*timed[:2], pace(DATA, *timed), flush=True)
        return
    for part in sys.argv[1:] or (*PRESETS, *COLUMNS):
        train(part)
    if not sys.argv[1:]:
        print(table())
        (ROOT / "docs" / "architectures.png").write_bytes(picture())


if __name__ == "__main__":
    main()
