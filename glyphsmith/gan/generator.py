"""The MA-Font generator. Its images are distance fields divided by their reach."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.gan.layers import (
    Adaptation,
    Encoder,
    MultiLevelAttention,
    StyledBlock,
    conv,
    tokens,
)
from glyphsmith.gan.settings import NetworkSettings

_ATTENDED_REFERENCES = 8
"""Co-adaptation reads this many references; the style vector averages them all."""
_DIFFERENCE_GAIN = 4.0


class StyleCode(NamedTuple):
    vector: Tensor
    """(styles, channels)"""
    regions: Tensor
    """(styles, positions, channels). Co-adaptation has nothing to rearrange without positions."""


class Generator(nn.Module):
    """Predicts a change to the content glyph's field, so that it is legible even untrained."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        width, trunk = settings.width, 2 * settings.width
        self.content_encoder = Encoder(1, width)
        self.style_encoder = Encoder(3, width)
        self.style_attention = MultiLevelAttention(trunk)
        self.style_mapping = nn.Sequential(
            nn.Linear(trunk, 2 * trunk), nn.SiLU(), nn.Linear(2 * trunk, trunk)
        )
        self.self_adaptation = Adaptation(trunk)
        self.co_adaptation = Adaptation(trunk)
        self.blocks = nn.ModuleList(StyledBlock(trunk, trunk) for _ in range(settings.blocks))
        self.up = nn.ConvTranspose2d(trunk, width, 2, 2)
        self.detail = StyledBlock(width, trunk)
        self.out = conv(width, 4)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                nn.init.kaiming_normal_(layer.weight, nonlinearity="linear")
        for parameter in self.out.parameters():
            nn.init.zeros_(parameter)

    def encode_style(self, references: Tensor) -> StyleCode:
        """From (styles, references, 2, 64, 64): each reference in the content face, then styled."""
        styles, count = references.shape[:2]
        content, styled = references.flatten(0, 1).unbind(1)
        images = torch.stack([content + 1, styled + 1, _DIFFERENCE_GAIN * (styled - content)], -1)
        vectors, regions = self.style_attention(self.style_encoder(images.permute(0, 3, 1, 2))[1])
        vector = self.style_mapping(vectors.unflatten(0, (styles, count)).mean(1))  # eq. 10
        regions = regions.unflatten(0, (styles, count))[:, :_ATTENDED_REFERENCES]
        return StyleCode(vector, regions.flatten(1, 2))

    def forward(self, content: Tensor, style: StyleCode) -> Tensor:
        """(styles, glyphs, 64, 64) content glyphs to the same glyphs in each style."""
        # With 1 added, paper is 0, like the padding of the convolutions.
        fine, coarse = self.content_encoder(content.flatten(0, 1)[:, None] + 1)
        features = tokens(coarse)
        features = self.co_adaptation(self.self_adaptation(features, features), style.regions)
        maps = features.transpose(1, 2).unflatten(2, coarse.shape[2:])
        vector = style.vector.repeat_interleave(content.shape[1], 0)
        for block in self.blocks:
            maps = block(maps, vector)
        maps = self.detail(self.up(maps) + fine, vector)
        change = functional.pixel_shuffle(self.out(functional.relu(maps)), 2)
        return content + change.reshape(content.shape).float() / _DIFFERENCE_GAIN
