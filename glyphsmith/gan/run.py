"""The folder that a training run writes. docs/formats.md describes it."""

import csv
import io
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from glyphsmith.dataset.store import Dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import write_files
from glyphsmith.gan import modelfile
from glyphsmith.gan.settings import Preset
from glyphsmith.gan.team import Team
from glyphsmith.gan.trainer import Trainer

CHECKPOINT, LOSSES, SHEETS = "checkpoint.safetensors", "losses.csv", "samples"
_LOG_STEPS = 50


@dataclass
class Run:
    folder: Path
    trainer: Trainer
    log: list[dict[str, float]] = field(default_factory=list)
    """Mean losses over each `_LOG_STEPS` steps. The last row may cover fewer."""
    start: dict[str, Any] | None = None
    """The training record of the model that the run began from, if it did."""

    @staticmethod
    def starting_from(model: Path, folder: Path, trainer: Trainer) -> "Run":
        remedy = "Give --start-from a model that was trained with the same preset and architecture."
        with modelfile.opened(modelfile.model_path(model), "model", remedy) as (weights, header):
            for network in (trainer.network, trainer.average):
                network.load_state_dict(weights)
            return Run(folder, trainer, start=header["training"])

    @staticmethod
    def resume(folder: Path, dataset: Dataset, team: Team) -> "Run":
        remedy = "Start a new run in another folder."
        with modelfile.opened(folder / CHECKPOINT, "checkpoint", remedy) as (tensors, header):
            if header["dataset"] != dataset.fingerprint():
                raise GlyphsmithError(
                    f"{folder} was trained on another dataset than {dataset.folder}. "
                    "Resume it with its own dataset, or start a new run in another folder."
                )
            trainer = Trainer(Preset.stored(header["preset"]), dataset, header["seed"], team)
            trainer.restore(tensors)
            return Run(folder, trainer, header["log"], header["start"])

    def record(self, losses: dict[str, float]) -> None:
        earlier = (self.trainer.step - 1) % _LOG_STEPS
        means = self.log.pop() if earlier else losses
        row = {
            name: means[name] + (loss - means[name]) / (earlier + 1)
            for name, loss in losses.items()
        }
        self.log.append({"step": self.trainer.step, **row})

    def save(self, sheet: bytes) -> None:
        trainer = self.trainer
        settings = {
            "preset": asdict(trainer.preset),
            "seed": trainer.seed,
            "dataset": trainer.dataset.fingerprint(),
            "start": self.start,
        }
        training = settings | {"steps": trainer.step, "fonts": self._credits()}
        write_files(
            {
                self.folder / CHECKPOINT: modelfile.encoded(
                    "checkpoint", trainer.state(), settings | {"log": self.log}
                ),
                self.folder / modelfile.MODEL_NAME: modelfile.encoded_model(
                    trainer.average, trainer.preset.architecture, training
                ),
                self.folder / LOSSES: self._table(),
                self.folder / SHEETS / f"{trainer.step:07}.png": sheet,
            }
        )

    def _credits(self) -> list[dict[str, Any]]:
        dataset = self.trainer.dataset
        named = (self.trainer.preset.content_font, self.trainer.preset.few_shot)
        seen = (
            font
            for number, font in enumerate(dataset.fonts)
            if number not in dataset.unseen_fonts or font.name in named
        )
        earlier = {tuple(font.values()) for font in (self.start or {}).get("fonts", ())}
        distinct = sorted(earlier | {(f.family, f.copyright, f.licence[:200]) for f in seen})
        return [dict(zip(("family", "copyright", "licence"), row, strict=True)) for row in distinct]

    def _table(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerows(self.log[0:1])
        writer.writerows([round(value, 6) for value in row.values()] for row in self.log)
        return text.getvalue().encode()
