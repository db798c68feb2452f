"""Shapes and fonts built in code, and ways to inspect a font without the product."""

import io

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from skimage import measure

from glyphsmith.shape import Shape
from pipelines import checks


def rectangle(left, bottom, right, top):
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def circle(x, y, radius, count=400):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def block_letters(stem):
    """Polygons for some characters of each script: holes, a descender, and asymmetry."""
    ring = [rectangle(50, 0, 550, 700), rectangle(50 + stem, stem, 550 - stem, 700 - stem)[::-1]]
    ell = [
        np.array(
            [(50, 0), (500, 0), (500, stem), (50 + stem, stem), (50 + stem, 700), (50, 700)], float
        )
    ]
    tee = [rectangle(300, 0, 300 + stem, 650), rectangle(50, 700 - stem, 650, 700)]
    tail = [rectangle(100, -200, 100 + stem, 500)]
    shapes = {"OoОΟ口ロㅁ": ring, "LГ乙レ가": ell, "TТΤ丁テ": tee, "pрρ中": tail}
    return {char: polygons for chars, polygons in shapes.items() for char in chars}


def built_font(family, stem=80, *, truetype=True, glyphs=None, licence="Test licence"):
    polygons = {".notdef": [rectangle(0, 0, 300, 300)]}
    glyphs = block_letters(stem) if glyphs is None else glyphs
    polygons |= {f"u{ord(char):04X}": parts for char, parts in glyphs.items()}
    builder = FontBuilder(1000, isTTF=truetype)
    builder.setupGlyphOrder(list(polygons))
    builder.setupCharacterMap({ord(char): f"u{ord(char):04X}" for char in glyphs})
    drawn = {}
    for name, parts in polygons.items():
        pen = TTGlyphPen(None) if truetype else T2CharStringPen(700, None)
        for part in parts:
            first, *rest = map(tuple, (part[::-1] if truetype else part).tolist())
            pen.moveTo(first)
            for point in rest:
                pen.lineTo(point)
            pen.closePath()
        drawn[name] = pen.glyph() if truetype else pen.getCharString()
    if truetype:
        builder.setupGlyf(drawn)
    else:
        builder.setupCFF(family.replace(" ", ""), {}, drawn, {})
    lefts = {
        name: int(min((p[:, 0].min() for p in parts), default=0))
        for name, parts in polygons.items()
    }
    builder.setupHorizontalMetrics({name: (700, left) for name, left in lefts.items()})
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable(
        {"familyName": family, "styleName": "Regular", "licenseDescription": licence}
    )
    builder.setupOS2()
    builder.setupPost()
    return builder.font


def shape(*polygons):
    return Shape.of(polygons)


class Inspected:
    """A font file, read with fontTools and Pillow."""

    def __init__(self, path):
        self.path, self.data = path, checks.plain_bytes(path)
        self.font = TTFont(io.BytesIO(self.data))
        self.cmap = {chr(code): name for code, name in self.font.getBestCmap().items()}
        self._glyphs = self.font.getGlyphSet()

    def _drawn(self, char, pen):
        self._glyphs[self.cmap[char]].draw(pen)
        return pen

    def commands(self, char):
        return self._drawn(char, DecomposingRecordingPen(self._glyphs)).value

    def area(self, char):
        return self._drawn(char, AreaPen(self._glyphs)).value

    def bounds(self, char):
        return self._drawn(char, BoundsPen(self._glyphs)).bounds

    def advance(self, char):
        return self.font["hmtx"][self.cmap[char]][0]

    def ink(self, char, size=200):
        image = Image.new("L", (2 * size, 2 * size))
        font = ImageFont.truetype(io.BytesIO(self.data), size, layout_engine=ImageFont.Layout.BASIC)
        ImageDraw.Draw(image).text((size // 2, 3 * size // 2), char, 255, font, anchor="ls")
        return np.asarray(image) > 127

    def holes_and_pieces(self, char):
        ink = self.ink(char, 400)
        return measure.label(~ink).max() - 1, measure.label(ink).max()

    def name(self, number):
        return self.font["name"].getDebugName(number)

    def shaped(self, text, features=None, **properties):
        return checks.shaped(self.data, text, features, **properties)

    def width(self, text):
        return sum(advance for _, advance, *_ in self.shaped(text))

    def mark_offset(self, text):
        _, (*_, dx, dy) = self.shaped(text)
        return dx, dy

    def overlap(self, other, char, size=200):
        a, b = self.ink(char, size), other.ink(char, size)
        return (a & b).sum() / (a | b).sum()

    def assert_sanitary(self):
        assert checks.sanitizer_messages(self.path) == []
