"""The published generators. They read and draw 64x64 pixels, with ink -1 and paper 1."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from glyphsmith.dataset.store import REFERENCES
from glyphsmith.frame import COARSE_PX
from glyphsmith.gan.layers import (
    Adaptation,
    ContextAttention,
    MultiLevelAttention,
    Painter,
    initialise_as_published,
    tokens,
    untokened,
)
from glyphsmith.gan.settings import ATTENTION, CO_ADAPTATION, SELF_ADAPTATION, NetworkSettings

_STYLE_NOISE = 0.02
_SCORE_CHANNELS = 100


class PixelPainter(Painter):
    """Its references are (styles, REFERENCES, 64, 64) styled glyphs."""

    def stages(self, content: Tensor, style: list[Tensor]) -> list[Tensor]:
        """What each decoder draws from (styles, glyphs, 64, 64) content. The last is the glyph."""
        raise NotImplementedError

    def forward(self, content: Tensor, style: list[Tensor]) -> Tensor:
        return self.stages(content, style)[-1]


def _normalised(layer: nn.Conv2d | nn.ConvTranspose2d) -> nn.Sequential:
    return nn.Sequential(layer, nn.BatchNorm2d(layer.out_channels), nn.ReLU())


def _mirrored(inputs: int, outputs: int, size: int, bias: bool = False) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, size, padding=size // 2, padding_mode="reflect", bias=bias)


def _halving(inputs: int, outputs: int) -> nn.Sequential:
    return _normalised(nn.Conv2d(inputs, outputs, 3, 2, 1, bias=False))


def _encoder(width: int) -> nn.Sequential:
    return nn.Sequential(
        _normalised(_mirrored(1, width, 7)),
        _halving(width, 2 * width),
        _halving(2 * width, 4 * width),
    )


class _Residual(nn.Sequential):
    def __init__(self, channels: int, dropout: float) -> None:
        super().__init__(
            _normalised(_mirrored(channels, channels, 3)),
            nn.Dropout(dropout),
            _mirrored(channels, channels, 3),
            nn.BatchNorm2d(channels),
        )

    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


def _attention(channels: int, averages_first: bool) -> MultiLevelAttention:
    return MultiLevelAttention(
        [_halving(channels, channels) for _ in range(2)],
        [ContextAttention(Adaptation.gated(channels), channels, _SCORE_CHANNELS) for _ in range(3)],
        nn.Sequential(nn.Flatten(), nn.Linear(channels * (COARSE_PX // 16) ** 2, 3)),
        averages_first,
    )


class Translator(PixelPainter):
    """MA-Font's Table 1. Without its two adaptation modules, it is FTransGAN and GAS-NeXt."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__(settings)
        width, trunk = settings.width, 4 * settings.width
        self.content_encoder, self.style_encoder = _encoder(width), _encoder(width)
        self.style_attention = self.unless(ATTENTION, _attention(trunk, settings.averages_first))
        self.self_adaptation = self.unless(SELF_ADAPTATION, Adaptation.published(trunk))
        self.co_adaptation = self.unless(CO_ADAPTATION, Adaptation.published(trunk))
        self.decoder = nn.Sequential(
            *(_Residual(2 * trunk, settings.dropout) for _ in range(settings.blocks)),
            *(
                _normalised(nn.ConvTranspose2d(inputs, inputs // 2, 3, 2, 1, 1, bias=False))
                for inputs in (2 * trunk, trunk)
            ),
            _mirrored(2 * width, 1, 7, bias=True),
        )
        initialise_as_published(self)

    def encode_style(self, references: Tensor) -> list[Tensor]:
        """A (styles, channels, 16, 16) map, and the regions that co-adaptation reads."""
        styles = len(references)
        maps = self.style_encoder(references.flatten(0, 1)[:, None])
        regions = tokens(maps).reshape(styles, -1, maps.shape[1])
        if self.style_attention is None:
            return [maps.unflatten(0, (styles, -1)).mean(1), regions]
        vector, _ = self.style_attention(maps, styles)
        # The vector alone is the same everywhere, which leaves co-adaptation nothing to rearrange.
        return [vector[..., None, None].expand(-1, -1, *maps.shape[2:]), regions + vector[:, None]]

    def stages(self, content: Tensor, style: list[Tensor]) -> list[Tensor]:
        spread, regions = style
        maps = self.content_encoder(content.flatten(0, 1)[:, None])
        maps = untokened(self.adapted(tokens(maps), regions))
        spread = spread.repeat_interleave(content.shape[1], 0)
        if self.training:
            spread = spread + _STYLE_NOISE * torch.randn_like(spread)
        joined = torch.cat([maps, spread.to(maps.dtype)], 1)
        drawn = self.decoder(joined.contiguous(memory_format=torch.channels_last))
        return [drawn.float().tanh().reshape(content.shape)]


def _u_step(layer: type[nn.Module], inputs: int, outputs: int, norm: bool) -> nn.Sequential:
    """Halves or doubles the side."""
    return nn.Sequential(
        layer(inputs, outputs, 4, 2, 1, bias=not norm),
        nn.InstanceNorm2d(outputs, affine=True) if norm else nn.Identity(),
        nn.LeakyReLU(0.2) if layer is nn.Conv2d else nn.ReLU(),
    )


class _Pyramid(nn.ModuleList):
    """An encoder that returns every level, from 32 px down to one."""

    def __init__(self, channels: list[int]) -> None:
        super().__init__(
            _u_step(nn.Conv2d, inputs, outputs, 0 < level < len(channels) - 2)
            for level, (inputs, outputs) in enumerate(pairwise(channels))
        )

    def forward(self, images: Tensor) -> list[Tensor]:
        levels = [images.contiguous(memory_format=torch.channels_last)]
        for layer in self:
            levels.append(layer(levels[-1]))
        return levels[1:]


class ShapeAndTexture(PixelPainter):
    """AGIS-Net: two decoders with skips from both encoders. The second also reads the first."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__(settings)
        widths = [settings.width * min(2**level, 8) for level in range(6)]
        self.content_encoder = _Pyramid([1, *widths])
        self.style_encoder = _Pyramid([REFERENCES, *widths])
        rising = list(pairwise([*widths[::-1], settings.width]))
        self.shape_decoder, self.texture_decoder = (
            nn.ModuleList(
                _u_step(nn.ConvTranspose2d, inputs * (sources if level else 2), outputs, True)
                for level, (inputs, outputs) in enumerate(rising)
            )
            for sources in (3, 4)
        )
        self.shape_out = _mirrored(settings.width, 1, 3, bias=True)
        self.texture_out = _mirrored(settings.width + 1, 1, 3, bias=True)
        initialise_as_published(self)

    def encode_style(self, references: Tensor) -> list[Tensor]:
        return self.style_encoder(references)

    def stages(self, content: Tensor, style: list[Tensor]) -> list[Tensor]:
        levels = zip(self.content_encoder(content.flatten(0, 1)[:, None]), style, strict=True)
        skips = [[own, styled.repeat_interleave(content.shape[1], 0)] for own, styled in levels]
        shape, texture = list[Tensor](), list[Tensor]()
        decoders = zip(self.shape_decoder, self.texture_decoder, skips[::-1], strict=True)
        for shape_step, texture_step, skip in decoders:
            texture = [texture_step(torch.cat([*texture, *shape, *skip], 1))]
            shape = [shape_step(torch.cat([*shape, *skip], 1))]
        grey = self.shape_out(*shape).float().tanh()
        final = self.texture_out(torch.cat([*texture, grey], 1)).float().tanh()
        return [grey.reshape(content.shape), final.reshape(content.shape)]
