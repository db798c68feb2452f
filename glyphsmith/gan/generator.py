"""The compact MA-Font generator. Its images are distance fields divided by their reach."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.gan.layers import (
    Adaptation,
    Encoder,
    MultiLevelAttention,
    Painter,
    StrokeTraits,
    StyledBlock,
    by_cell,
    conv,
    tokens,
    untokened,
    without_checkerboard,
)
from glyphsmith.gan.settings import ATTENTION, CO_ADAPTATION, SELF_ADAPTATION, NetworkSettings

_ATTENDED_REFERENCES = 8
"""Co-adaptation reads this many references; the style vector averages them all."""
_CHANGE_GAIN = 4.0
_TRAITS = 20


class StyleCode(NamedTuple):
    vector: Tensor
    """(styles, channels)"""
    regions: Tensor
    """(styles, positions, channels). Co-adaptation has nothing to rearrange without positions."""
    amounts: Tensor
    """(styles, traits)"""


class Generator(Painter):
    """Predicts a change to the content glyph's field, so it is legible from the start."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__(settings)
        width, trunk = settings.width, 2 * settings.width
        self.content_encoder = Encoder(1, width, settings.encoder_blocks)
        self.style_encoder = Encoder(3, width, settings.encoder_blocks)
        self.style_attention = self.unless(ATTENTION, MultiLevelAttention.compact(trunk))
        self.style_mapping = nn.Sequential(
            nn.Linear(trunk + _TRAITS, 2 * trunk), nn.SiLU(), nn.Linear(2 * trunk, trunk)
        )
        self.traits = StrokeTraits(width, _TRAITS)
        self.trait_gain = nn.Parameter(torch.ones(_TRAITS))
        self.self_adaptation = self.unless(SELF_ADAPTATION, Adaptation.compact(trunk))
        self.co_adaptation = self.unless(CO_ADAPTATION, Adaptation.compact(trunk))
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
        change = _CHANGE_GAIN * (styled - content)
        # Only the content's edge counts, and not where the reference is drawn quite otherwise.
        trust = torch.exp(-(content / 0.35).square()) / (1 + (change / 2).square())
        traits = self.traits(*self._encode_content(content))
        amounts = self.traits.amounts(
            *(
                part.reshape(styles, -1, part.shape[2])
                for part in (traits, by_cell(change), by_cell(trust))
            )
        )
        images = torch.stack([content + 1, styled + 1, change], -1).permute(0, 3, 1, 2)
        _, maps = self.style_encoder(images)
        if self.style_attention is None:
            pooled = maps.unflatten(0, (styles, count)).mean((1, 3, 4))
            maps = functional.avg_pool2d(maps, 2)
        else:
            pooled, maps = self.style_attention(maps, styles)
        vector = self.style_mapping(torch.cat([pooled, amounts], 1))
        regions = tokens(maps).unflatten(0, (styles, count))[:, :_ATTENDED_REFERENCES]
        return StyleCode(vector, regions.flatten(1, 2), amounts)

    def forward(self, content: Tensor, style: StyleCode) -> Tensor:
        """(styles, glyphs, 64, 64) content glyphs to the same glyphs in each style."""
        fine, coarse = self._encode_content(content.flatten(0, 1))
        maps = untokened(self.adapted(tokens(coarse), style.regions))
        vector = style.vector.repeat_interleave(content.shape[1], 0)
        for block in self.blocks:
            maps = block(maps, vector)
        maps = self.detail(self.up(maps) + fine, vector)
        measured = self.traits.summed(fine, coarse, self.trait_gain * style.amounts)
        cells = self.out(maps).float() / 4 + measured
        change = without_checkerboard(functional.pixel_shuffle(cells, 2))
        return content + change.reshape(content.shape) / _CHANGE_GAIN

    def _encode_content(self, content: Tensor) -> tuple[Tensor, Tensor]:
        # With 1 added, paper is 0, like the padding of the convolutions.
        maps: tuple[Tensor, Tensor] = self.content_encoder(content[:, None] + 1)
        return maps
