"""A critic is one patch network, and a function that picks what it sees."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

from glyphsmith.dataset.store import REFERENCES
from glyphsmith.gan.layers import initialise_as_published
from glyphsmith.gan.settings import Preset

_PATCH_PX = 32
_BLUR_RANGE_PX = (2.0, 4.0)


class Shown(NamedTuple):
    """(styles, glyphs, 64, 64) images between -1 and 1."""

    real: Tensor
    made: Tensor
    content: Tensor
    references: Tensor
    """(styles, REFERENCES, 64, 64)"""
    shape: Tensor
    """What a shape decoder made. For other generators, `made`."""


class View(NamedTuple):
    """(images, channels, height, width)"""

    real: Tensor
    made: Tensor
    spoiled: tuple[Tensor, ...] = ()
    """Further negatives."""


def _each(images: Tensor) -> Tensor:
    return images.flatten(0, 1)[:, None]


def _references(shown: Shown) -> Tensor:
    return shown.references.repeat_interleave(shown.real.shape[1], 0)


def _beside(shown: Shown, context: Tensor) -> View:
    real, made = (torch.cat([_each(images), context], 1) for images in (shown.real, shown.made))
    return View(real, made)


def _skeleton(content: Tensor) -> Tensor:
    """A blur of a fitted content glyph. Given its exact edge, a critic would reward any change."""
    coarse = functional.avg_pool2d(content, 8)
    return functional.interpolate(coarse, content.shape[2:], mode="bilinear")


def _cropper(images: Tensor, count: int) -> Callable[[Tensor], Tensor]:
    """Cuts patches at the same random places of any such images, as (images, count, 32, 32)."""
    number, channels, side, _ = images.shape

    def drawn(*size: int, below: int) -> Tensor:
        return torch.randint(below, (*size, number, count, 1, 1), device=images.device)

    span = torch.arange(_PATCH_PX, device=images.device)
    top, left = drawn(2, below=side - _PATCH_PX + 1)
    at = (drawn(below=channels) * side + top + span[:, None]) * side + left + span
    return lambda source: source.flatten(1).gather(1, at.flatten(1)).view(at.shape)


def _blurred(images: Tensor) -> Tensor:
    """Each of (images, channels, height, width) by a Gaussian of its own radius."""
    sigmas = torch.empty(len(images), 1, 1, 1, device=images.device).uniform_(*_BLUR_RANGE_PX)
    at = torch.arange(images.shape[2], device=images.device)
    weights = (-(((at[:, None] - at) / sigmas).square()) / 2).softmax(3)
    return (weights @ images @ weights.mT).float()


def _patches(shown: Shown) -> View:
    """GAS-NeXt: four patches of the glyph, beside four of the references."""
    real, references = _each(shown.real), _references(shown)
    cut, context = _cropper(real, 4), _cropper(references, 4)(references)
    real, made, blurred = (
        torch.cat([cut(images), context], 1) for images in (real, _each(shown.made), _blurred(real))
    )
    return View(real, made, (blurred,))


def _reference_patches(shown: Shown) -> View:
    """AGIS-Net: two patches of the glyph, which must pass for patches of the references."""
    made, references = _each(shown.made), _references(shown)
    cut = _cropper(references, 2)
    return View(cut(references), _cropper(made, 2)(made), (cut(_blurred(references)),))


class Kind(NamedTuple):
    channels: int
    view: Callable[[Shown], View]
    term: str = "adversarial"
    """The network's loss that it adds to."""


CRITICS = {
    "content": Kind(2, lambda shown: _beside(shown, _each(_skeleton(shown.content)))),
    "source": Kind(2, lambda shown: _beside(shown, _each(shown.content))),
    "style": Kind(1 + REFERENCES, lambda shown: _beside(shown, _references(shown))),
    "shape": Kind(1, lambda shown: View(_each(shown.real), _each(shown.shape))),
    "texture": Kind(1, lambda shown: View(_each(shown.real), _each(shown.made))),
    "patches": Kind(8, _patches, "local"),
    "reference_patches": Kind(2, _reference_patches, "local"),
}


class Critic(nn.Module):
    def __init__(self, name: str, preset: Preset) -> None:
        super().__init__()
        inputs, self._normalised = CRITICS[name].channels, preset.critic_batch_norm
        layers: list[nn.Module] = []
        for depth, stride in enumerate(preset.critic_strides):
            outputs, norm = preset.critic_width * 2**depth, self._normalised and depth > 0
            layers.append(nn.Conv2d(inputs, outputs, 4, stride, 1, bias=not norm))
            layers += [nn.BatchNorm2d(outputs, track_running_stats=False)] if norm else []
            layers.append(nn.LeakyReLU(0.2))
            inputs = outputs
        self.patches = nn.Sequential(*layers, nn.Conv2d(inputs, 1, 4, 1, 1))
        if self._normalised:
            initialise_as_published(self)
        for layer in self.patches:
            if isinstance(layer, nn.Conv2d):
                spectral_norm(layer)

    def forward(self, groups: Sequence[Tensor]) -> Sequence[Tensor]:
        """Scores for the patches of each group of images: high where they look real."""
        if self._normalised:  # each group has batch statistics of its own
            return [self._scores(images) for images in groups]
        return self._scores(torch.cat(list(groups))).chunk(len(groups))

    def _scores(self, images: Tensor) -> Tensor:
        return self.patches(images.contiguous(memory_format=torch.channels_last)).float()
