"""One user's style, for the published generators, which draw each glyph anew."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glyphsmith.dataset.store import REFERENCES
from glyphsmith.gan import objective
from glyphsmith.gan.device import CPU, fast_precision
from glyphsmith.gan.inference import device_of
from glyphsmith.gan.pixel_generators import PixelPainter, ShapeAndTexture
from glyphsmith.gan.tuning import BATCH, LEAST_REFERENCES, MARGIN, descended, parted

_RATE = 2e-4
_SHAPE_SHARE = 0.5
"""AGIS-Net weighs the shape decoder's L1 half as much as the glyph's."""


class PixelStyle(NamedTuple):
    network: PixelPainter
    code: list[Tensor]
    strength: float
    tuned: bool

    @torch.inference_mode()
    def ink(self, fields: np.ndarray) -> np.ndarray:
        """From (n, 64, 64) content fields to the styled glyphs, with ink 1 and paper 0."""
        content = _binarised(fields)[None].to(device_of(self.network))
        with fast_precision(content.device):
            made = self.network(content, self.code)[0]
        return ((1 - made) / 2).cpu().numpy()


def _binarised(fields: np.ndarray) -> Tensor:
    return torch.from_numpy(np.where(fields > 0, -1, 1)).float()


def pixel_style(
    network: PixelPainter, references: np.ndarray, rng: np.random.Generator, tuning_steps: int
) -> PixelStyle:
    """From (n, 2, 64, 64) fields. AGIS-Net is fine-tuned on them, if that helps on hidden ones."""
    pairs = _binarised(references)

    def encoded(rival: PixelPainter, shown: Tensor) -> list[Tensor]:
        return rival.encode_style(
            shown[None, np.resize(rng.permutation(len(shown)), REFERENCES), 1]
        )

    if not (
        isinstance(network, ShapeAndTexture) and tuning_steps and len(pairs) >= LEAST_REFERENCES
    ):
        return PixelStyle(network, encoded(network, pairs), 1.0, False)
    shown, hidden = parted(pairs)

    def error(rival: PixelPainter, code: list[Tensor], some: Tensor) -> Tensor:
        with fast_precision(CPU):
            stages = rival.stages(some[None, :, 0], code)
        shape, glyph = (objective.pixel_loss(s, some[None, :, 1], torch.ones(1)) for s in stages)
        return glyph + _SHAPE_SHARE * shape

    def batch() -> list[Tensor]:
        return [shown[rng.choice(len(shown), BATCH, False)]]

    def loss(rival: PixelPainter, some: Tensor) -> Tensor:
        return error(rival, encoded(rival, shown), some)

    rivals = network, descended(network, lambda whole: [whole], batch, loss, tuning_steps, _RATE)
    codes = [encoded(rival, shown) for rival in rivals]
    plain, taught = (float(error(*each, hidden)) for each in zip(rivals, codes, strict=True))
    won = taught < MARGIN * plain
    return PixelStyle(rivals[won], codes[won], 1.0, won)
