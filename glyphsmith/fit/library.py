"""The packaged content faces, which give every made glyph its skeleton."""

import json
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import Any

import numpy as np

from glyphsmith import assets
from glyphsmith.cache import remembered
from glyphsmith.charsets import training_scripts
from glyphsmith.fit.profile import TELLING_LETTERS, Profile, cap_scale, profile_of
from glyphsmith.raster.face import Face, unpacked
from glyphsmith.shape import Shape

_ALWAYS_PROFILED = "Hnhpx"
"""These give a face's slant and heights, whichever letters the samples are."""


@dataclass(eq=False)
class ContentFace:
    name: str
    files: dict[str, str]
    """For a CJK face, the file of each language's forms. A later one holds only what differs."""
    families: list[str]
    """Those that it was taken from."""
    notices: list[str]
    quirky: bool = False
    """Whether its letters have traits that should not reach a style that lacks them."""
    _opened: dict[str, Face] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens its own."""
        return _named, (self.name,)

    @property
    def genre(self) -> str:
        return self.name.partition("-")[0]

    @property
    def is_cjk(self) -> bool:
        return "" not in self.files

    def holder(self, char: str, language: str) -> tuple[Face, int] | None:
        """The file that has the character in the language's form, and the glyph in it."""
        for region in sorted(self.files, key=lambda region: region != language):
            with self._lock:
                if region not in self._opened:
                    data = (assets.FACES / self.files[region]).read_bytes()
                    self._opened[region] = Face(unpacked(data))
            if glyph_id := self._opened[region].glyph_id(char):
                return self._opened[region], glyph_id
        return None

    def __contains__(self, char: str) -> bool:
        return self.holder(char, "") is not None

    def advance_units(self, char: str, language: str = "") -> float:
        holder = self.holder(char, language)
        return holder[0].advance_units(holder[1]) if holder else 0.0

    def shape(self, char: str, language: str = "") -> Shape:
        """In the language's regional form. Alphabets come at the common cap height."""
        shape = self._unscaled(char, language)
        return shape if self.is_cjk else shape.scaled(_cap_scale(self), _cap_scale(self))

    def _unscaled(self, char: str, language: str) -> Shape:
        holder = self.holder(char, language)
        if holder is None:
            raise KeyError(char)
        return holder[0].shape(holder[1])

    def profile(self, chars: Iterable[str], with_heights: bool = True) -> Profile:
        wanted = list(dict.fromkeys([*chars, *(_ALWAYS_PROFILED if with_heights else "")]))
        return self.remembered(wanted, partial(self._profile, wanted))

    def remembered(self, key: object, compute: Callable[[], Any]) -> Any:
        return remembered((self.name, key), compute)

    def _profile(self, wanted: list[str]) -> Profile:
        held = [char for char in wanted if char in self]
        return profile_of({char: self.shape(char) for char in held or self.gauges})

    @cached_property
    def ideograph_stroke_shares(self) -> np.ndarray:
        """The strokes of its ideographs, as shares of those of its letters."""
        letters = self.profile(TELLING_LETTERS[:12])
        return self.profile(self.gauges, False).stroke_units / letters.stroke_units

    @cached_property
    def gauges(self) -> list[str]:
        """Some of its characters, to measure it by where it lacks those of the samples."""
        scripts = ("han", "hangul", "kana") if self.is_cjk else ("latin", "cyrillic", "greek")
        chars = chain.from_iterable(training_scripts()[script] for script in scripts)
        return list(islice(filter(self.__contains__, chars), 12))


@cache
def _cap_scale(face: ContentFace) -> float:
    return cap_scale({char: face._unscaled(char, "") for char in "HET" if char in face})


@cache
def content_faces() -> tuple[ContentFace, ...]:
    """Alphabets first, and the plainest of each kind before the rest."""
    entries = json.loads((assets.FACES / "faces.json").read_bytes())
    return tuple(ContentFace(**entry) for entry in entries)


def _named(name: str) -> ContentFace:
    return next(face for face in content_faces() if face.name == name)


def plain_shape(char: str) -> Shape | None:
    """The character in the plainest face that has it."""
    return next((face.shape(char) for face in content_faces() if char in face), None)
