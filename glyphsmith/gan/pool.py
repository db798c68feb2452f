"""The latest episodes, kept on the device, so that a batch is only a look-up."""

import numpy as np
import torch
from torch import Tensor

from glyphsmith.dataset.ahead import Ahead
from glyphsmith.dataset.episodes import EPISODE_REFERENCES, EPISODE_TARGETS, Mix
from glyphsmith.frame import COARSE_PX


class EpisodePool:
    """An episode takes the place of the one that is a whole window older."""

    def __init__(self, episodes: Ahead, mix: Mix, device: torch.device) -> None:
        self._episodes, self._mix = episodes, mix
        self._references, self._targets = (
            torch.empty(mix.window, count, 2, COARSE_PX, COARSE_PX, device=device)
            for count in (EPISODE_REFERENCES, EPISODE_TARGETS)
        )
        self._weights = np.empty((mix.window, EPISODE_TARGETS), np.float32)
        self._held = np.full(mix.window, -1)

    def batch(self, seed: int, step: int) -> list[Tensor]:
        """The parts of an `episodes.Batch`."""
        self._episodes.expect(self._mix.latest(step))
        numbers, references, targets = self._mix.picks(seed, step, self._fetched_weights)
        slots = numbers[:, None] % self._mix.window
        at, device = torch.from_numpy, self._targets.device
        return [
            self._references[at(slots), at(references)],
            self._targets[at(slots), at(targets)],
            at(self._weights[slots, targets]).to(device),
        ]

    def _fetched_weights(self, number: int) -> np.ndarray:
        slot = number % self._mix.window
        if self._held[slot] != number:
            references, targets, self._weights[slot] = self._episodes.take(number)
            self._references[slot].copy_(torch.from_numpy(references))
            self._targets[slot].copy_(torch.from_numpy(targets))
            self._held[slot] = number
        return self._weights[slot]
