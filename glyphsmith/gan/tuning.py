"""Fine-tuning a copy of the generator on one user's samples."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from glyphsmith.gan import objective
from glyphsmith.gan.device import fast_precision
from glyphsmith.gan.generator import Generator, StyleCode
from glyphsmith.gan.inference import on_all_cores
from glyphsmith.gan.layers import warped

BATCH, FOLDS, LEAST_REFERENCES = 6, 4, 10
MARGIN = 0.98
"""A tuned generator is kept if its error on hidden samples is under this share of the other's."""
_Network = TypeVar("_Network", bound=nn.Module)
_RATE = 2.5e-3
_SMOOTHNESS_WEIGHT = 3.0
_ADAM: dict[str, Any] = {
    "beta1": 0.8,
    "beta2": 0.99,
    "eps": 1e-8,
    "weight_decay": 0,
    "amsgrad": False,
    "maximize": False,
    "foreach": True,
}
_ZOOMS = (0.65, 1.15)
"""Ideographs have shorter and thinner strokes than letters, so samples are mostly shrunk."""


def parted(pairs: Tensor) -> tuple[Tensor, Tensor]:
    """Those to tune on, and those to hide."""
    hidden = torch.arange(len(pairs)) % FOLDS == 1
    return pairs[~hidden], pairs[hidden]


def tuned(
    network: Generator, code: StyleCode, pairs: Tensor, steps: int, rng: np.random.Generator
) -> Generator:
    """From (n, 2, 64, 64) aligned pairs. The style code stays as it is."""

    def halves() -> Sequence[Tensor]:
        return _varied(pairs[rng.choice(len(pairs), BATCH, replace=False)], rng).chunk(2)

    def loss(rival: Generator, some: Tensor) -> Tensor:
        content, target = some[None].unbind(2)
        with fast_precision(pairs.device):
            made = rival(content, code)
        error = objective.edge_errors(made, target, content).mean()
        return error + _SMOOTHNESS_WEIGHT * objective.smoothness_loss(made, content)

    return descended(network, _decoder, halves, loss, steps, _RATE)


def _decoder(network: Generator) -> list[nn.Module]:
    return [network.blocks, network.up, network.detail, network.out]


def descended(
    network: _Network,
    parts: Callable[[_Network], Iterable[nn.Module]],
    batch: Callable[[], Sequence[Tensor]],
    loss: Callable[[_Network, Tensor], Tensor],
    steps: int,
    peak_rate: float,
) -> _Network:
    """A copy, with some of its parts trained by Adam. Each piece of a batch has its own thread."""
    network = copy.deepcopy(network)
    parameters = [p.requires_grad_() for part in parts(network) for p in part.parameters()]
    # The functional Adam spares the seconds that the class takes to import torch's compiler.
    means, squares = ([torch.zeros_like(p) for p in parameters] for _ in range(2))
    counts = [torch.tensor(0.0) for _ in parameters]

    def gradients_of(piece: Tensor) -> Sequence[Tensor]:
        return torch.autograd.grad(loss(network, piece), parameters)

    with on_all_cores() as parallel_map:
        for step in range(steps):
            rate = peak_rate * min((step + 1) / 8, 2 * (1 - step / steps), 1)
            found = zip(*parallel_map(gradients_of, batch()), strict=True)
            gradients = [reduce(torch.add, each) for each in found]  # Adam ignores their scale
            with torch.no_grad():
                adam(parameters, gradients, means, squares, [], counts, lr=rate, **_ADAM)
    return network.requires_grad_(False)


def _varied(pairs: Tensor, rng: np.random.Generator) -> Tensor:
    """Zoomed and moved, so that strokes are learned and not where each letter has them."""
    zooms = torch.from_numpy(rng.uniform(*_ZOOMS, (len(pairs), 1, 1))).float()
    shifts = torch.from_numpy(rng.uniform(-0.25, 0.25, (len(pairs), 2, 1))).float()
    maps = torch.cat([torch.eye(2) / zooms, shifts], 2)
    moved = warped(pairs + 1, maps.numpy(), "bicubic") - 1
    # Distances shrink with the glyph, but the field still levels off at its reach.
    return (moved * torch.lerp(zooms[..., None], torch.ones(1), moved.square())).clamp(-1, 1)
