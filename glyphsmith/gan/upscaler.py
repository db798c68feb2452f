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
        # This is pixel_shuffle, which takes twice as long on this layout.
        cells = self.out(maps).permute(0, 2, 3, 1).unflatten(3, (FACTOR, FACTOR))
        return cells.transpose(2, 3).flatten(3).flatten(1, 2).float()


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
        return guide + _enlarged(change) + self._correction(change, guide) / _CHANGE_GAIN

    def guided_at(self, change: Tensor, guide: Tensor, places: Tensor) -> Tensor:
        """The same at (n, count, 2) places from -1 to 1, in half the time of the whole field."""

        def read(images: Tensor, mode: str = "bilinear") -> Tensor:
            found = functional.grid_sample(images[:, None], places[:, None], mode, "border", False)
            return found[:, 0, 0]

        correction = read(self._correction(change, guide)) / _CHANGE_GAIN
        return read(guide) + read(change, "bicubic") + correction

    def _correction(self, change: Tensor, guide: Tensor) -> Tensor:
        # This is pixel_unshuffle, straight into the layout that the convolutions take.
        count, rows, columns = change.shape
        images = guide.new_empty(count, rows, columns, 1 + FACTOR**2)
        images[..., 0] = _CHANGE_GAIN * change
        cells = guide.reshape(count, rows, FACTOR, columns, FACTOR).transpose(2, 3)
        torch.add(cells, 1, out=images[..., 1:].unflatten(3, (FACTOR, FACTOR)))
        correction: Tensor = self.steered(images.permute(0, 3, 1, 2))
        return correction
