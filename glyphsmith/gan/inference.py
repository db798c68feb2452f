"""The trained networks as functions of arrays. Fields are in font units."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from joblib import cpu_count

from glyphsmith import assets
from glyphsmith.field import REACH_UNITS
from glyphsmith.gan.generator import Generator, StyleCode
from glyphsmith.gan.modelfile import load_model
from glyphsmith.gan.objective import edge_errors
from glyphsmith.gan.upscaler import Upscaler

ParallelMap = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
_STRENGTHS = [step / 10 for step in range(11)]
_LEAST_STRENGTH, _STRENGTH_COST, _FOLDS = 0.2, 0.06, 3
_STYLE_NOISE = 0.02
"""As in the paper's parent, FTransGAN."""


@contextmanager
def on_all_cores() -> Iterator[ParallelMap]:
    """A `map` over threads. Each runs torch alone, so results do not depend on the core count.

    Threads serve because torch, OpenCV, FreeType and the compiled loops all release the GIL.
    """
    earlier = torch.get_num_threads()
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(cpu_count(), initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(earlier)


def _tensor(fields: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(fields / REACH_UNITS).float()


class Enlarger:
    """The packaged upscaler."""

    def __init__(self) -> None:
        self._network = load_model(assets.UPSCALER, Upscaler)

    @torch.inference_mode()
    def plain(self, ink: np.ndarray) -> np.ndarray:
        """A field, positive in the ink, with four times the rows and columns of `ink`."""
        return self._network(torch.from_numpy(ink).float()[None])[0].numpy()

    @torch.inference_mode()
    def guided(self, changes: np.ndarray, guides: np.ndarray) -> np.ndarray:
        """Fine fields from (n, 64, 64) changes to (n, 256, 256) guides."""
        return self._network.guided(_tensor(changes), _tensor(guides)).numpy() * REACH_UNITS


class Style(NamedTuple):
    network: Generator
    code: StyleCode
    strength: float
    """The share of the generator's change that is applied."""

    @torch.inference_mode()
    def changes(self, fields: np.ndarray) -> np.ndarray:
        """What the style adds to (n, 64, 64) content fields."""
        content = _tensor(fields)[None]
        change = (self.network(content, self.code) - content)[0]
        return change.numpy() * (REACH_UNITS * self.strength)


class Stylist:
    """A generator: the packaged one unless another is given."""

    def __init__(self, model: Path | None) -> None:
        self._network = load_model(model or assets.GENERATOR, Generator)

    @torch.inference_mode()
    def style(self, references: np.ndarray, seed: int) -> Style:
        """From (n, 2, 64, 64) aligned pairs."""
        rng = np.random.default_rng(seed)
        pairs = _tensor(rng.permutation(references))
        code = self._network.encode_style(pairs[None])
        noise = torch.from_numpy(rng.normal(1, _STYLE_NOISE, tuple(code.vector.shape))).float()
        return Style(self._network, code._replace(vector=code.vector * noise), self._earned_strength(pairs))

    def _earned_strength(self, pairs: torch.Tensor) -> float:
        """How far to trust the generator, judged on references that it is not shown."""
        folds = min(_FOLDS, len(pairs))
        if folds < 2:
            return _LEAST_STRENGTH
        content, truth = pairs.unbind(1)
        made, fold_of = torch.empty_like(content), torch.arange(len(pairs)) % folds
        for hidden in (fold_of == fold for fold in range(folds)):
            code = self._network.encode_style(pairs[~hidden][None])
            made[hidden] = self._network(content[hidden][None], code)[0]
        errors = torch.stack(
            [edge_errors(content.lerp(made, s), truth, content).mean((1, 2)) for s in _STRENGTHS]
        )
        # Each reference counts alike, and the gentlest of nearly equal strengths wins.
        shares = (errors / errors[0].clamp(min=1e-6)).mean(1) + _STRENGTH_COST * torch.tensor(
            _STRENGTHS
        )
        return max(_LEAST_STRENGTH, _STRENGTHS[int(shares.argmin())])
