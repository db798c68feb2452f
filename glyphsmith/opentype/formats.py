"""The files that a font is written as, by their extension."""

import io
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from operator import eq
from pathlib import Path
from typing import Any

import cffsubr
import uharfbuzz
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont, woff2

from glyphsmith.files import Content, writing
from glyphsmith.opentype.builder import Builder

SUFFIXES = (".otf", ".ttf", ".woff2", ".ufo")


def _saved(font: TTFont) -> bytes:
    font.save(data := io.BytesIO())
    return data.getvalue()


def _subroutinised(data: bytes, kept: int) -> bytes:
    """Unless that would change any of the first `kept` glyphs, which a designer drew as cubics.

    The subroutiniser tidies odd outlines, and refuses some tables that renderers accept.
    """
    font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
    try:
        with writing(Path(tempfile.gettempdir())):
            smaller = _saved(cffsubr.subroutinize(font))
    except cffsubr.Error:
        return data
    return smaller if all(map(eq, _drawings(data, kept), _drawings(smaller, kept))) else data


def _drawings(data: bytes, count: int) -> Iterator[list[Any]]:
    font = uharfbuzz.Font(uharfbuzz.Face(data))
    for number in range(count):
        font.draw_glyph_with_pen(number, pen := RecordingPen())
        yield pen.value


class Formats:
    """Each kind of outline is compiled once, however many files need it."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._compiled: dict[bool, bytes] = {}
        self._subroutinised = b""

    def compiled(self, quadratic: bool) -> bytes:
        if quadratic not in self._compiled:
            self._compiled[quadratic] = _saved(self._builder.font(quadratic))
        return self._compiled[quadratic]

    def smallest(self) -> bytes:
        """The font as plain OpenType, in a form that has been compiled already."""
        return self._subroutinised or min(self._compiled.values(), key=len)

    def contents(self, suffixes: Sequence[str]) -> list[Content]:
        source = self._builder.source
        kept = len(source.glyph_order) if source and not source.quadratic else 0
        with ThreadPoolExecutor(1) as aside:
            # Another program does this, while the other kinds are compiled.
            cubic = ".otf" in suffixes and self.compiled(False)
            waiting = cubic and aside.submit(_subroutinised, cubic, kept)
            made = {suffix: self._content(suffix) for suffix in set(suffixes) - {".otf"}}
            if waiting:
                made[".otf"] = self._subroutinised = waiting.result()
        return [made[suffix] for suffix in suffixes]

    def _content(self, suffix: str) -> Content:
        source = self._builder.source
        if suffix == ".ttf":
            return self.compiled(True)
        # The other two keep the outlines that an existing font has.
        if suffix == ".woff2":
            plain = self.compiled(source.quadratic if source else True)
            woff2.compress(io.BytesIO(plain), packed := io.BytesIO())
            return packed.getvalue()
        editable = import_module("glyphsmith.opentype.ufo").editable  # slow to load
        save: Callable[[Path], None] = editable(
            self._builder, self.compiled(bool(source and source.quadratic))
        ).save
        return save
