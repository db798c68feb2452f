"""Teaching the generator one style from its samples, and judging how far to trust the result."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from glyphsmith import assets
from glyphsmith.cache import remembered
from glyphsmith.field import REACH_UNITS
from glyphsmith.gan.device import fast_precision
from glyphsmith.gan.generator import Generator, StyleCode
from glyphsmith.gan.inference import device_of, tensor_of
from glyphsmith.gan.layers import Painter
from glyphsmith.gan.modelfile import load_model, model_path
from glyphsmith.gan.objective import edge_errors
from glyphsmith.gan.pixel_generators import PixelPainter
from glyphsmith.gan.pixel_style import PixelStyle, pixel_style
from glyphsmith.gan.tuning import FOLDS, LEAST_REFERENCES, MARGIN, parted, tuned

_STRENGTHS = [step / 10 for step in range(2, 11)]
_ACCENT_RANGE, _GAIN_PER_ACCENT = (1.0, 2.7), 0.0005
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
        content = tensor_of(fields, device_of(self.network))[None]
        with fast_precision(content.device):
            change = (self.network(content, self.code) - content)[0]
        return change.cpu().numpy() * (REACH_UNITS * self.strength)


class Stylist:
    """A generator: the packaged one unless another is given."""

    def __init__(self, model: Path | None) -> None:
        self._network: Any = load_model(path := model_path(model or assets.GENERATOR), Painter)
        self._digest = hashlib.sha256(path.read_bytes()).hexdigest()

    def style(self, references: np.ndarray, seed: int, tuning_steps: int) -> Style | PixelStyle:
        """From (n, 2, 64, 64) aligned pairs, the best first."""
        given = references, seed, tuning_steps
        return remembered((self._digest, given), partial(self._learned, *given))

    def _learned(self, references: np.ndarray, seed: int, tuning_steps: int) -> Style | PixelStyle:
        rng, network, pairs = np.random.default_rng(seed), self._network, tensor_of(references)
        if isinstance(network, PixelPainter):
            return pixel_style(network, references, rng, tuning_steps)
        fold_of = torch.arange(len(pairs)) % FOLDS

        def encoded(shown: Tensor) -> StyleCode:
            code = network.encode_style(shown[None])
            noise = torch.from_numpy(rng.normal(1, _STYLE_NOISE, tuple(code.vector.shape)))
            return code._replace(vector=code.vector * noise.float())

        if len(pairs) == 1:
            return Style(network, encoded(pairs), _STRENGTHS[0], _ACCENT_RANGE[0], False)
        if len(pairs) < LEAST_REFERENCES or not tuning_steps:
            made = torch.empty_like(pairs[:, 0])
            for hidden in (fold_of == fold for fold in fold_of.unique()):
                made[hidden] = network(pairs[None, hidden, 0], encoded(pairs[~hidden]))[0]
            trial = _Trial.of(made, pairs)
            return Style(network, encoded(pairs), trial.strength, trial.accent, False)
        shown, hidden = parted(pairs)
        code = encoded(shown)
        rivals = network, tuned(network, code, shown, tuning_steps, rng)
        plain, taught = (_Trial.of(rival(hidden[None, :, 0], code)[0], hidden) for rival in rivals)
        won = taught.error < MARGIN * plain.error
        best = taught if won else plain
        return Style(rivals[won], code, best.strength, best.accent, won)


def _error(made: Tensor, pairs: Tensor) -> float:
    return float(edge_errors(made, pairs[:, 1], pairs[:, 0]).mean())


class _Trial(NamedTuple):
    """How a generator did on samples that it was not shown, at the strength that suits it best."""

    error: float
    strength: float
    accent: float

    @staticmethod
    def of(made: Tensor, pairs: Tensor) -> "_Trial":
        content = pairs[:, 0]
        error, strength = min((_error(content.lerp(made, s), pairs), s) for s in _STRENGTHS)
        # A style that the fit already has gains little from the generator, and so stays crisp.
        gain = _error(content, pairs) - error
        return _Trial(error, strength, float(np.clip(gain / _GAIN_PER_ACCENT, *_ACCENT_RANGE)))
