"""AGIS-Net's contextual loss, and the pretrained network that it looks through."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from glyphsmith.errors import GlyphsmithError
from glyphsmith.gan.layers import as_photographs, tokens

_BANDWIDTH, _EPSILON = 0.5, 1e-5
_WEIGHTS = "model.safetensors"
_VGG_STAGES = ((0, 2, None, 5, 7, None, 10, 12), (14, 16, None, 19, 21))
"""Up to relu3_2 and on to relu4_2: each convolution's place in VGG19, or None for pooling."""
_LAST_VGG_WEIGHT = "features.34.weight"
_LOADING_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    LookupError,
    RuntimeError,
    SafetensorError,
    UnpicklingError,
)


class Perceiver(nn.Module):
    """VGG19, or a Hugging Face ResNet as a stand-in, from a file, a folder or a hub name."""

    def __init__(self, source: str) -> None:
        super().__init__()
        try:
            weights = _weights(source)
            is_vgg = _LAST_VGG_WEIGHT in weights
            if not (is_vgg or any(name.startswith(("resnet.", "embedder.")) for name in weights)):
                raise ValueError("it holds neither VGG19 nor a Hugging Face ResNet")
            self.stages = _vgg(weights) if is_vgg else _resnet(source)
        except _LOADING_ERRORS as e:
            cause = str(e).strip().partition("\n")[0] or "it is cut short"
            raise GlyphsmithError(
                f"Cannot load {source} ({cause}). Give "
                "--contextual-weights a file, folder or hub name of VGG19, or microsoft/resnet-50."
            ) from e
        self.float().eval().requires_grad_(False)

    def forward(self, images: Tensor) -> list[Tensor]:
        """The 16 px and 8 px features, as tokens, of (n, 1, 64, 64) images between -1 and 1."""
        first = self.stages[0](as_photographs((images + 1) / 2))
        return [tokens(maps).float() for maps in (first, self.stages[1](first))]


def _from_extra(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise GlyphsmithError(
            f"These --contextual-weights need {module}. Give a file of VGG19's weights, "
            "or install the extra: pip install 'glyphsmith[evaluate]'."
        ) from error


def _weights(source: str) -> Mapping[str, Tensor]:
    path = Path(source, _WEIGHTS) if Path(source).is_dir() else Path(source)
    if not path.exists():
        if path.is_absolute() or path.suffix in (".pth", ".pt", ".safetensors"):
            raise FileNotFoundError(f"there is no {path.name}")
        path = Path(_from_extra("huggingface_hub").hf_hub_download(source, _WEIGHTS))
    if path.suffix == ".safetensors":
        return safetensors.torch.load_file(path)
    weights = torch.load(path, "cpu", weights_only=True)
    return weights if isinstance(weights, Mapping) else {}


def _vgg(weights: Mapping[str, Tensor]) -> nn.ModuleList:
    def layer(place: int | None) -> nn.Module:
        if place is None:
            return nn.MaxPool2d(2)
        own = {name: weights[f"features.{place}.{name}"] for name in ("weight", "bias")}
        conv = nn.Conv2d(own["weight"].shape[1], len(own["weight"]), 3, padding=1)
        conv.load_state_dict(own)
        return nn.Sequential(conv, nn.ReLU())

    return nn.ModuleList(nn.Sequential(*map(layer, stage)) for stage in _VGG_STAGES)


def _resnet(source: str) -> nn.ModuleList:
    transformers = _from_extra("transformers")
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # it would list the unused classifier
    network = transformers.ResNetModel.from_pretrained(source, use_safetensors=True)
    first, second, *_ = network.encoder.stages
    return nn.ModuleList([nn.Sequential(network.embedder, first), second])


def contextual_losses(perceiver: Perceiver, made: Sequence[Tensor], target: Tensor) -> list[Tensor]:
    """For each batch of made images, the (n,) means of -log CX over the perceiver's layers."""
    wanted = perceiver(target)
    return [
        -torch.stack(list(map(similarity, perceiver(images), wanted))).log().mean(0)
        for images in made
    ]


def similarity(made: Tensor, target: Tensor) -> Tensor:
    """CX of (n, positions, channels): whether each target feature has a match, wherever it lies."""
    with torch.autocast(made.device.type, enabled=False):
        centre = target.mean(1, keepdim=True)
        made, target = (functional.normalize(part - centre, dim=2) for part in (made, target))
        distances = (1 - made @ target.mT).clamp(min=0)
        relative = distances / (distances.amin(2, keepdim=True) + _EPSILON)
        return ((1 - relative) / _BANDWIDTH).softmax(2).amax(1).mean(1)
