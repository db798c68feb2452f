"""Teaching the generator one style from its samples, and judging how far to trust the result."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glyphsmith import assets
from glyphsmith.field import REACH_UNITS
from glyphsmith.gan.device import CPU, fast_precision
from glyphsmith.gan.generator import Generator, StyleCode
from glyphsmith.gan.inference import tensor_of
from glyphsmith.gan.modelfile import load_model
from glyphsmith.gan.objective import edge_errors
from glyphsmith.gan.tuning import tuned

_FOLDS = 4
_LEAST_TUNED_REFERENCES = 10
_TUNING_MARGIN = 0.98
"""The tuned generator is kept if its error on hidden samples is under this share of the other's."""
_STRENGTHS = [step / 10 for step in range(2, 11)]
_ACCENT_RANGE, _GAIN_PER_ACCENT = (0.5, 2.7), 0.0011
_STYLE_NOISE = 0.02
"""As in the paper's parent, FTransGAN."""


class Style(NamedTuple):
    network: Generator
    code: StyleCode
    strength: float
    """The share of the generator's change that is applied."""
    accent: float
    """A prediction is an average, and so tamer than the style. This multiplies its character."""
    tuned: bool

    @torch.inference_mode()
    def changes(self, fields: np.ndarray) -> np.ndarray:
        """What the style adds to (n, 64, 64) content fields."""
        content = tensor_of(fields)[None]
        with fast_precision(CPU):
            change = (self.network(content, self.code) - content)[0]
        return change.numpy() * (REACH_UNITS * self.strength)


class Stylist:
    """A generator: the packaged one unless another is given."""

    def __init__(self, model: Path | None) -> None:
        self._network = load_model(model or assets.GENERATOR, Generator)

    def style(self, references: np.ndarray, seed: int, tuning_steps: int) -> Style:
        """From (n, 2, 64, 64) aligned pairs, the best first."""
        rng, network, pairs = np.random.default_rng(seed), self._network, tensor_of(references)
        fold_of = torch.arange(len(pairs)) % _FOLDS

        def encoded(shown: Tensor) -> StyleCode:
            code = network.encode_style(shown[None])
            noise = torch.from_numpy(rng.normal(1, _STYLE_NOISE, tuple(code.vector.shape)))
            return code._replace(vector=code.vector * noise.float())

        if len(pairs) == 1:
            return Style(network, encoded(pairs), _STRENGTHS[0], _ACCENT_RANGE[0], False)
        if len(pairs) < _LEAST_TUNED_REFERENCES or not tuning_steps:
            made = torch.empty_like(pairs[:, 0])
            for hidden in (fold_of == fold for fold in fold_of.unique()):
                made[hidden] = network(pairs[None, hidden, 0], encoded(pairs[~hidden]))[0]
            return Style(network, encoded(pairs), *_earned(made, pairs), False)
        shown, hidden = pairs[fold_of != 1], pairs[fold_of == 1]
        code = encoded(shown)
        rivals = network, tuned(network, code, shown, tuning_steps, rng)
        guesses = [rival(hidden[None, :, 0], code)[0] for rival in rivals]
        won = _error(guesses[1], hidden) < _TUNING_MARGIN * _error(guesses[0], hidden)
        return Style(rivals[won], code, *_earned(guesses[won], hidden), won)


def _error(made: Tensor, pairs: Tensor) -> float:
    return float(edge_errors(made, pairs[:, 1], pairs[:, 0]).mean())


def _earned(made: Tensor, pairs: Tensor) -> tuple[float, float]:
    """The strength and accent that the generator earns with guesses at samples it was not shown."""
    content = pairs[:, 0]
    errors = {strength: _error(content.lerp(made, strength), pairs) for strength in _STRENGTHS}
    strength = min(errors, key=errors.__getitem__)
    # A style that the fit already has gains little from the generator, and so stays crisp.
    gain = _error(content, pairs) - errors[strength]
    return strength, float(np.clip(gain / _GAIN_PER_ACCENT, *_ACCENT_RANGE))
