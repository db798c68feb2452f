"""A dataset to a trained generator."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

from glyphsmith.dataset.store import Dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, check_writable, remove_drafts
from glyphsmith.gan.device import choose_device
from glyphsmith.gan.modelfile import MODEL_NAME
from glyphsmith.gan.run import CHECKPOINT, Run
from glyphsmith.gan.settings import PRESETS
from glyphsmith.gan.trainer import Trainer
from glyphsmith.progress import Progress, silent
from glyphsmith.proof.sheet import sheet


@dataclass(frozen=True)
class TrainResult:
    run: Path
    model: Path
    steps: int
    """Since the run began, over all its sittings."""
    device: str
    losses: dict[str, float]
    """The last row of losses.csv."""


def train(
    data: StrPath,
    output: StrPath,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    device: str = "auto",
    resume: bool = False,
    preset: str | None = None,
    start_from: StrPath | None = None,
    seed: int | None = None,
    checkpoint_steps: int = 200,
    progress: Progress = silent,
) -> TrainResult:
    """Train MA-Font on the dataset `data`, in the run folder `output`.

    Stops after `minutes` or when the run has `steps` steps in all, whichever comes first, and with
    neither at the preset's length. A new run has the preset "compact" and the seed 0 by default.
    It begins with the weights of the model `start_from`, if that is given.
    """
    if any(limit is not None and not limit > 0 for limit in (minutes, steps, checkpoint_steps)):
        raise GlyphsmithError("minutes, steps and checkpoint_steps must be above 0.")
    deadline = math.inf if minutes is None else time.monotonic() + 60 * minutes
    run = _open_run(Path(output), Dataset(Path(data)), device, resume, preset, seed, start_from)
    trainer = run.trainer
    last_step = steps or (trainer.preset.steps if minutes is None else math.inf)
    finished = trainer.step >= last_step
    while not finished:
        losses = trainer.train()
        if not all(map(math.isfinite, losses.values())):
            raise GlyphsmithError(
                f"Training diverged at step {trainer.step}. {run.folder} keeps its last sound "
                "checkpoint. Start a new run with another --seed."
            )
        run.record(losses)
        spent = 1 - (deadline - time.monotonic()) / (60 * minutes) if minutes else 0.0
        share = min(1.0, max(spent, trainer.step / last_step))
        finished = share == 1
        if not finished and (trainer.step == 1 or trainer.step % checkpoint_steps == 0):
            run.save(sheet(trainer.sheet()))
        progress(
            f"Training: step {trainer.step}, loss {run.log[-1]['reconstruction']:.4f}", share, 1
        )
    run.save(sheet(trainer.sheet()))
    return TrainResult(
        run.folder, run.folder / MODEL_NAME, trainer.step, str(trainer.device), run.log[-1]
    )


def _open_run(
    folder: Path,
    dataset: Dataset,
    device: str,
    resume: bool,
    preset: str | None,
    seed: int | None,
    start_from: StrPath | None,
) -> Run:
    if preset is not None and preset not in PRESETS:
        raise GlyphsmithError(f"Unknown preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    check_writable(folder / CHECKPOINT)
    if (folder / CHECKPOINT).exists():
        if not resume:
            raise GlyphsmithError(
                f"{folder} holds a run. Continue it with --resume, or choose a new folder with -o."
            )
        run = Run.resume(folder, dataset, choose_device(device))
        if seed not in (None, run.trainer.seed) or (
            preset and PRESETS[preset] != run.trainer.preset
        ):
            raise GlyphsmithError(
                f"{folder} began with another seed or preset. Leave both out to resume it."
            )
        remove_drafts(folder)
        return run
    if (folder / MODEL_NAME).exists():
        raise GlyphsmithError(
            f"{folder} holds a model but no {CHECKPOINT} to resume. Choose a new folder with -o."
        )
    # Also with --resume: the run may have been killed before its first checkpoint.
    trainer = Trainer(PRESETS[preset or "compact"], dataset, seed or 0, choose_device(device))
    return (
        Run.starting_from(Path(start_from), folder, trainer) if start_from else Run(folder, trainer)
    )
