"""A critic is one patch network, and a function that picks what it sees beside a glyph."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

from glyphsmith.dataset.episodes import REFERENCES

# From content (styles, glyphs, 64, 64) and styled references (styles, references, 64, 64)
# to (styles, glyphs, channels, 64, 64).
Context = Callable[[Tensor, Tensor], Tensor]


def _skeleton(content: Tensor) -> Tensor:
    """A blur of the content. Given its exact edge, a critic would reward any change at all."""
    coarse = functional.avg_pool2d(content, 8)
    return functional.interpolate(coarse, content.shape[2:], mode="bilinear")


CONTEXTS: dict[str, tuple[int, Context]] = {
    "content": (1, lambda content, _: _skeleton(content)[:, :, None]),
    "style": (
        REFERENCES,
        lambda content, refs: refs[:, None].expand(-1, content.shape[1], -1, -1, -1),
    ),
}


class Critic(nn.Module):
    def __init__(self, name: str, width: int) -> None:
        super().__init__()
        channels, self.context = CONTEXTS[name]
        layers: list[nn.Module] = []
        for inputs, outputs, stride in (
            (channels + 1, width, 2),
            (width, 2 * width, 2),
            (2 * width, 4 * width, 2),
            (4 * width, 1, 1),
        ):
            layers += [spectral_norm(nn.Conv2d(inputs, outputs, 4, stride, 1)), nn.LeakyReLU(0.2)]
        self.patches = nn.Sequential(*layers[:-1])

    def forward(self, glyphs: Tensor, content: Tensor, references: Tensor) -> Tensor:
        """(styles, glyphs, patches): positive where a patch looks real."""
        images = torch.cat([glyphs[:, :, None], self.context(content, references)], 2)
        scores = self.patches(images.flatten(0, 1).contiguous(memory_format=torch.channels_last))
        return scores.float().reshape(*glyphs.shape[:2], -1)
