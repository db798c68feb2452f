"""What a kind of network trains on, what it is scored by, and what its sample sheets show."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from joblib import cpu_count
from torch import Tensor, nn

from glyphsmith.dataset import enlargements, episodes
from glyphsmith.dataset.ahead import Ahead, Source
from glyphsmith.dataset.store import TRAINING, UNSEEN_FONTS, Dataset
from glyphsmith.field import REACH_UNITS, coverage, resized
from glyphsmith.frame import FINE_PX
from glyphsmith.gan import objective
from glyphsmith.gan.critics import Shown
from glyphsmith.gan.pool import EpisodePool
from glyphsmith.gan.settings import Preset
from glyphsmith.gan.team import Team

Rows = list[tuple[str, list[np.ndarray]]]
SHEET_ROWS = 10
_SHEET_PX = 96


class Attempt(NamedTuple):
    losses: dict[str, Tensor]
    """Those that the preset gives no weight are only logged."""
    shown: Shown | None
    """For the critics."""


class Task(ABC):
    def __init__(self, preset: Preset, dataset: Dataset, seed: int, team: Team) -> None:
        self.preset, self.dataset, self.seed, self.team = preset, dataset, seed, team
        self.share = team.share(preset.styles)
        self.sheet_split = UNSEEN_FONTS if len(dataset.split(UNSEEN_FONTS)) else TRAINING
        # One worker keeps up with a CPU, and the others would only take its cores.
        wanted = min(preset.workers, 1) if team.device.type == "cpu" else preset.workers
        self.workers = max(0, min(wanted, cpu_count() // team.neighbours - 1))
        """Processes that draw training pairs. Their number changes nothing but the speed."""
        self._started: list[Ahead] = []

    @abstractmethod
    def batch(self, step: int) -> list[Tensor]:
        """This process's share, on its device. Each tensor has a row for each style."""

    @abstractmethod
    def attempt(self, network: nn.Module, batch: Sequence[Tensor]) -> Attempt:
        """On some rows of a batch."""

    @abstractmethod
    def sheet(self, network: nn.Module) -> Rows:
        """The same glyphs every time: of unseen fonts, if the dataset has any."""

    def close(self) -> None:
        for ahead in self._started:
            ahead.close()

    @property
    def _own_seed(self) -> int:
        """Each process draws pairs of its own."""
        return self.seed + (self.team.rank << 64)

    def _ahead(self, source: Source) -> Ahead:
        self._started.append(Ahead(source, self.dataset, self._own_seed, self.workers))
        return self._started[-1]

    def _tensors(self, arrays: Sequence[np.ndarray]) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.team.device) for array in arrays]


class FieldTask(Task):
    @cached_property
    def _pool(self) -> EpisodePool:
        preset, size = self.preset, self.team.size
        fresh = -(-preset.fresh_episodes // size)
        mix = episodes.Mix(preset.styles // size, preset.glyphs, preset.window, fresh)
        return EpisodePool(self._ahead(episodes.for_training), mix, self.team.device)

    @cached_property
    def _shown(self) -> list[Tensor]:
        source = episodes.Episodes(self.dataset, 0, self.sheet_split)
        return self._tensors(source.batch(0, SHEET_ROWS, 3))

    def batch(self, step: int) -> list[Tensor]:
        return self._pool.batch(self._own_seed, step)

    def attempt(self, network: Any, batch: Sequence[Tensor]) -> Attempt:
        references, targets, weights = batch
        content, target = targets.unbind(2)
        made = network(content, network.encode_style(references))
        losses = {
            "reconstruction": objective.reconstruction_loss(made, target, content, weights),
            "content_alone": objective.reconstruction_loss(content, target, content, weights),
            "smoothness": objective.smoothness_loss(made, content),
        }
        real, made, content = (
            objective.soft_ink(images[:, : self.preset.judged_glyphs])
            for images in (target, made, content)
        )
        styled = objective.soft_ink(references[:, :, 1])
        return Attempt(losses, Shown(real, made, content, styled, made))

    def sheet(self, network: Any) -> Rows:
        references, targets, _ = self._shown
        made = network(targets[:, :, 0], network.encode_style(references))
        triples = torch.stack([targets[:, :, 0], made, targets[:, :, 1]], 2).flatten(1, 2)
        rows = torch.cat([references[:, :3, 1], triples], 1).cpu().numpy() * REACH_UNITS
        label = "3 references, then\ncontent, made, target\nof 3 glyphs"
        return [(label, [coverage(resized(field, _SHEET_PX)) for field in row]) for row in rows]


class UpscalerTask(Task):
    @cached_property
    def _crops(self) -> enlargements.Crops:
        return enlargements.Crops(self._ahead(enlargements.for_training), self._own_seed)

    @cached_property
    def _shown(self) -> list[Tensor]:
        def source(dataset: Dataset, seed: int) -> Any:
            return enlargements.Glyphs(dataset, seed, self.sheet_split).fields

        crops = enlargements.Crops(Ahead(source, self.dataset, 0, 0), 0)
        return self._tensors(crops.batch(0, SHEET_ROWS))

    def batch(self, step: int) -> list[Tensor]:
        return self._tensors(self._crops.batch(step, self.preset.styles // self.team.size))

    def attempt(self, network: Any, batch: Sequence[Tensor]) -> Attempt:
        ink, field, guide, change, changed = batch
        losses = {
            "reconstruction": objective.upscaling_loss(network(ink), field, reach=0.4),
            "guided_reconstruction": objective.upscaling_loss(
                network.guided(change, guide), changed
            ),
        }
        return Attempt(losses, None)

    def sheet(self, network: Any) -> Rows:
        ink, field, guide, change, changed = self._shown
        shown = torch.stack([network(ink), field, guide, network.guided(change, guide), changed], 1)
        label = "input, made, target;\nguide, made, target"
        return [
            (label, [np.kron(coarse, np.ones((4, 4))), *coverage(row * REACH_UNITS, FINE_PX)])
            for coarse, row in zip(ink.cpu().numpy(), shown.cpu().numpy(), strict=True)
        ]
