"""Running networks on all cores, and the upscaler as a function of arrays in font units."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from joblib import cpu_count

from glyphsmith import assets
from glyphsmith.field import REACH_UNITS
from glyphsmith.gan.device import CPU, fast_precision
from glyphsmith.gan.modelfile import load_model
from glyphsmith.gan.upscaler import Upscaler

ParallelMap = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


@contextmanager
def on_all_cores() -> Iterator[ParallelMap]:
    """A `map` over threads. Each runs torch alone, so results do not depend on the core count.

    Torch, OpenCV, FreeType and the compiled loops release the GIL. The code between them does not.
    """
    earlier = torch.get_num_threads()
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(cpu_count(), initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(earlier)


def tensor_of(fields: np.ndarray) -> torch.Tensor:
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
        with fast_precision(CPU):
            fields = self._network.guided(tensor_of(changes), tensor_of(guides))
        return fields.numpy() * REACH_UNITS
