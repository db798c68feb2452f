"""Fine-tuning a copy of the generator on one user's samples."""

import copy

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.gan import objective
from glyphsmith.gan.device import has_fast_bfloat16
from glyphsmith.gan.generator import Generator, StyleCode

_BATCH, _RATE = 6, 8e-4
_SMOOTHNESS_WEIGHT = 3.0
_ZOOMS = (0.65, 1.15)
"""Ideographs have shorter and thinner strokes than letters, so samples are mostly shrunk."""


def tuned(
    network: Generator, code: StyleCode, pairs: Tensor, steps: int, rng: np.random.Generator
) -> Generator:
    """From (n, 2, 64, 64) aligned pairs. The style code stays as it is."""
    network = copy.deepcopy(network)
    decoder = [network.blocks, network.up, network.detail, network.out]
    parameters = [p.requires_grad_() for part in decoder for p in part.parameters()]
    optimiser = torch.optim.Adam(parameters, betas=(0.8, 0.99), foreach=True)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 8, 2 * (1 - step / steps), 1)
        chosen = pairs[rng.choice(len(pairs), _BATCH, replace=False)]
        content, target = _varied(chosen, rng)[None].unbind(2)
        with torch.autocast("cpu", torch.bfloat16, has_fast_bfloat16(pairs.device)):
            made = network(content, code)
        loss = objective.edge_errors(made, target, content).mean()
        optimiser.zero_grad()
        (loss + _SMOOTHNESS_WEIGHT * objective.smoothness_loss(made, content)).backward()
        optimiser.step()
    return network.requires_grad_(False)


def _varied(pairs: Tensor, rng: np.random.Generator) -> Tensor:
    """Zoomed and moved, so that strokes are learned and not where each letter has them."""
    zooms = torch.from_numpy(rng.uniform(*_ZOOMS, (len(pairs), 1, 1))).float()
    shifts = torch.from_numpy(rng.uniform(-0.25, 0.25, (len(pairs), 2, 1))).float()
    maps = torch.cat([torch.eye(2) / zooms, shifts], 2)
    grid = functional.affine_grid(maps, list(pairs.shape), align_corners=False)
    moved = functional.grid_sample(pairs + 1, grid, "bicubic", align_corners=False) - 1
    # Distances shrink with the glyph, but the field still levels off at its reach.
    return (moved * torch.lerp(zooms[..., None], torch.ones(1), moved.square())).clamp(-1, 1)
