"""A sheet to print, write on and photograph."""

import string
from dataclasses import dataclass
from pathlib import Path

from glyphsmith.charsets import is_blank
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, check_writable, write_files
from glyphsmith.progress import Progress, silent
from glyphsmith.request import Request
from glyphsmith.samples import limits
from glyphsmith.samples.printing import PAPERS, printed
from glyphsmith.samples.sheet import CELLS

_USUAL = f"{string.ascii_uppercase}{string.ascii_lowercase}.,!?{string.digits}{string.punctuation}"
"""The first page alone is enough for a font."""


@dataclass(frozen=True)
class TemplateResult:
    path: Path
    pages: tuple[str, ...]
    """The characters of each."""


def template(
    output: StrPath = "sheet.pdf",
    *,
    text: str | None = None,
    text_file: StrPath | None = None,
    paper: str = "a4",
    progress: Progress = silent,
) -> TemplateResult:
    """Write a PDF with a box for each character of `text` and `text_file`, or else of ASCII.

    `paper` is "a4" or "letter". `make_font` reads photos and scans of the filled-in pages.
    """
    path = Path(output)
    if path.suffix.lower() != ".pdf":
        raise GlyphsmithError(f"Cannot write {path}. Give -o a name that ends in .pdf.")
    if paper.lower() not in PAPERS:
        raise GlyphsmithError(f"Unknown paper {paper!r}. Choose from {', '.join(PAPERS)}.")
    request = Request.of(None, text, text_file)
    listed = dict.fromkeys(request.text or _USUAL)
    chars = "".join(char for char in listed if char in request.characters and not is_blank(char))
    pages = [chars[start : start + CELLS] for start in range(0, len(chars), CELLS)]
    if len(pages) > limits.MOST_UNNAMED:
        raise GlyphsmithError(
            f"{len(chars):,} characters need {len(pages):,} pages, and the limit is "
            f"{limits.MOST_UNNAMED}. Ask for fewer: make-font makes the rest."
        )
    check_writable(path)
    write_files({path: printed(pages, paper.lower(), progress)})
    return TemplateResult(path, tuple(pages))
