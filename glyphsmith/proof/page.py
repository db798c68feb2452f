"""One self-contained web page that shows a finished font, and how it was made."""

import base64
import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

import jinja2
from fontTools.unicodedata import block

from glyphsmith.charsets import is_mark
from glyphsmith.glyph import Outline
from glyphsmith.proof.specimen import Passage

_MOST_SAMPLES = 400


class Shown(NamedTuple):
    """A sample, as it was understood."""

    char: str
    outline: Outline
    origin: str
    """The name of its file."""
    kept: bool = True
    """False if it only gave the style."""


@dataclass(frozen=True)
class Page:
    title: str
    font: bytes
    characters: str
    own: str
    """Those that are the user's."""
    guarded: str
    samples: Sequence[Shown]
    heights_units: Sequence[float]
    """Of the lines to draw behind the samples, besides the baseline."""
    passages: Sequence[Passage]
    settings: Mapping[str, str]
    notes: Sequence[str]

    def html(self) -> bytes:
        source = (files(__package__) / "page.html").read_text("utf-8")
        template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
        kinds = dict.fromkeys(self.own, "own") | dict.fromkeys(self.guarded, "guarded")
        visible = (c for c in self.characters if unicodedata.category(c)[0] not in "CZ")
        page = template.render(
            page=self,
            font=base64.b64encode(self.font).decode(),
            codes=json.dumps(list(map(ord, self.characters)), separators=(",", ":")),
            samples=[(found, _drawing(found.outline)) for found in self.samples[:_MOST_SAMPLES]],
            blocks=[
                (name, [("\u00a0" * is_mark(c) + c, kinds.get(c)) for c in chars])
                for name, chars in groupby(visible, block)
            ],
        )
        return page.encode(errors="replace")  # a file's name need not be Unicode


class _Drawing(NamedTuple):
    left: int
    width: int
    path: str


def _drawing(outline: Outline) -> _Drawing:
    path = "".join(
        "M{} {}C".format(*contour[0, 0].round().astype(int))
        + " ".join(map(str, contour[:, 1:].round().astype(int).ravel().tolist()))
        for contour in outline.contours
    )
    box = outline.box
    width = max(round(box.width) + 160, 1100)
    return _Drawing(round(box.centre_x - width / 2), width, path)
