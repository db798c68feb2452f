"""The modules of MA-Font. Equation numbers are those of its paper."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.gan.settings import NetworkSettings

_Module = TypeVar("_Module", bound=nn.Module)
_IMAGENET = ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))


def conv(inputs: int, outputs: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, stride, 1)


def tokens(maps: Tensor) -> Tensor:
    """(batch, channels, height, width) to (batch, positions, channels)."""
    return maps.flatten(2).transpose(1, 2)


def untokened(features: Tensor) -> Tensor:
    """The inverse of `tokens`, for square maps."""
    return features.transpose(1, 2).unflatten(2, (round(features.shape[1] ** 0.5), -1))


def warped(images: Tensor, maps: np.ndarray, mode: str) -> Tensor:
    """(n, channels, height, width) images read through (n, 2, 3) affine maps, with 0 outside."""
    grid = functional.affine_grid(
        torch.from_numpy(maps).float().to(images), list(images.shape), False
    )
    return functional.grid_sample(images, grid, mode, align_corners=False)


def as_photographs(images: Tensor) -> Tensor:
    """(n, 1, height, width) brightness from 0 to 1, as networks trained on ImageNet take it."""
    mean, deviation = images.new_tensor(_IMAGENET)[..., None, None]
    return (images - mean) / deviation


def initialise_as_published(network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d | nn.Linear | nn.BatchNorm2d):
            nn.init.normal_(layer.weight, float(isinstance(layer, nn.BatchNorm2d)), 0.02)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)


def whitened(features: Tensor, epsilon: float) -> Tensor:
    """Zero mean and unit variance over the positions of (batch, positions, channels)."""
    centred = features - features.mean(1, keepdim=True)
    return centred * torch.rsqrt(centred.square().mean(1, keepdim=True) + epsilon)


class Painter(nn.Module):
    """A generator. `encode_style` reads references once, and `forward` draws in that style."""

    style_attention: "MultiLevelAttention | None"
    self_adaptation: "Adaptation | None"
    co_adaptation: "Adaptation | None"

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        self.style_attention = self.self_adaptation = self.co_adaptation = None

    def encode_style(self, references: Tensor) -> Any:
        raise NotImplementedError

    def unless(self, left_out: str, module: _Module) -> _Module | None:
        return None if left_out in self.settings.without else module

    def adapted(self, features: Tensor, regions: Tensor) -> Tensor:
        """The content's tokens, after those adaptation modules that the generator has."""
        if self.self_adaptation is not None:
            features = self.self_adaptation(features, features)
        return features if self.co_adaptation is None else self.co_adaptation(features, regions)


class Encoder(nn.Module):
    """Three convolutions and some blocks. Returns the 32 px and the 16 px maps of a 64 px image."""

    def __init__(self, inputs: int, width: int, blocks: int) -> None:
        super().__init__()
        trunk = 2 * width
        self.stem = nn.Conv2d(inputs, width, 6, 2, 2)
        self.down = conv(width, trunk, 2)
        self.mix = conv(trunk, trunk)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.SiLU(), conv(trunk, trunk), nn.SiLU(), conv(trunk, trunk))
            for _ in range(blocks)
        )

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        fine = functional.silu(self.stem(images))
        coarse = self.down(fine)
        coarse = coarse + self.mix(functional.silu(coarse))
        for block in self.blocks:
            coarse = coarse + block(coarse)
        return fine, coarse


class _Gate(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.zeros(()))

    def forward(self, features: Tensor) -> Tensor:
        return self.gain * features


class Adaptation(nn.Module):
    """Features take values from the places of a source that resemble them.

    With themselves as the source this is content self-adaptation (11, 12), and with the style as
    the source it is co-adaptation (13, 14). With no `epsilon` to whiten by, it is self-attention.
    """

    def __init__(
        self, channels: int, keys: int, values: int, scale: float, epsilon: float | None
    ) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(channels, n) for n in (keys, keys, values))
        self.out = nn.Linear(values, channels) if epsilon else _Gate()
        self._scale, self._epsilon = scale, epsilon

    @staticmethod
    def compact(channels: int) -> "Adaptation":
        return Adaptation(channels, channels // 2, channels // 2, (channels // 2) ** -0.5, 1e-3)

    @staticmethod
    def published(channels: int) -> "Adaptation":
        return Adaptation(channels, channels, channels, 1.0, 1e-5)

    @staticmethod
    def gated(channels: int) -> "Adaptation":
        """SAGAN's self-attention (4)."""
        return Adaptation(channels, channels // 8, channels, 1.0, None)

    def forward(self, features: Tensor, source: Tensor) -> Tensor:
        """(groups * n, positions, channels) from (groups, positions, channels) of source."""
        plain = self._plain(features)
        query = self.query(plain).reshape(len(source), -1, self.query.out_features)
        key = self.key(plain if source is features else self._plain(source))
        value = self.value(source)
        if query.requires_grad:  # at these sizes plain products train faster than the fused kernel
            taken = (query @ (key.mT * self._scale)).softmax(2) @ value
        else:
            heads = query[:, None], key[:, None], value[:, None]
            taken = functional.scaled_dot_product_attention(*heads, scale=self._scale)[:, 0]
        return features + self.out(taken).reshape(features.shape)

    def _plain(self, features: Tensor) -> Tensor:
        return whitened(features, self._epsilon) if self._epsilon else features


class ContextAttention(nn.Module):
    """Pools a map into a vector, with weights that know each region's context (4-7)."""

    def __init__(self, context: Adaptation, channels: int, hidden: int) -> None:
        super().__init__()
        self.context = context
        self.score = nn.Sequential(
            nn.Linear(channels, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False), nn.Softmax(1)
        )

    def forward(self, regions: Tensor) -> Tensor:
        return (self.score(self.context(regions, regions)) * regions).sum(1)


class _ActivatedConv(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(functional.silu(input))


class _PooledLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.mean((2, 3)))


class MultiLevelAttention(nn.Module):
    """Three context attentions on ever coarser maps, mixed by layer attention (8-10)."""

    def __init__(
        self,
        downs: Sequence[nn.Module],
        levels: Sequence[ContextAttention],
        layer_score: nn.Module,
        averages_first: bool,
    ) -> None:
        super().__init__()
        self.downs, self.levels = nn.ModuleList(downs), nn.ModuleList(levels)
        self.layer_score, self._averages_first = layer_score, averages_first

    @staticmethod
    def compact(channels: int) -> "MultiLevelAttention":
        return MultiLevelAttention(
            [_ActivatedConv(channels, channels, 3, 2, 1) for _ in range(2)],
            [
                ContextAttention(Adaptation.compact(channels), channels, channels // 2)
                for _ in range(3)
            ],
            _PooledLinear(channels, 3),
            averages_first=False,
        )

    def forward(self, maps: Tensor, styles: int) -> tuple[Tensor, Tensor]:
        """From the 16 px maps of all references: a vector for each style, and the 8 px maps."""
        pyramid = [maps]
        for down in self.downs:
            pyramid.append(down(pyramid[-1]))
        pooled = [level(tokens(m)) for level, m in zip(self.levels, pyramid, strict=True)]
        vectors = torch.stack(pooled, 1).unflatten(0, (styles, -1))
        scores = self.layer_score(pyramid[-1]).unflatten(0, (styles, -1))
        scores = scores.mean(1, keepdim=True) if self._averages_first else scores.tanh()
        return (vectors * scores.softmax(2)[..., None]).sum(2).mean(1), pyramid[1]


class StyledBlock(nn.Module):
    """A residual block whose channels the style vector scales and shifts."""

    def __init__(self, channels: int, style_channels: int) -> None:
        super().__init__()
        self.first, self.second = conv(channels, channels), conv(channels, channels)
        self.modulation = nn.Linear(style_channels, 2 * channels)

    def forward(self, maps: Tensor, style: Tensor) -> Tensor:
        scale, shift = self.modulation(style)[..., None, None].chunk(2, 1)
        inner = torch.addcmul(shift, self.first(functional.silu(maps)), 1 + scale)
        return maps + self.second(functional.silu(inner))


class StrokeTraits(nn.Module):
    """Maps of the ways in which strokes can differ, such as weight, contrast and their ends.

    How much of each a style has is solved for by least squares on its references. This is not in
    the paper. Attention takes days of CPU time to learn to compare a reference with its content
    glyph; this compares them from the first step.
    """

    def __init__(self, width: int, traits: int) -> None:
        super().__init__()
        self.up = nn.ConvTranspose2d(2 * width, width, 2, 2)
        self.mix = conv(width, width)
        self.out = nn.Conv2d(width, 4 * traits, 1)
        self.log_ridge = nn.Parameter(torch.full((traits,), -5.0))

    def forward(self, fine: Tensor, coarse: Tensor) -> Tensor:
        """(batch, 32 * 32 * 4, traits) from an `Encoder`'s maps, in the order of `by_cell`."""
        maps = self.out(self._hidden(fine, coarse))
        return tokens(maps).reshape(len(maps), -1, len(self.log_ridge))

    def summed(self, fine: Tensor, coarse: Tensor, amounts: Tensor) -> Tensor:
        """(batch, 4, 32, 32): the traits times their (styles, traits) amounts, and never apart."""
        hidden, count = self._hidden(fine, coarse), amounts.shape[1]
        weights = amounts[:, None, None] @ self.out.weight.reshape(4, count, -1)
        biases = amounts @ cast(Tensor, self.out.bias).view(4, count).T
        features = tokens(hidden).reshape(len(amounts), -1, hidden.shape[1])
        sums = features @ weights[:, :, 0].mT + biases[:, None]
        return untokened(sums.reshape(len(hidden), -1, 4))

    def _hidden(self, fine: Tensor, coarse: Tensor) -> Tensor:
        return functional.silu(self.mix(functional.silu(self.up(coarse) + fine)))

    def amounts(self, traits: Tensor, change: Tensor, trust: Tensor) -> Tensor:
        """(styles, traits) from (styles, pixels, traits) and two of (styles, pixels, 1)."""
        with torch.autocast(traits.device.type, enabled=False):
            traits = traits.float()
            weighted = (traits * (trust / (trust.sum(1, keepdim=True) + 1e-6))).mT
            normal = weighted @ traits + torch.diag(self.log_ridge.exp())
            # Unlike `solve`, this does not make the CPU wait for a GPU.
            return torch.linalg.solve_ex(normal, weighted @ change).result[..., 0]


def by_cell(images: Tensor) -> Tensor:
    """(batch, 64, 64) to (batch, 32 * 32 * 4, 1): the four pixels of each 32 px cell together."""
    return tokens(functional.pixel_unshuffle(images[:, None], 2)).reshape(len(images), -1, 1)


def without_checkerboard(images: Tensor) -> Tensor:
    """A 1-2-1 blur, which cancels the pattern that upsampling leaves and a tracer would follow."""
    padded = functional.pad(images, (1, 1, 1, 1))
    rows = padded[..., :-2, :] + 2 * padded[..., 1:-1, :] + padded[..., 2:, :]
    return (rows[..., :-2] + 2 * rows[..., 1:-1] + rows[..., 2:]) / 16
