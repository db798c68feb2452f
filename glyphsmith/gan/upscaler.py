"""The upscaler: from a coarse image of any size to a distance field four times as fine."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.frame import COARSE_PX, FINE_PX
from glyphsmith.gan.layers import conv
from glyphsmith.gan.settings import NetworkSettings

FACTOR = FINE_PX // COARSE_PX
_GUIDED_WIDTH = 16
"""The guided branch runs on every glyph of a font, and has the easier task."""
_CHANGE_GAIN = 4.0


class _Branch(nn.Module):
    def __init__(self, inputs: int, width: int, blocks: int) -> None:
        super().__init__()
        self.stem, self.out = conv(inputs, width), conv(width, FACTOR**2)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.ReLU(), conv(width, width), nn.ReLU(), conv(width, width))
            for _ in range(blocks)
        )
        for parameter in self.out.parameters():
            nn.init.zeros_(parameter)

    def forward(self, images: Tensor) -> Tensor:
        maps = self.stem(images.contiguous(memory_format=torch.channels_last))
        for block in self.blocks:
            maps = maps + block(maps)
        return functional.pixel_shuffle(self.out(maps), FACTOR)[:, 0].float()


def _enlarged(images: Tensor) -> Tensor:
    """Bicubic enlargement, as two matrix products: several times as fast as `interpolate`."""

    def matrix(size: int) -> Tensor:
        identity = torch.eye(size, device=images.device)[None, None]
        return functional.interpolate(identity, (size * FACTOR, size), mode="bicubic")[0, 0]

    with torch.autocast(images.device.type, enabled=False):
        return matrix(images.shape[1]) @ images @ matrix(images.shape[2]).T


class Upscaler(nn.Module):
    """Each branch corrects a bicubic estimate. Fields are divided by their reach."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        self.plain = _Branch(1, settings.width, settings.blocks)
        self.steered = _Branch(1 + FACTOR**2, _GUIDED_WIDTH, 1)

    def forward(self, ink: Tensor) -> Tensor:
        """From (n, height, width) ink between 0 and 1, grey or binarised."""
        return 0.4 * _enlarged(ink - 0.5) + self.plain(2 * ink[:, None]) / 2

    def guided(self, change: Tensor, guide: Tensor) -> Tensor:
        """Apply a coarse change to the fine field `guide`, whose corners and hairlines survive."""
        detail = functional.pixel_unshuffle(guide[:, None] + 1, FACTOR)
        images = torch.cat([_CHANGE_GAIN * change[:, None], detail], 1)
        return guide + _enlarged(change) + self.steered(images) / _CHANGE_GAIN
