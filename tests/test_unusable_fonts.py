"""build-dataset leaves out what cannot be learned from, says why, and goes on."""

import os
import string
import struct
from collections import Counter

import numpy as np
import pytest
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTCollection
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from fontTools.ttLib.tables.DefaultTable import DefaultTable

import glyphsmith
from glyphsmith.dataset.store import Dataset
from glyphsmith.fit.library import plain_shape
from glyphsmith.workflows.build_dataset import survivors
from tests.shapes import block_letters, built_font, circle, rectangle

BAR = [rectangle(0, 0, 90, 700)]


def only_mapped_as(font, platform, encoding, codes):
    table = CmapSubtable.newSubtable(4)
    table.platformID, table.platEncID, table.language = platform, encoding, 0
    table.cmap = dict(zip(codes, font.getGlyphOrder()[1:], strict=False))
    font["cmap"].tables, font["post"].formatType = [table], 3.0
    return font


def with_table(font, tag, data):
    font[tag] = DefaultTable(tag)
    font[tag].data = data
    return font


def with_strike(font):
    """Glyph 1 gets an 8x8 bitmap."""
    subtable = struct.pack(">HHIHHIII", 1, 1, 8, 1, 1, 4, 0, 13)
    lines = struct.pack(">bbB9x", 8, 0, 8)
    size = struct.pack(">IIII", 56, len(subtable), 1, 0) + 2 * lines
    size += struct.pack(">HHBBBb", 1, 1, 8, 8, 1, 1)
    with_table(font, "EBLC", struct.pack(">II", 0x20000, 1) + size + subtable)
    return with_table(font, "EBDT", struct.pack(">IBBbbB", 0x20000, 8, 8, 0, 8, 8) + b"\x18" * 8)


def bitmaps_alone():
    font = with_strike(built_font("Bitmaps"))
    font.recalcBBoxes = False
    del font["glyf"], font["loca"]
    return font


def coloured():
    font = built_font("Coloured", glyphs={"A": [], "L": BAR})
    font["COLR"], font["CPAL"] = buildCOLR({"u0041": [("u004C", 0)]}), buildCPAL([[(1, 0, 0, 1)]])
    return font


def ornaments():
    rng = np.random.default_rng(0)
    dots = {c: rng.uniform(100, 600, (5, 2)) for c in string.ascii_uppercase}
    glyphs = {c: [circle(*at, 90, 16).round() for at in places] for c, places in dots.items()}
    return built_font("Ornaments", glyphs=glyphs)


def with_broken_glyph():
    font = built_font("Broken glyph", 41, truetype=False)
    glyph = font["CFF "].cff.topDictIndex[0].CharStrings["u004C"]
    glyph.setBytecode(bytes([200, 10, 14]))  # calls a subroutine that is not there
    font.recalcBBoxes = False
    return font


def nameless():
    font = built_font("Nameless", 42)
    del font["name"]
    return font


def shared_drawings():
    boxes = {char: [rectangle(0, 0, 500, 500)] for char in "永和九年在暮"}
    return built_font(
        "Shared", glyphs=boxes | {"万": BAR, "萬": BAR, "口": block_letters(43)["口"]}
    )


FONTS = {
    "alphabet": lambda: built_font(
        "Alphabet",
        glyphs={c: plain_shape(c).simplified(5).polygons() for c in string.ascii_letters},
    ),
    "bitmaps": bitmaps_alone,
    "strike": lambda: with_strike(
        built_font("Strike", glyphs={"A": [], "T": block_letters(46)["T"]})
    ),
    "coloured": coloured,
    "ornaments": ornaments,
    "symbol": lambda: only_mapped_as(built_font("Symbol"), 3, 0, range(0xF041, 0xF05B)),
    "legacy": lambda: only_mapped_as(built_font("Legacy"), 3, 5, range(0xB0A1, 0xB0B0)),
    "broken-glyph": with_broken_glyph,
    "nameless": nameless,
    "shared": shared_drawings,
    "vast": lambda: built_font("Vast", glyphs={"A": [rectangle(0, 0, 3e4, 3e4)], "P": BAR * 2}),
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fonts")
    for name, font in FONTS.items():
        font().save(folder / f"{name}.ttf")
    collection = TTCollection()
    collection.fonts = [built_font("Lost", 44), built_font("Saved", 45)]
    collection.save(folder / "half.ttc")
    data = bytearray((folder / "half.ttc").read_bytes())
    data[12:16] = struct.pack(">I", len(data) - 2)  # where the first face begins
    (folder / "half.ttc").write_bytes(data)
    return glyphsmith.build_dataset(folder, folder / "data")


def outcome(result, name):
    """The reasons that its faces were skipped, and what the others left out."""
    skipped = [reason for face, reason in result.skipped.items() if f"{os.sep}{name}." in face]
    fonts = [font for font in Dataset(result.path).fonts if f"{os.sep}{name}." in font.source]
    return skipped + [font.left_out for font in fonts]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("alphabet", {}),
        ("bitmaps", "has only bitmaps, and no outlines"),
        ("strike", {"bitmap only": 1}),
        ("coloured", {"colour only": 1}),
        ("ornaments", "has no usable glyph (symbol: 26)"),
        ("symbol", "is a symbol font"),
        ("legacy", "has no readable Unicode character map"),
        ("broken-glyph", {"broken": 1, "same as its capital": 1}),
        ("nameless", {"same as its capital": 1}),
        ("shared", {"placeholder": 6, "same as another character": 2}),
        ("vast", {"broken": 1}),
    ],
)
def test_what_is_left_out_has_its_reason(result, name, expected):
    assert outcome(result, name) == [expected]


def test_a_broken_face_costs_only_itself(result):
    reason, left_out = outcome(result, "half")
    assert reason.startswith("is not a readable font")
    assert left_out == {"same as its capital": 1}


def test_the_result_adds_up_the_reasons(result):
    fonts = Dataset(result.path).fonts
    assert result.left_out == sum((Counter(font.left_out) for font in fonts), Counter())


def test_a_job_that_kills_its_process_costs_only_itself():
    jobs = [(1,), (0,), (2,)]
    assert list(survivors(lambda number: number or os._exit(1), jobs)) == [1, None, 2]
