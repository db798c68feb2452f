"""Make an installable multilingual OpenType font from a few sample glyphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glyphsmith.errors import GlyphsmithError

if TYPE_CHECKING:
    from glyphsmith.language import Language, languages
    from glyphsmith.workflows.assemble import assemble
    from glyphsmith.workflows.build_dataset import DatasetResult, build_dataset
    from glyphsmith.workflows.evaluate import Evaluation, evaluate
    from glyphsmith.workflows.make_font import make_font
    from glyphsmith.workflows.result import FontResult
    from glyphsmith.workflows.template import TemplateResult, template
    from glyphsmith.workflows.train import TrainResult, train

__all__ = [
    "DatasetResult",
    "Evaluation",
    "FontResult",
    "GlyphsmithError",
    "Language",
    "TemplateResult",
    "TrainResult",
    "assemble",
    "build_dataset",
    "evaluate",
    "languages",
    "make_font",
    "template",
    "train",
]
_MODULES = {
    "DatasetResult": "workflows.build_dataset",
    "Evaluation": "workflows.evaluate",
    "FontResult": "workflows.result",
    "Language": "language",
    "TemplateResult": "workflows.template",
    "TrainResult": "workflows.train",
    "languages": "language",
}


def __getattr__(name: str) -> Any:
    """Workflows load on first use, because importing torch takes seconds."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _MODULES.get(name, f"workflows.{name}")
    return getattr(import_module(f"glyphsmith.{module}"), name)
