"""Worker processes for geometry, which holds Python's lock too long to share threads."""

import operator
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import psutil
from joblib.externals import loky

from glyphsmith.errors import GlyphsmithError

Run = Callable[..., Any]
"""Calls a function with arguments, here or in a worker, and returns its result."""
_LEAST_GLYPHS = 500
"""Fewer are done before workers would have started."""
_MOST_WORKERS = 8
"""The process that runs the networks cannot feed more."""
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)


def worker_pool(count: int, module: str) -> loky.ProcessPoolExecutor:
    """Its workers import `module` as they start, and never outlive this process.

    loky starts fresh interpreters on every system, and unlike multiprocessing it does not run the
    caller's script again in them.
    """
    return loky.ProcessPoolExecutor(
        count, initializer=_start, initargs=(os.getpid(), module), env=_ONE_THREAD
    )


@contextmanager
def losing_a_worker(remedy: str) -> Iterator[None]:
    try:
        yield
    except loky.BrokenProcessPool as error:
        raise GlyphsmithError(
            f"A worker process was killed, perhaps for lack of memory. {remedy}"
        ) from error


@contextmanager
def workers_for(glyphs: int, module: str) -> Iterator[Run]:
    """They start at once, while the caller prepares their work."""
    if glyphs < _LEAST_GLYPHS or (count := min(loky.cpu_count(), _MOST_WORKERS)) == 1:
        yield operator.call
        return
    pool = worker_pool(count, module)
    try:
        with losing_a_worker("Close other programs."):
            pool.submit(int)
            yield lambda function, *arguments: pool.submit(function, *arguments).result()
    finally:
        pool.shutdown(kill_workers=True)


def _start(parent: int, module: str) -> None:
    def outlive_nobody() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers itself
    threading.Thread(target=outlive_nobody, daemon=True).start()
    import_module(module)
