"""A font gains what it lacks, and keeps all that it had."""

import cffsubr
import numpy as np
import pytest
import ufo2ft
import ufoLib2
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTCollection, TTFont

import glyphsmith
from pipelines import checks
from tests.conftest import needs
from tests.latin import CHARS, KERNING, latin_font, saved, variable_font
from tests.shapes import Inspected

TEXT = "АТоПнЖёй ά ąő あ永。"


def extended(folder, font, suffixes=("ttf",), text=TEXT, **options):
    """The source, and then each result."""
    (source := folder / "source.font").write_bytes(saved(font))
    outputs = [folder / f"made.{suffix}" for suffix in suffixes]
    glyphsmith.make_font(source, output=outputs, text=text, **{"strength": 0} | options)
    return [Inspected(path) for path in (source, *outputs) if path.is_file()]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    options = {"langs": "ru,el,pl", "strength": 1, "text": None}
    return extended(folder, latin_font(em=2048), ("ttf", "otf", "woff2", "ufo"), **options)


def test_every_format_keeps_outlines_hints_metrics_and_shaping(whole):
    source, *fonts = whole
    assert source.shaped("fi") != source.shaped("fi", {"liga": False})
    for font in fonts:
        font.assert_sanitary()
        assert checks.changes(source.data, font.data) == []
        assert set("ЖёΩάłŻ") <= set(font.cmap)
    for char in "Rag8":  # as cubics
        assert fonts[1].area(char) == pytest.approx(-source.area(char), rel=0.005)
        assert fonts[1].bounds(char) == pytest.approx(source.bounds(char), abs=1)


def test_the_comparison_notices_changes():
    source, other = latin_font(), latin_font(layout=False)
    other["glyf"]["u0048"].removeHinting()
    other["hhea"].lineGap += 1
    found = checks.changes(saved(source), saved(other))
    assert {"hhea.lineGap", "shaping in en", "hints of u0048"} <= set(found)


@needs("fontbakery")
def test_fontbakery_finds_nothing_new(whole):
    source, *fonts = whole[:3]
    known = checks.fontbakery_failures(source.data)
    assert [checks.fontbakery_failures(font.data) - known for font in fonts] == [set(), set()]


def test_twins_have_the_designers_drawing_spacing_and_kerning(whole):
    font = whole[1]
    for latin, twin in zip("ATToe", "АТΤοе", strict=True):
        assert font.cmap[latin] != font.cmap[twin]
        assert font.commands(latin) == font.commands(twin)
    assert font.width("То") == font.width("To") < font.advance("T") + font.advance("o")
    assert font.width("ΑΤ") == font.width("AT")


def test_new_letters_show_no_seam(whole):
    font = whole[1]

    def stem(char):
        row = font.ink(char, 1000)[1500 - 120]
        return row[: row.argmax() + 150].sum()

    for own, made in (("H", "П"), ("x", "н"), ("x", "ш"), ("H", "Ξ")):
        assert font.bounds(made)[1::2] == pytest.approx(font.bounds(own)[1::2], abs=12)
    for own, made in ("HП", "nп", "nн"):
        assert stem(made) == pytest.approx(stem(own), rel=0.06)
        assert font.bounds(made)[0] == pytest.approx(font.bounds(own)[0], abs=25)


def test_new_accented_letters_use_the_fonts_own_letter_and_mark(whole):
    font = whole[1]
    parts = font.font["glyf"][font.cmap["ś"]].components
    assert [part.glyphName for part in parts] == [font.cmap["s"], font.cmap["\u0301"]]
    assert font.mark_offset("я\u0301") != (0, 0)


def test_the_ufo_compiles_to_the_same_text(whole, tmp_path):
    font = whole[1]
    ufo2ft.compileTTF(ufoLib2.Font.open(font.path.with_suffix(".ufo"))).save(tmp_path / "a.ttf")
    again = Inspected(tmp_path / "a.ttf")
    assert again.cmap.keys() == font.cmap.keys()
    for text in ("AT", "То", "Гд", "fi", "ść"):
        assert again.width(text) == font.width(text)
    for text in ("x\u0301", "я\u0301"):
        assert again.mark_offset(text) == font.mark_offset(text)
    assert min(again.overlap(font, char) for char in "RЖёΩ") > 0.98


@pytest.mark.parametrize(
    ("options", "flavor"),
    [
        ({"kind": "CFF"}, "woff"),
        ({"kind": "CID", "em": 2000}, None),
        ({"layout": False}, "woff2"),
    ],
)
def test_other_kinds_of_font(tmp_path, options, flavor):
    (font := latin_font(**options)).flavor = flavor
    source, *fonts = extended(tmp_path, font, ("otf", "ttf", "ufo"))
    em = font["head"].unitsPerEm
    for made in fonts:
        made.assert_sanitary()
        assert checks.changes(source.data, made.data) == []
        assert all(made.ink(char).any() for char in TEXT.replace(" ", ""))
        assert made.advance("永") == em
        kerned = made.width("То") - made.advance("Т") - made.advance("о")
        assert kerned == KERNING["T", "o"] * em // 1000
    assert fonts[0].area("Ж") > 0 > fonts[1].area("Ж")


def test_an_old_font_that_kerns_only_another_script_in_gpos(tmp_path):
    font = latin_font(layout=False)
    addOpenTypeFeaturesFromString(
        font,
        "languagesystem hebr dflt; feature kern { pos u0030 u0031 -5; } kern;"
        "feature cpsp { script latn; pos u0030 5; } cpsp;",
    )
    font["OS/2"].version = 1
    font["name"].setName("A Foundry", 8, 1, 0, 0)
    source, made = extended(tmp_path, font, text="То Ẫ")
    assert checks.changes(source.data, made.data) == []
    assert made.width("То") == source.width("To")
    assert made.font["OS/2"].version == 4
    assert str(made.font["name"].getName(8, 3, 1)) == "A Foundry"
    assert {record.platformID for record in made.font["name"].names} == {3}


@pytest.mark.parametrize("odd", [False, True])
def test_an_otf_is_subroutinised_unless_that_would_redraw_the_designers_glyphs(tmp_path, odd):
    font = latin_font("CFF")
    if odd:
        string = font["CFF "].cff[0].CharStrings["u002E"]
        string.setProgram([10.123, 0, "rmoveto", 0, 0, 99.004, 0, 0, 90, "rlineto", "endchar"])
    source, made = extended(tmp_path, font, ("otf",), text="ПШЩЦИЙ")
    assert checks.changes(source.data, made.data) == []
    assert cffsubr.has_subroutines(made.font) != odd


def test_a_ufo_keeps_kerning_whose_classes_overlap(tmp_path):
    font = latin_font(layout=False)
    del font["kern"]
    addOpenTypeFeaturesFromString(
        font,
        "feature kern { pos [u0041 u004C] [u0054 u0056] -50; subtable;"
        "pos [u0046 u0050] [u0041 u004A] -30; } kern;"
        "feature kern { lookup more { pos [u0041 u0052] [u0057 u0059] -20; } more; } kern;",
    )
    extended(tmp_path, font, ("ufo",), "Ж")
    kerning = ufoLib2.Font.open(tmp_path / "made.ufo").kerning
    assert [kerning["u0041", second] for second in ("u0056", "u0059")] == [-50, -20]


def test_a_coarse_em_is_refined(tmp_path):
    source, font = extended(tmp_path, latin_font(em=100), text="Ж")
    assert font.font["head"].unitsPerEm == 1000
    assert font.bounds("R") == tuple(10 * side for side in source.bounds("R"))
    assert font.width("To") == 10 * source.width("To")


def test_a_monospaced_font_stays_so(tmp_path):
    _, *fonts = extended(tmp_path, latin_font(cell=520), ("ttf", "otf"), TEXT + "ЩΉ")
    for font in fonts:
        assert {font.advance(char) for char in "АПЖЩёάΉąő"} == {520}
        assert {font.advance(char) for char in "あ永。"} == {1040}
        assert font.width("ГдЖё") == 4 * 520
        assert 0 <= font.bounds("Ж")[0] < font.bounds("Ж")[2] <= 520
        assert font.font["post"].isFixedPitch


def test_a_font_of_capitals_gets_capitals(tmp_path):
    _, font = extended(tmp_path, latin_font(capitals=True), text="рРбБ")
    assert font.commands("р") == font.commands("P")
    assert font.commands("б") == font.commands("Б")


def test_a_blank_letter_counts_as_missing(tmp_path):
    font = latin_font()
    for table in font["cmap"].tables:
        table.cmap[ord("Ж")] = table.cmap[ord(" ")]
    assert extended(tmp_path, font, text="Ж")[1].ink("Ж").any()


def test_a_face_of_a_collection(tmp_path, refused):
    collection = TTCollection()
    collection.fonts = [latin_font(), latin_font(style="Wide", width=1.2)]
    collection.save(source := tmp_path / "both.ttc")
    assert "0 (Harbour), 1 (Harbour Wide)" in refused("make-font", source)
    assert "has no face 'Bold'" in refused("make-font", source, "--face", "Bold")
    for face in ("harbour wide", 1):
        result = glyphsmith.make_font(source, text="А", face=face)
        assert result.font.name == "HarbourPlus-Wide.otf"
        assert Inspected(result.font).advance("А") == collection[1]["hmtx"]["u0041"][0]


def test_an_instance_of_a_variable_font(tmp_path, refused):
    variable = variable_font()
    advances = []
    for instance in ("Narrow", None, "wdth=105", "wide"):
        _, font = extended(tmp_path, variable, text="А", instance=instance)
        font.assert_sanitary()
        assert "fvar" not in font.font
        advances.append(font.advance("А"))
    assert np.divide(advances, advances[0]) * 60 == pytest.approx([60, 90, 105, 120], abs=0.5)
    assert "wdth=60..120" in refused("make-font", "source.font", "--instance", "wdth=500")


def test_a_folder_that_holds_one_font(tmp_path, cli, refused):
    (folder := tmp_path / "style").mkdir()
    latin_font().save(folder / "Harbour.ttf")
    (folder / "._Harbour.ttf").write_bytes(b"resource fork")
    result = cli("make-font", folder, "--text", "Жо", "--strength", 0)
    assert f"{len(CHARS)} of them kept" in result.output
    assert "Share" not in result.output
    assert Inspected(tmp_path / "HarbourPlus-Regular.ttf").name(1) == "Harbour Plus"
    assert "The Harbour Authors" in (tmp_path / "OFL.txt").read_text("utf-8")
    assert "is the font to extend" in refused("make-font", folder, "-o", folder / "Harbour.ttf")
    latin_font().save(folder / "Other.ttf")
    assert "holds 2 fonts" in refused("make-font", folder)


def test_a_closed_font_keeps_its_terms_and_the_user_is_told_once(tmp_path, cli):
    latin_font(licence="All rights reserved.").save(tmp_path / "closed.ttf")
    result = cli("make-font", "closed.ttf", "--text", "Ж", "--strength", 0, "-o", "a.ttf")
    font = Inspected(tmp_path / "a.ttf")
    assert result.output.count("Share the result only if") == 1
    assert font.font["OS/2"].fsType == 4
    assert font.name(13).startswith("All rights reserved. Some glyphs derive")


def test_the_fonts_own_reserved_name(tmp_path, cli, refused):
    latin_font(notice='Copyright 2020, with Reserved Font Name "Harbour".').save(tmp_path / "a.ttf")
    assert "reserves 'Harbour'" in refused("make-font", "a.ttf", "--name", "New Harbour")
    assert "is reserved" in cli("make-font", "a.ttf", "--text", "А", "-o", "Harbour2.ttf").output
    font = TTFont(tmp_path / "Harbour2.ttf")
    assert not any("Harbour" in str(record) for record in font["name"].names if record.nameID)


@pytest.mark.parametrize("cut", [0, 20, 3000])
def test_a_broken_font(tmp_path, refused, cut):
    (tmp_path / "cut.ttf").write_bytes(saved(latin_font())[:cut])
    assert "Cannot read cut.ttf as a font" in refused("make-font", "cut.ttf")
