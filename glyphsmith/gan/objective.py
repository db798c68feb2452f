"""The losses: the paper's equations 15-19 in their hinge form, on distance fields."""

import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.field import REACH_UNITS

_EDGE_SOFTNESS_UNITS = 14.0


def soft_ink(fields: Tensor) -> Tensor:
    """From -1 for paper to 1 for ink. Unlike a field, it shows only where the edge is."""
    return torch.tanh(fields * (REACH_UNITS / _EDGE_SOFTNESS_UNITS))


def _weighted(errors: Tensor, weights: Tensor) -> Tensor:
    return (errors.flatten(2).mean(2) * weights).mean()


def reconstruction_loss(made: Tensor, target: Tensor, content: Tensor, weights: Tensor) -> Tensor:
    """L1 near the edges (18). All but `weights` are (styles, glyphs, 64, 64)."""
    # Far from both edges a field says nothing of style. The band does not depend on what was made,
    # so it cannot be escaped by fading a stroke.
    band = 0.05 + torch.exp(-(torch.minimum(target.abs(), content.abs()) / 0.4).square())
    return _weighted(band * (made - target).abs(), weights)


def edge_loss(made: Tensor, target: Tensor, reach: float = 1.0) -> Tensor:
    """L1 close to the target's edge, for the upscaler. Beyond `reach` the field is flat."""
    near = 0.1 + torch.exp(-(target / 0.2).square())
    return (near * (made - target.clamp(-reach, reach)).abs()).mean()


def smoothness_loss(made: Tensor, content: Tensor) -> Tensor:
    """Ripples in the change along the content's edges, which would be traced as wobble."""
    (down, right), (change_down, change_right) = (
        (
            (i[..., 1:, 1:] - i[..., :-1, 1:] + i[..., 1:, :-1] - i[..., :-1, :-1]),
            (i[..., 1:, 1:] - i[..., 1:, :-1] + i[..., :-1, 1:] - i[..., :-1, :-1]),
        )
        for i in (content, made - content)
    )
    near_edge = torch.exp(-(content[..., 1:, 1:] / 0.5).square())
    return (near_edge * (change_down * right - change_right * down).abs()).mean()


def critic_loss(real_scores: Tensor, made_scores: Tensor) -> Tensor:
    return (functional.relu(1 - real_scores).mean() + functional.relu(1 + made_scores).mean()) / 2


def adversarial_loss(made_scores: Tensor) -> Tensor:
    return -made_scores.mean()
