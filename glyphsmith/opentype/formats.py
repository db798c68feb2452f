"""The files that a font is written as, by their extension."""

import io
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import cffsubr
from fontTools.ttLib import TTFont, woff2

from glyphsmith.files import Content, writing
from glyphsmith.opentype.builder import Builder

SUFFIXES = (".otf", ".ttf", ".woff2", ".ufo")


def _saved(font: TTFont) -> bytes:
    font.save(data := io.BytesIO())
    return data.getvalue()


def _subroutinised(data: bytes) -> bytes:
    font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
    with writing(Path(tempfile.gettempdir())):
        return _saved(cffsubr.subroutinize(font))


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
        with ThreadPoolExecutor(1) as aside:
            # Another program does this, while the other kinds are compiled.
            waiting = ".otf" in suffixes and aside.submit(_subroutinised, self.compiled(False))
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
