"""What each architecture trains on, what it is scored by, and what its sample sheets show."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from glyphsmith.dataset.enlargements import EnlargementSource
from glyphsmith.dataset.episodes import Episodes
from glyphsmith.dataset.store import SPLITS, Dataset
from glyphsmith.field import REACH_UNITS, coverage, resized
from glyphsmith.frame import FINE_PX
from glyphsmith.gan import objective
from glyphsmith.gan.settings import Preset

Rows = list[tuple[str, list[np.ndarray]]]
Judge = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]
"""Trains the critics on real and made glyphs, given content and references, and returns the
adversarial loss."""

_TRAINING, _, _UNSEEN, _ = SPLITS
_SHEET_ROWS, _SHEET_PX = 10, 96


class Task(ABC):
    def __init__(self, preset: Preset, dataset: Dataset, seed: int, device: torch.device) -> None:
        self.preset, self.dataset, self.seed, self.device = preset, dataset, seed, device
        self.sheet_split = _UNSEEN if len(dataset.split(_UNSEEN)) else _TRAINING

    def tensors(self, batch: Any) -> list[Tensor]:
        return [torch.from_numpy(getattr(batch, f.name)).to(self.device) for f in fields(batch)]

    @abstractmethod
    def losses(self, network: nn.Module, step: int, judge: Judge) -> dict[str, Tensor]:
        """On the step's batch. Those that the preset gives no weight are only logged."""

    @abstractmethod
    def sheet(self, network: nn.Module) -> Rows:
        """The same glyphs every time: of unseen fonts, if the dataset has any."""


class GeneratorTask(Task):
    @cached_property
    def _episodes(self) -> Episodes:
        return Episodes(self.dataset, self.seed, _TRAINING)

    @cached_property
    def _shown(self) -> list[Tensor]:
        return self.tensors(Episodes(self.dataset, 0, self.sheet_split).batch(0, _SHEET_ROWS, 3))

    def losses(self, network: Any, step: int, judge: Judge) -> dict[str, Tensor]:
        batch = self._episodes.batch(step, self.preset.styles, self.preset.glyphs)
        references, targets, weights = self.tensors(batch)
        content, target = targets.unbind(2)
        made = network(content, network.encode_style(references))
        judged = (images[:, : self.preset.judged_glyphs] for images in (target, made, content))
        return {
            "reconstruction": objective.reconstruction_loss(made, target, content, weights),
            "content_alone": objective.reconstruction_loss(content, target, content, weights),
            "smoothness": objective.smoothness_loss(made, content),
            "adversarial": judge(*map(objective.soft_ink, (*judged, references[:, :, 1]))),
        }

    def sheet(self, network: Any) -> Rows:
        references, targets, _ = self._shown
        made = network(targets[:, :, 0], network.encode_style(references))
        triples = torch.stack([targets[:, :, 0], made, targets[:, :, 1]], 2).flatten(1, 2)
        rows = torch.cat([references[:, :3, 1], triples], 1).cpu().numpy() * REACH_UNITS
        label = "3 references, then\ncontent, made, target\nof 3 glyphs"
        return [(label, [coverage(resized(field, _SHEET_PX)) for field in row]) for row in rows]


class UpscalerTask(Task):
    @cached_property
    def _source(self) -> EnlargementSource:
        return EnlargementSource(self.dataset, self.seed, _TRAINING)

    @cached_property
    def _shown(self) -> list[Tensor]:
        return self.tensors(
            EnlargementSource(self.dataset, 0, self.sheet_split).batch(0, _SHEET_ROWS)
        )

    def losses(self, network: Any, step: int, judge: Judge) -> dict[str, Tensor]:
        ink, field, guide, change, changed = self.tensors(
            self._source.batch(step, self.preset.styles)
        )
        return {
            "reconstruction": objective.upscaling_loss(network(ink), field, reach=0.4),
            "guided_reconstruction": objective.upscaling_loss(
                network.guided(change, guide), changed
            ),
        }

    def sheet(self, network: Any) -> Rows:
        ink, field, guide, change, changed = self._shown
        shown = torch.stack([network(ink), field, guide, network.guided(change, guide), changed], 1)
        label = "input, made, target;\nguide, made, target"
        return [
            (label, [np.kron(coarse, np.ones((4, 4))), *coverage(row * REACH_UNITS, FINE_PX)])
            for coarse, row in zip(ink.cpu().numpy(), shown.cpu().numpy(), strict=True)
        ]


TASKS: dict[str, type[Task]] = {"ma-font": GeneratorTask, "upscaler": UpscalerTask}
