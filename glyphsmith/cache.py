"""Slow results that are kept between runs, under a hash of all that they depend on."""

import os
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import joblib
from platformdirs import user_cache_path

_Result = TypeVar("_Result")
_MOST_BYTES, _LARGEST_ENTRY_BYTES = 200_000_000, 30_000_000
_SUFFIX = ".remembered"


def remembered(key: object, compute: Callable[[], _Result]) -> _Result:
    """A cache that is damaged, full or read-only only costs the time that it would have saved."""
    if not (setting := os.environ.get("GLYPHSMITH_CACHE", str(user_cache_path("glyphsmith")))):
        return compute()
    entry = Path(setting, joblib.hash((_installation(), key), "sha1") + _SUFFIX)
    with suppress(Exception), entry.open("rb") as file:  # unpickling raises every kind of error
        # A pickle can run code, so one that another user put in a shared folder is not opened.
        if os.name == "nt" or os.fstat(file.fileno()).st_uid == os.getuid():
            known: _Result = pickle.load(file)
            entry.touch()
            return known
    result = compute()
    if len(data := pickle.dumps(result)) < _LARGEST_ENTRY_BYTES:
        with suppress(OSError):
            _store(entry, data)
    return result


@cache
def _installation() -> str:
    """Changes with any file of the package, so that new code never meets an old result."""
    paths = sorted(Path(__file__).parent.rglob("*.*"))
    facts = ((path.name, path.stat()) for path in paths if path.parent.name != "__pycache__")
    return " ".join(f"{name} {found.st_size} {found.st_mtime_ns}" for name, found in facts)


def _store(entry: Path, data: bytes) -> None:
    entry.parent.mkdir(0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
        (draft := Path(scratch, "draft")).write_bytes(data)
        draft.replace(entry)
    entries = [(path.stat(), path) for path in entry.parent.glob(f"*{_SUFFIX}")]
    total = 0
    for found, path in sorted(entries, key=lambda each: -each[0].st_mtime):
        if (total := total + found.st_size) > _MOST_BYTES:
            path.unlink()
