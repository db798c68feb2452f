"""The losses: the paper's equations 15-19, on distance fields and on pixels."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.field import REACH_UNITS

_EDGE_SOFTNESS_UNITS = 14.0


def soft_ink(fields: Tensor) -> Tensor:
    """From -1 for paper to 1 for ink. Unlike a field, it shows only where the edge is."""
    return torch.tanh(fields * (REACH_UNITS / _EDGE_SOFTNESS_UNITS))


def edge_errors(made: Tensor, target: Tensor, content: Tensor) -> Tensor:
    """The error of each pixel, counted mostly near the edges."""
    # Far from both edges a field says nothing of style. The band does not depend on what was made,
    # so it cannot be escaped by fading a stroke.
    band = 0.05 + torch.exp(-(torch.minimum(target.abs(), content.abs()) / 0.4).square())
    # Errors of a few units count less than in plain L1, so that stroke ends get their share.
    return band * functional.smooth_l1_loss(made, target, reduction="none", beta=0.2)


def reconstruction_loss(made: Tensor, target: Tensor, content: Tensor, weights: Tensor) -> Tensor:
    """Smooth L1 (18) on (styles, glyphs, 64, 64), with a weight for each glyph."""
    return (edge_errors(made, target, content).mean((2, 3)) * weights).mean()


def upscaling_loss(made: Tensor, target: Tensor, reach: float = 1.0) -> Tensor:
    """L1 close to the target's edge, for the upscaler. Beyond `reach` the field is flat."""
    near = 0.1 + torch.exp(-(target / 0.2).square())
    return (near * (made - target.clamp(-reach, reach)).abs()).mean()


def smoothness_loss(made: Tensor, content: Tensor) -> Tensor:
    """Ripples along the content's straight edges, which would be traced as wobble.

    It is the second derivative that counts, so a stroke is free to taper or flare.
    """
    right = content[..., 1:-1, 2:] - content[..., 1:-1, :-2]
    down = content[..., 2:, 1:-1] - content[..., :-2, 1:-1]
    steepness = right.square() + down.square() + 0.02

    def bend(image: Tensor) -> Tensor:
        xx, yy = image[..., 1:-1, :].diff(2, -1), image[..., 1:-1].diff(2, -2)
        across = image[..., 2:, :] - image[..., :-2, :]
        xy = (across[..., 2:] - across[..., :-2]) / 4
        return (xx * down.square() - 2 * xy * right * down + yy * right.square()) / steepness

    straight_edge = torch.exp(
        -(content[..., 1:-1, 1:-1] / 0.4).square() - (bend(content) / 0.05).square()
    )
    return (straight_edge * bend(made - content).abs()).mean()


def pixel_loss(made: Tensor, target: Tensor, weights: Tensor) -> Tensor:
    """L1 (18) on (n, 1, 64, 64) images between -1 and 1, with a weight for each."""
    return ((made - target).abs().mean((1, 2, 3)) * weights).mean()


def critic_loss(scores: Sequence[Tensor], least_squares: bool) -> Tensor:
    """From a critic's scores for real images, and then for each kind of negative."""
    real, negative = scores[0], torch.cat(list(scores[1:]))
    if least_squares:
        return ((real - 1).square().mean() + negative.square().mean()) / 2
    return (functional.relu(1 - real).mean() + functional.relu(1 + negative).mean()) / 2


def adversarial_loss(made_scores: Tensor, least_squares: bool) -> Tensor:
    return (made_scores - 1).square().mean() if least_squares else -made_scores.mean()
