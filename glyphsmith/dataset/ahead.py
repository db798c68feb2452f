"""Drawing numbered training pairs in other processes, before they are needed."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor

from glyphsmith.dataset.store import Dataset
from glyphsmith.workers import losing_a_worker, worker_pool

Draw = Callable[[int], tuple[np.ndarray, ...]]
"""A pure function of the number, so that it does not matter who calls it."""
Source = Callable[[Dataset, int], Draw]
"""From a dataset and a seed. Workers import it by its name."""

_LEAD_PER_WORKER = 8
_REMEDY = "Continue with --resume and fewer --workers."


class Ahead:
    """With no workers, each is drawn when it is taken."""

    def __init__(self, source: Source, dataset: Dataset, seed: int, workers: int) -> None:
        self._draw, self._workers = source(dataset, seed), workers
        self._job = (source, dataset.folder.absolute(), seed)
        self._pool: ProcessPoolExecutor | None = None
        self._ordered: dict[int, Future[tuple[np.ndarray, ...]]] = {}
        self._wanted = range(0)

    def expect(self, numbers: range) -> None:
        """These may be taken now, and the next ones soon. Earlier ones never will be."""
        if not self._workers:
            return
        self._pool = self._pool or worker_pool(self._workers, __name__)
        for number in range(self._wanted.start, min(numbers.start, self._wanted.stop)):
            self._ordered.pop(number, None)
        stop = numbers.stop + _LEAD_PER_WORKER * self._workers
        with losing_a_worker(_REMEDY):
            for number in range(max(numbers.start, self._wanted.stop), stop):
                self._ordered[number] = self._pool.submit(_drawn, *self._job, number)
        self._wanted = range(numbers.start, stop)

    def take(self, number: int) -> tuple[np.ndarray, ...]:
        order = self._ordered.pop(number, None)
        with losing_a_worker(_REMEDY):
            return order.result() if order else self._draw(number)

    def close(self) -> None:
        if self._pool:
            for order in self._ordered.values():
                order.cancel()
            self._pool.shutdown()
        self._pool, self._ordered, self._wanted = None, {}, range(0)


@cache
def _opened(source: Source, folder: Path, seed: int) -> Draw:
    return source(Dataset(folder), seed)


def _drawn(source: Source, folder: Path, seed: int, number: int) -> tuple[np.ndarray, ...]:
    return _opened(source, folder, seed)(number)
