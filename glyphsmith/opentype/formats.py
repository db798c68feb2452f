"""The files that a font is written as, by their extension."""

import io
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import cffsubr
from fontTools.ttLib import TTFont, woff2

from glyphsmith.files import Content
from glyphsmith.opentype.builder import Builder

SUFFIXES = (".otf", ".ttf", ".woff2", ".ufo")


def _saved(font: TTFont) -> bytes:
    font.save(data := io.BytesIO())
    return data.getvalue()


class Formats:
    """Each kind of outline is compiled once, however many files need it."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._compiled: dict[bool, bytes] = {}

    def compiled(self, quadratic: bool) -> bytes:
        if quadratic not in self._compiled:
            self._compiled[quadratic] = _saved(self._builder.font(quadratic))
        return self._compiled[quadratic]

    def any_compiled(self) -> bytes:
        return self.compiled(next(iter(self._compiled), False))

    def content(self, suffix: str) -> Content:
        source = self._builder.source
        if suffix == ".ttf":
            return self.compiled(True)
        if suffix == ".otf":
            font = TTFont(
                io.BytesIO(self.compiled(False)), recalcBBoxes=False, recalcTimestamp=False
            )
            return _saved(cffsubr.subroutinize(font))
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
