"""Models and checkpoints: safetensors with their settings. docs/formats.md describes them."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from glyphsmith.errors import GlyphsmithError
from glyphsmith.gan.generator import Generator
from glyphsmith.gan.pixel_generators import ShapeAndTexture, Translator
from glyphsmith.gan.settings import NetworkSettings
from glyphsmith.gan.upscaler import Upscaler

FORMAT = 2
MODEL_NAME = "model.safetensors"
NETWORKS: dict[str, Callable[[NetworkSettings], nn.Module]] = {
    "fields": Generator,
    "pixels": Translator,
    "shape-and-texture": ShapeAndTexture,
    "upscaler": Upscaler,
}
_HEADER_KEY = "glyphsmith"
_MODEL_REMEDY = f"Give --model a folder that `glyphsmith train` wrote, or the {MODEL_NAME} in it."
_Network = TypeVar("_Network", bound=nn.Module)


def encoded(kind: str, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> bytes:
    text = json.dumps({"kind": kind, "format": FORMAT, **header})
    # `contiguous` leaves some channels-last tensors as they are, and safetensors refuses those.
    plain = {name: t.detach().cpu().flatten().reshape(t.shape) for name, t in tensors.items()}
    return safetensors.torch.save(plain, {_HEADER_KEY: text})


@contextmanager
def opened(
    path: Path, kind: str, remedy: str
) -> Iterator[tuple[dict[str, Tensor], dict[str, Any]]]:
    """The tensors and header. Whatever the caller finds not to fit is reported as damage too."""
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {}).get(_HEADER_KEY, "{}"))
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        if header.get("kind") != kind:
            raise GlyphsmithError(f"{path} is not a glyphsmith {kind}. {remedy}")
        if header["format"] > FORMAT:
            raise GlyphsmithError(f"{path} is from a later glyphsmith. Upgrade glyphsmith.")
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise ValueError("some weights are not numbers")
        yield tensors, header
    except FileNotFoundError as error:
        raise GlyphsmithError(f"{path} does not exist. {remedy}") from error
    except (SafetensorError, OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise GlyphsmithError(f"{path} is not a readable {kind} ({cause}). {remedy}") from error


def encoded_model(network: Any, architecture: str, training: Mapping[str, Any]) -> bytes:
    # Batch statistics can exceed the range of half precision.
    weights = network.state_dict() | {name: p.half() for name, p in network.named_parameters()}
    header = {
        "architecture": architecture,
        "settings": asdict(network.settings),
        "training": training,
    }
    return encoded("model", weights, header)


def load_model(run_or_file: Path, expected: type[_Network]) -> _Network:
    path, remedy = model_path(run_or_file), _MODEL_REMEDY
    with opened(path, "model", remedy) as (weights, header), torch.random.fork_rng([]):
        settings = NetworkSettings.stored(header["settings"], header["architecture"])
        network = NETWORKS[settings.kind](settings)
        network.load_state_dict(weights)
    if not isinstance(network, expected):
        wanted = "upscaler" if expected is Upscaler else "generator"
        raise GlyphsmithError(f"{path} holds no {wanted}. {remedy}")
    return channels_last(network).eval().requires_grad_(False)


def training_of(run_or_file: Path) -> dict[str, Any]:
    with opened(model_path(run_or_file), "model", _MODEL_REMEDY) as (_, header):
        return dict(header["training"])


def trained_families(run_or_file: Path) -> list[str]:
    return [font["family"] for font in training_of(run_or_file).get("fonts", ())]


def model_path(run_or_file: Path) -> Path:
    return run_or_file / MODEL_NAME if run_or_file.is_dir() else run_or_file


def channels_last(module: Any) -> Any:
    return module.to(memory_format=torch.channels_last)
