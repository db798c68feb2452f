"""Writing files so that a failure leaves nothing half-written and nothing damaged."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from glyphsmith.errors import GlyphsmithError

StrPath = str | os.PathLike[str]
Content = bytes | Callable[[Path], None]
"""A file's bytes, or what writes a folder at a given path."""
_SCRATCH_PREFIX = ".glyphsmith-"


def listed(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turn an operating-system error into a message about `target`."""
    try:
        yield
    except OSError as error:
        raise GlyphsmithError(
            f"Cannot write {target}: {error.strerror or error}. "
            "Free some space, or choose another place with -o."
        ) from error


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    """A temporary folder on the disk of `target`. Parents made for it go again if left empty."""
    missing = [parent for parent in target.absolute().parents if not parent.exists()]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=target.parent) as scratch:
            yield Path(scratch)
    finally:
        for parent in missing:
            with suppress(OSError):
                parent.rmdir()


def remove_drafts(folder: Path) -> None:
    """Clear away what a process that was killed while writing left under `folder`."""
    for scratch in list(folder.rglob(f"{_SCRATCH_PREFIX}*")):
        shutil.rmtree(scratch, ignore_errors=True)


def _is_ufo(path: Path) -> bool:
    return path.suffix.lower() == ".ufo" and (path / "metainfo.plist").is_file()


def check_writable(*targets: Path) -> None:
    """Fail before the long work, where the failure can be foreseen."""
    for target in targets:
        with writing(target), _scratch_beside(target):
            if target.is_dir() and not _is_ufo(target):
                raise GlyphsmithError(f"{target} is a folder. Choose another name with -o.")


def write_files(contents: Mapping[Path, Content]) -> None:
    """Put all the files in place, after every one of them has reached the disk."""
    with ExitStack() as stack:
        drafts = {}
        for target, data in contents.items():
            with writing(target):
                drafts[target] = stack.enter_context(_scratch_beside(target)) / "draft"
                if callable(data):
                    data(drafts[target])
                    continue
                with drafts[target].open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for target, draft in drafts.items():
            with writing(target):
                if draft.is_dir() and target.exists():
                    target.rename(draft.with_name("earlier"))
                draft.replace(target)


@contextmanager
def replacing_folder(target: Path) -> Iterator[Path]:
    """Yield an empty folder whose files replace their namesakes in `target` on success."""
    with writing(target), _scratch_beside(target.resolve()) as scratch:
        yield scratch
        target.mkdir(exist_ok=True)
        for draft in sorted(scratch.iterdir()):
            shutil.move(draft, target / draft.name)
