"""What the published generators train on, and their losses."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from glyphsmith.dataset.pixels import PixelPairs, font_named, usual_content_font
from glyphsmith.dataset.store import TRAINING, Dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.gan import objective
from glyphsmith.gan.bitmaps import Bitmaps
from glyphsmith.gan.contextual import Perceiver, contextual_losses
from glyphsmith.gan.critics import Shown
from glyphsmith.gan.layers import warped
from glyphsmith.gan.settings import Preset
from glyphsmith.gan.tasks import SHEET_ROWS, Attempt, Rows, Task
from glyphsmith.gan.team import Team

_TURN_RADIANS, _ZOOM, _SHIFT = np.radians(5), 0.1, 0.1
"""The most that augmentation does. The shift is a share of half the side."""


def pixel_pairs(preset: Preset, dataset: Dataset) -> PixelPairs:
    if preset.content_font is None:
        return PixelPairs(dataset, usual_content_font(dataset))
    return PixelPairs(dataset, font_named(dataset, preset.content_font, "--content-font"))


def epoch_rows(preset: Preset, dataset: Dataset, pairs: PixelPairs) -> np.ndarray:
    """The targets of one epoch."""
    rows = pairs.targets(TRAINING)
    if preset.few_shot is not None:
        # As many draws of the font's own letters as there are other characters to draw.
        others = rows[dataset.index["font"][rows] == pairs.content_font]
        own = pairs.references(font_named(dataset, preset.few_shot, "--few-shot"))
        own = own[pairs.contents(own) >= 0]
        repeated = np.resize(own, max(len(others), len(own)))
        rows = np.concatenate([repeated, others]) if len(own) else own
    if not len(rows):
        raise GlyphsmithError(
            f"{dataset.fonts[pairs.content_font].name} has none of the characters to train on. "
            "Choose another font with --content-font."
        )
    return rows


class PixelTask(Task):
    def __init__(self, preset: Preset, dataset: Dataset, seed: int, team: Team) -> None:
        super().__init__(preset, dataset, seed, team)
        self._pairs, self._bitmaps = pixel_pairs(preset, dataset), Bitmaps(dataset, team.device)
        self._targets = epoch_rows(preset, dataset, self._pairs)
        self._order = lru_cache(2)(self._shuffled)
        source = preset.contextual_weights
        self._perceiver = Perceiver(source).to(team.device) if source else None

    def _shuffled(self, epoch: int) -> np.ndarray:
        return np.random.default_rng([self.seed, 4, epoch]).permutation(self._targets)

    def batch(self, step: int) -> list[Tensor]:
        """Content, target and references, and whether each target is the content's character."""
        preset, rng = self.preset, np.random.default_rng([self.seed, 5, step])
        places = np.divmod(step * preset.styles + np.arange(preset.styles), len(self._targets))
        targets = np.array(
            [self._order(epoch)[place] for epoch, place in zip(*places, strict=True)]
        )
        rows, known = self._samples(targets, rng)
        turn, zoom, *shift = rng.uniform(-1, 1, (4, len(rows)))
        cos, sin = (part(turn * _TURN_RADIANS) * (1 + zoom * _ZOOM) for part in (np.cos, np.sin))
        maps = np.array([[cos, -sin, shift[0] * _SHIFT], [sin, cos, shift[1] * _SHIFT]])
        images = self._bitmaps[rows[self.share]]
        if preset.augmented:
            # One map for all the images of a sample, or the target would not follow from the rest.
            moved = warped(images - 1, maps.transpose(2, 0, 1)[self.share], "bilinear")
            images = torch.where(moved < -1, -1.0, 1.0)
        return [images, torch.from_numpy(known[self.share]).to(images)]

    def _samples(self, targets: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        if self.preset.few_shot is None:
            return self._pairs.samples(targets, rng), np.ones(len(targets))
        # A character that is no reference has no target. The critics see a reference in its place.
        own = self._pairs.references(font_named(self.dataset, self.preset.few_shot, "--few-shot"))
        known = np.isin(targets, own)
        rows = self._pairs.samples(np.where(known, targets, rng.choice(own, len(targets))), rng)
        rows[:, 0] = self._pairs.contents(targets)
        return rows, known

    def attempt(self, network: Any, batch: Sequence[Tensor]) -> Attempt:
        images, known = batch
        content, target, references = images[:, :1], images[:, 1:2], images[:, 2:]
        stages = network.stages(content, network.encode_style(references))
        losses = {}
        for prefix, made in zip(("", "shape_"), stages[::-1], strict=False):
            losses[f"{prefix}reconstruction"] = objective.pixel_loss(made, target, known)
        losses["content_alone"] = objective.pixel_loss(content, target, known)
        if self._perceiver:
            found = contextual_losses(self._perceiver, stages[::-1], target)
            for prefix, loss in zip(("", "shape_"), found, strict=False):
                losses[f"{prefix}contextual"] = (loss * known).mean()
        return Attempt(losses, Shown(target, stages[-1], content, references, stages[0]))

    def sheet(self, network: Any) -> Rows:
        rng, targets = np.random.default_rng(0), self._pairs.targets(self.sheet_split)
        if self.preset.few_shot is not None or not len(targets):
            targets = self._targets
        images = self._bitmaps[self._samples(rng.choice(targets, SHEET_ROWS), rng)[0]]
        made = network(images[:, :1], network.encode_style(images[:, 2:]))
        rows = torch.cat([images[:, 2:], images[:, :1], made, images[:, 1:2]], 1)
        label = "references, then\ncontent, made, target"
        return [(label, list(row)) for row in ((1 - rows) / 2).cpu().numpy()]
