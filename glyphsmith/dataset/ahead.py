"""Drawing numbered training pairs in other processes, before they are needed."""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from glyphsmith.dataset.store import Dataset
from glyphsmith.errors import GlyphsmithError

Draw = Callable[[int], tuple[np.ndarray, ...]]
"""A pure function of the number, so that it does not matter who calls it."""
Source = Callable[[Dataset, int], Draw]
"""From a dataset and a seed. Workers import it by its name."""

_LEAD_PER_WORKER = 8
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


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
        # Unlike multiprocessing's, these workers do not run the caller's script again.
        self._pool = self._pool or ProcessPoolExecutor(
            self._workers, initializer=_start, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        for number in range(self._wanted.start, min(numbers.start, self._wanted.stop)):
            self._ordered.pop(number, None)
        stop = numbers.stop + _LEAD_PER_WORKER * self._workers
        try:
            for number in range(max(numbers.start, self._wanted.stop), stop):
                self._ordered[number] = self._pool.submit(_drawn, *self._job, number)
        except BrokenProcessPool as error:
            raise _lost_worker() from error
        self._wanted = range(numbers.start, stop)

    def take(self, number: int) -> tuple[np.ndarray, ...]:
        order = self._ordered.pop(number, None)
        try:
            return order.result() if order else self._draw(number)
        except BrokenProcessPool as error:
            raise _lost_worker() from error

    def close(self) -> None:
        if self._pool:
            for order in self._ordered.values():
                order.cancel()
            self._pool.shutdown()
        self._pool, self._ordered, self._wanted = None, {}, range(0)


def _lost_worker() -> GlyphsmithError:
    return GlyphsmithError(
        "A process that draws training pairs died, perhaps for lack of memory. "
        "Continue with --resume and fewer --workers."
    )


def _start(parent: int) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    # On Windows the parent may be a launcher, and a process keeps its parent's id anyway.
    if os.name == "posix":
        threading.Thread(target=leave_with_parent, daemon=True).start()


@cache
def _opened(source: Source, folder: Path, seed: int) -> Draw:
    return source(Dataset(folder), seed)


def _drawn(source: Source, folder: Path, seed: int, number: int) -> tuple[np.ndarray, ...]:
    return _opened(source, folder, seed)(number)
