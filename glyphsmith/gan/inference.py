"""The trained networks as functions of arrays. Fields are in font units."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from joblib import cpu_count

from glyphsmith import assets
from glyphsmith.field import REACH_UNITS, resized
from glyphsmith.gan.generator import Generator, StyleCode
from glyphsmith.gan.modelfile import load_model
from glyphsmith.gan.upscaler import Upscaler

ParallelMap = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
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


class Stylist:
    """A generator: the packaged one unless another is given."""

    def __init__(self, model: Path | None) -> None:
        self._network = load_model(model or assets.GENERATOR, Generator)

    @torch.inference_mode()
    def encode(self, references: np.ndarray, seed: int) -> StyleCode:
        """From (n, 2, 64, 64) aligned pairs."""
        rng = np.random.default_rng(seed)
        code = self._network.encode_style(_tensor(rng.permutation(references))[None])
        noise = torch.from_numpy(rng.normal(1, _STYLE_NOISE, tuple(code.vector.shape))).float()
        return code._replace(vector=code.vector * noise)

    @torch.inference_mode()
    def changes(self, fields: np.ndarray, style: StyleCode) -> np.ndarray:
        """What the style adds to (n, 256, 256) content fields, at (n, 64, 64)."""
        content = _tensor(np.stack([resized(field) for field in fields]))[None]
        return (self._network(content, style) - content)[0].numpy() * REACH_UNITS
