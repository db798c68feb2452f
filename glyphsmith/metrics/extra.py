"""The libraries that only `evaluate` needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from glyphsmith.errors import GlyphsmithError


@contextmanager
def from_the_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise GlyphsmithError(
            f"evaluate needs {error.name}. Install the extra: pip install 'glyphsmith[evaluate]'."
        ) from error
