"""A dataset to a trained generator."""

import math
import os
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from glyphsmith.dataset.store import Dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, check_writable, remove_drafts
from glyphsmith.gan.device import choose_device, training_on
from glyphsmith.gan.modelfile import MODEL_NAME
from glyphsmith.gan.recipe import Recipe
from glyphsmith.gan.run import CHECKPOINT, Run
from glyphsmith.gan.settings import Preset
from glyphsmith.gan.team import Team, joined_team
from glyphsmith.gan.trainer import Trainer
from glyphsmith.progress import Progress, silent
from glyphsmith.proof.sheet import sheet

_NO_CONTEXTUAL_LOSS = "The contextual loss is off, because the run has no --contextual-weights."


@dataclass(frozen=True)
class TrainResult:
    run: Path
    model: Path
    steps: int
    """Since the run began, over all its sittings."""
    device: str
    losses: dict[str, float]
    """The last row of losses.csv."""
    notes: tuple[str, ...] = ()
    """How the run falls short of its architecture."""
    rank: int = 0
    """This process's number under torchrun. The first writes the files."""


def train(
    data: StrPath,
    output: StrPath,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    device: str = "auto",
    resume: bool = False,
    arch: str | None = None,
    preset: str | None = None,
    without: str | Iterable[str] | None = None,
    l1_weight: float | None = None,
    adversarial_weight: float | None = None,
    batch: int | None = None,
    micro_batch: int | None = None,
    epochs: int | None = None,
    content_font: str | None = None,
    contextual_weights: StrPath | None = None,
    few_shot: str | None = None,
    start_from: StrPath | None = None,
    seed: int | None = None,
    workers: int | None = None,
    checkpoint_steps: int = 200,
    progress: Progress = silent,
) -> TrainResult:
    """Train a generator on the dataset `data`, in the run folder `output`.

    Stops after `minutes` or when the run has `steps` steps in all, whichever comes first, and with
    neither at the preset's length. A new run is "ma-font" at the preset "compact" with the seed 0
    by default. It begins with the weights of the model `start_from`, if that is given.
    docs/research.md describes the other options.
    """
    limits = {"minutes": minutes, "steps": steps, "checkpoint_steps": checkpoint_steps}
    limits |= {"batch": batch, "micro_batch": micro_batch, "epochs": epochs}
    for name, limit in limits.items():
        if limit is not None and not limit > 0:
            raise GlyphsmithError(f"{name} must be above 0.")
    began, folder, dataset = time.monotonic(), Path(output), Dataset(Path(data))
    source = None if contextual_weights is None else os.fspath(contextual_weights)
    losses = (l1_weight, adversarial_weight)
    recipe = Recipe(arch, preset, without, *losses, batch, epochs, content_font, source, few_shot)
    with joined_team(choose_device(device)) as team, training_on(team.device):
        if _holds_run(folder, resume, team):
            run = _resumed(folder, dataset, team, recipe, seed)
        else:
            run = _begun(folder, dataset, team, recipe, seed or 0, start_from)
        trainer = run.trainer
        trainer.preset = replace(
            trainer.preset, micro_batch=micro_batch or trainer.preset.micro_batch
        )
        if workers is not None:
            trainer.task.workers = max(workers, 0)
        notes = _notes(trainer.preset)
        with closing(trainer.task):
            last_step = _last_step(trainer.preset, steps, minutes)
            _train(run, last_step, began, minutes, checkpoint_steps, notes, progress)
    model = folder / MODEL_NAME
    return TrainResult(folder, model, trainer.step, str(team.device), run.log[-1], notes, team.rank)


def _notes(preset: Preset) -> tuple[str, ...]:
    lacking = preset.network.kind == "shape-and-texture" and not preset.contextual_weights
    return (_NO_CONTEXTUAL_LOSS,) if lacking else ()


def _last_step(preset: Preset, steps: int | None, minutes: float | None) -> float:
    if not preset.decay_share:
        return steps or (preset.steps if minutes is None or preset.epochs else math.inf)
    if steps and steps > preset.steps:
        raise GlyphsmithError(
            f"This run's learning rate reaches zero at step {preset.steps:,}. Give at most that "
            "many --steps, or go on in a new run with --start-from."
        )
    return steps or preset.steps


def _train(
    run: Run,
    last_step: float,
    began: float,
    minutes: float | None,
    checkpoint_steps: int,
    notes: tuple[str, ...],
    progress: Progress,
) -> None:
    trainer, team = run.trainer, run.trainer.team
    doing = "Training without the contextual loss" if notes else "Training"

    def save() -> None:
        if team.leads:
            run.save(sheet(trainer.sheet()))

    finished = trainer.step >= last_step
    while not finished:
        losses = trainer.train()
        if not all(map(math.isfinite, losses.values())):
            raise GlyphsmithError(
                f"Training diverged at step {trainer.step}. {run.folder} keeps its last sound "
                "checkpoint. Start a new run with another --seed."
            )
        run.record(losses)
        spent = team.leaders((time.monotonic() - began) / (60 * minutes)) if minutes else 0.0
        share = min(1.0, max(spent, trainer.step / last_step))
        finished = share == 1
        if not finished and (trainer.step == 1 or trainer.step % checkpoint_steps == 0):
            save()
        if team.leads:
            loss = run.log[-1]["reconstruction"]
            progress(f"{doing}: step {trainer.step}, loss {loss:.4f}", share, 1)
    save()


def _holds_run(folder: Path, resume: bool, team: Team) -> bool:
    if team.leads:
        check_writable(folder / CHECKPOINT)
    found = (folder / CHECKPOINT).exists()
    if team.leaders(found) != found:
        raise GlyphsmithError(
            f"Not all machines see the same {folder}. Give -o a folder that they share."
        )
    if found and not resume:
        raise GlyphsmithError(
            f"{folder} holds a run. Continue it with --resume, or choose a new folder with -o."
        )
    if not found and (folder / MODEL_NAME).exists():
        raise GlyphsmithError(
            f"{folder} holds a model but no {CHECKPOINT} to resume. Choose a new folder with -o."
        )
    # --resume with no checkpoint begins: the run may have been killed before its first one.
    return found


def _resumed(folder: Path, dataset: Dataset, team: Team, recipe: Recipe, seed: int | None) -> Run:
    run = Run.resume(folder, dataset, team)
    if seed not in (None, run.trainer.seed) or not recipe.agrees_with(run.trainer.preset, dataset):
        raise GlyphsmithError(
            f"{folder} began with another seed, preset or other settings. "
            "Leave them out to resume it."
        )
    if team.leads:
        remove_drafts(folder)
    return run


def _begun(
    folder: Path,
    dataset: Dataset,
    team: Team,
    recipe: Recipe,
    seed: int,
    start_from: StrPath | None,
) -> Run:
    preset = recipe.for_new_run(dataset, team)
    if preset.few_shot and not start_from:
        raise GlyphsmithError("--few-shot fine-tunes a trained model. Give it as --start-from.")
    trainer = Trainer(preset, dataset, seed, team)
    return (
        Run.starting_from(Path(start_from), folder, trainer) if start_from else Run(folder, trainer)
    )
