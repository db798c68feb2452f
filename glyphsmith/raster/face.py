"""One face of a font file, rendered or read glyph by glyph."""

import ctypes
import io
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import cv2
import freetype
import numpy as np
from fontTools.ttLib import sfnt, woff2

from glyphsmith.frame import FINE_PX, SIDE_UNITS, TOP_UNITS, UNITS_PER_EM, Box, enclose
from glyphsmith.glyph import Outline
from glyphsmith.shape import Shape

# Hint programs distort outlines, and faulty ones make FreeType fail.
_PLAIN = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
_UNITS_PER_PX = SIDE_UNITS / FINE_PX
_UNTURNED = freetype.Matrix(0x10000, 0, 0, 0x10000)
_OPENING = threading.Lock()  # all faces share one FreeType library


def unpacked(data: bytes) -> bytes:
    """Font data that FreeType opens: its wheels are built without WOFF2."""
    if not data.startswith(b"wOF2"):
        return data
    plain = io.BytesIO()
    woff2.decompress(io.BytesIO(data), plain)
    return plain.getvalue()


def face_indices(data: bytes) -> Iterator[int]:
    """Of every face of a collection, broken or not, and every named instance of a variable font."""
    count = sfnt.readTTCHeader(io.BytesIO(data)).numFonts if data.startswith(b"ttcf") else 1
    for index in range(count):
        instances = 0
        with suppress(freetype.FT_Exception):
            instances = Face(data, index).freetype.style_flags >> 16
        yield from [number << 16 | index for number in range(1, instances + 1)] or [index]


class Face:
    """Safe to share between threads."""

    def __init__(self, data: bytes, index: int = 0) -> None:
        with _OPENING:
            self.freetype = freetype.Face(io.BytesIO(data), index)
        self.data, self.index = data, index
        self._lock = threading.Lock()
        self._setting: object = None

    def glyph_id(self, char: str) -> int:
        """0 where the face lacks the character."""
        with self._lock:
            return int(self.freetype.get_char_index(ord(char)))

    def maps_any(self, first: str, last: str) -> bool:
        """Whether it has a character from one to the other."""
        with self._lock:
            code, glyph_id = self.freetype.get_next_char(ord(first) - 1, 0)
        return bool(glyph_id and code <= ord(last))

    def has_ink(self, char: str) -> bool:
        return bool((glyph_id := self.glyph_id(char)) and self.shape(glyph_id))

    def render(
        self, glyph_id: int, em_px: float, shift_px: tuple[float, float] = (0, 0)
    ) -> tuple[np.ndarray, int, int]:
        """Ink from 0 to 255, and how far its corner is right of and above the origin.

        The glyph is first moved right and up by `shift_px`, which may be a fraction.
        """
        with self._lock:
            if self._setting != (em_px, shift_px):
                self.freetype.set_char_size(round(em_px * 64))
                shift = freetype.Vector(*(round(amount * 64) for amount in shift_px))
                self.freetype.set_transform(_UNTURNED, shift)
                self._setting = em_px, shift_px
            self.freetype.load_glyph(glyph_id, _PLAIN | freetype.FT_LOAD_RENDER)
            slot = self.freetype.glyph
            # freetype-py's own `buffer` builds a list, which takes longer than the rendering.
            bitmap = slot.bitmap._FT_Bitmap
            pixels = np.frombuffer(ctypes.string_at(bitmap.buffer, bitmap.rows * bitmap.pitch), "B")
            ink = pixels.reshape(bitmap.rows, bitmap.pitch)[:, : bitmap.width]
            return ink, slot.bitmap_left, slot.bitmap_top

    def framed(self, glyph_id: int) -> np.ndarray:
        """The glyph's ink in the frame: (FINE_PX, FINE_PX), from 0 to 255."""
        ink, _, top_px = self.render(glyph_id, UNITS_PER_EM / _UNITS_PER_PX)
        canvas = np.zeros((FINE_PX, FINE_PX), np.uint8)
        if ink.size:
            box = Box(*(px * _UNITS_PER_PX for px in (0, top_px - len(ink), ink.shape[1], top_px)))
            scale, dx, dy = enclose(box)
            if scale < 1:
                size = [max(1, round(side * scale)) for side in ink.shape[::-1]]
                ink = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
            row = round((TOP_UNITS - box.top * scale - dy) / _UNITS_PER_PX)
            column = round(dx / _UNITS_PER_PX)
            canvas[row : row + len(ink), column : column + ink.shape[1]] = ink
        return canvas

    def advance_units(self, glyph_id: int) -> float:
        with self._lock:
            advance = self.freetype.get_advance(glyph_id, freetype.FT_LOAD_NO_SCALE)
        return float(advance * UNITS_PER_EM / self.freetype.units_per_EM)

    def shape(self, glyph_id: int) -> Shape:
        """The glyph's outline as polygons, in the units of a 1000-unit em."""
        shape = self._as_stored(glyph_id).flattened()
        return shape if shape.areas.sum() >= 0 else Shape.of(p[::-1] for p in shape.polygons())

    def outline(self, glyph_id: int) -> Outline:
        """The same as curves."""
        stored = self._as_stored(glyph_id)
        if stored.flattened(2.0).areas.sum() >= 0:
            return stored
        return Outline(tuple(contour[::-1, ::-1] for contour in stored.contours))

    def _as_stored(self, glyph_id: int) -> Outline:
        numbers, starts = list[float](), list[int]()
        x = y = 0.0

        def add(*rest: float) -> None:
            nonlocal x, y
            numbers.extend((x, y, *rest))
            x, y = rest[-2:]

        def move(to: freetype.FT_Vector, _: None) -> None:
            nonlocal x, y
            starts.append(len(numbers) // 8)
            x, y = to.x, to.y

        def conic(via: freetype.FT_Vector, to: freetype.FT_Vector, _: None) -> None:
            vx, vy = 2 * via.x, 2 * via.y
            add((x + vx) / 3, (y + vy) / 3, (to.x + vx) / 3, (to.y + vy) / 3, to.x, to.y)

        with self._lock:
            self.freetype.load_glyph(
                glyph_id, freetype.FT_LOAD_NO_SCALE | freetype.FT_LOAD_IGNORE_TRANSFORM
            )
            self.freetype.glyph.outline.decompose(
                move_to=move,
                line_to=lambda to, _: add(x, y, to.x, to.y, to.x, to.y),
                conic_to=conic,
                cubic_to=lambda a, b, to, _: add(a.x, a.y, b.x, b.y, to.x, to.y),
                shift=1,  # keeps the half units of TrueType's implied points
            )
        scale = UNITS_PER_EM / self.freetype.units_per_EM / 2
        segments = np.fromiter(numbers, float, len(numbers)).reshape(-1, 4, 2) * scale
        return Outline(tuple(segments[a:b] for a, b in pairwise([*starts, len(segments)]) if b > a))
