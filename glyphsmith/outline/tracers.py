"""The tracers that a user can choose from."""

from collections.abc import Callable
from importlib import import_module

from glyphsmith.errors import GlyphsmithError
from glyphsmith.glyph import Outline
from glyphsmith.shape import Shape

Tracer = Callable[[Shape, float], Outline]
"""Takes a shape in font units, and how large a detail may have been blurred out of it."""
_MODULES = {"glyphsmith": "trace", "potrace": "potrace"}


def tracer_named(name: str) -> Tracer:
    if name not in _MODULES:
        raise GlyphsmithError(f"Unknown tracer {name!r}. Choose from {', '.join(_MODULES)}.")
    tracer: Tracer = import_module(f"glyphsmith.outline.{_MODULES[name]}").trace
    return tracer
