"""The modules of MA-Font. Equation numbers are those of its paper."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def conv(inputs: int, outputs: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, stride, 1)


def tokens(maps: Tensor) -> Tensor:
    """(batch, channels, height, width) to (batch, positions, channels)."""
    return maps.flatten(2).transpose(1, 2)


def whitened(features: Tensor) -> Tensor:
    """Zero mean and unit variance over the positions of (batch, positions, channels)."""
    centred = features - features.mean(1, keepdim=True)
    return centred * torch.rsqrt(centred.square().mean(1, keepdim=True) + 1e-3)


class Encoder(nn.Module):
    """Three convolutions. Returns the 32 px and the 16 px maps of a 64 px image."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.stem = nn.Conv2d(inputs, width, 6, 2, 2)
        self.down = conv(width, 2 * width, 2)
        self.mix = conv(2 * width, 2 * width)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        fine = functional.silu(self.stem(images))
        coarse = self.down(fine)
        return fine, coarse + self.mix(functional.silu(coarse))


class Adaptation(nn.Module):
    """Features take values from the places of a source that resemble them.

    With themselves as the source this is content self-adaptation (11, 12), and with the style as
    the source it is co-adaptation (13, 14).
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(channels, channels // 2) for _ in range(3))
        self.out = nn.Linear(channels // 2, channels)

    def forward(self, features: Tensor, source: Tensor) -> Tensor:
        """(groups * n, positions, channels) from (groups, positions, channels) of source."""
        plain = whitened(features)
        query = self.query(plain).reshape(len(source), -1, self.query.out_features)
        key = self.key(plain if source is features else whitened(source))
        # At these sizes plain products train faster than the fused attention kernel.
        attention = (query @ (key.mT * key.shape[2] ** -0.5)).softmax(2)
        taken = attention @ self.value(source)
        return features + self.out(taken).reshape(features.shape)


class ContextAttention(nn.Module):
    """Pools a map into a vector, with weights that know each region's context (4-7)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.context = Adaptation(channels)
        self.score = nn.Sequential(
            nn.Linear(channels, channels // 2), nn.Tanh(), nn.Linear(channels // 2, 1, bias=False)
        )

    def forward(self, regions: Tensor) -> Tensor:
        return (self.score(self.context(regions, regions)).softmax(1) * regions).sum(1)


class MultiLevelAttention(nn.Module):
    """Three context attentions on ever coarser maps, mixed by layer attention (8, 9)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.downs = nn.ModuleList(conv(channels, channels, 2) for _ in range(2))
        self.levels = nn.ModuleList(ContextAttention(channels) for _ in range(3))
        self.layer_score = nn.Linear(channels, 3)

    def forward(self, maps: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each of the 16 px maps, and their 8 px maps as tokens."""
        pyramid = [maps]
        for down in self.downs:
            pyramid.append(down(functional.silu(pyramid[-1])))
        vectors = [level(tokens(m)) for level, m in zip(self.levels, pyramid, strict=True)]
        shares = self.layer_score(pyramid[-1].mean((2, 3))).tanh().softmax(1)
        return (torch.stack(vectors, 1) * shares[..., None]).sum(1), tokens(pyramid[1])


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
        maps = self.out(functional.silu(self.mix(functional.silu(self.up(coarse) + fine))))
        return tokens(maps).reshape(len(maps), -1, len(self.log_ridge))

    def amounts(self, traits: Tensor, change: Tensor, trust: Tensor) -> Tensor:
        """(styles, traits) from (styles, pixels, traits) and two of (styles, pixels, 1)."""
        with torch.autocast(traits.device.type, enabled=False):
            traits = traits.float()
            weighted = (traits * (trust / (trust.sum(1, keepdim=True) + 1e-6))).mT
            normal = weighted @ traits + torch.diag(self.log_ridge.exp())
            return torch.linalg.solve(normal, weighted @ change)[..., 0]


def by_cell(images: Tensor) -> Tensor:
    """(batch, 64, 64) to (batch, 32 * 32 * 4, 1): the four pixels of each 32 px cell together."""
    return tokens(functional.pixel_unshuffle(images[:, None], 2)).reshape(len(images), -1, 1)


def without_checkerboard(images: Tensor) -> Tensor:
    """A 1-2-1 blur, which cancels the pattern that upsampling leaves and a tracer would follow."""
    padded = functional.pad(images, (1, 1, 1, 1))
    rows = padded[..., :-2, :] + 2 * padded[..., 1:-1, :] + padded[..., 2:, :]
    return (rows[..., :-2] + 2 * rows[..., 1:-1] + rows[..., 2:]) / 16
