import subprocess
import sys

import numpy as np
import pytest
import uharfbuzz
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import BoundsPen
from PIL import Image, ImageDraw

import glyphsmith
from glyphsmith.proof.specimen import RUNNING_TEXT
from pipelines import checks
from tests.conftest import EXAMPLES, SIX, copy_style, needs
from tests.shapes import Inspected


def national_characters(codec, leads):
    return {
        c for a in leads for b in range(0xA1, 0xFF) for c in bytes([a, b]).decode(codec, "ignore")
    }


def made(style, **options):
    output = style.parent / "out" / f"{style.name}.otf"
    return Inspected(glyphsmith.make_font(style, output=output, **options).font)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    outputs = [folder / "My Poster.otf", folder / "My Poster.ttf"]
    return Inspected(glyphsmith.make_font(EXAMPLES / "poster", "zh,ja,ru", outputs).font)


def both_kinds(font):
    return font.path, font.path.with_suffix(".ttf")


@pytest.mark.parametrize("language", ["zh_Hans", "ja_Jpan", "ru_Cyrl"])
def test_shaperglot_finds_no_failure(whole, language):
    assert [checks.shaperglot_failures(path, language) for path in both_kinds(whole)] == [[], []]


@needs("fc-query")
def test_fontconfig_lists_the_languages(whole):
    for path in both_kinds(whole):
        assert {"zh-cn", "ja", "ru", "en"} <= checks.fontconfig_languages(path)


@needs("chromium")
def test_a_browser_draws_every_language_with_no_fallback(whole, tmp_path):
    texts = {code: RUNNING_TEXT[code] for code in ("en", "zh", "ja", "ru")}
    for path in both_kinds(whole):
        assert checks.browser_fonts(path, texts, tmp_path / "page.png") == {whole.name(6)}
    assert checks.browser_fonts(path, {"he": "אב"}, tmp_path / "page.png") != {whole.name(6)}


def test_every_promised_character_has_ink_and_winds_the_right_way(whole):
    chinese = national_characters("gb2312", range(0xA1, 0xF8))
    japanese = national_characters("euc_jp", [0xA4, 0xA5, *range(0xB0, 0xF5)])
    assert (len(chinese), len(japanese)) == (7445, 6524)
    others = {
        *map(chr, range(0x20, 0x7F)),
        *map(chr, range(0x410, 0x450)),
        *"Ёё«»—№，。、「」《》・ー々…“”",
    }
    assert chinese | japanese | others <= set(whole.cmap)
    for char in whole.cmap:
        areas = []
        for command, points in whole.commands(char):
            if command == "moveTo":
                areas.append(AreaPen())
            getattr(areas[-1], command)(*points)
        values = [pen.value for pen in areas]
        assert (not values) if char.isspace() else sum(values) > 500 and max(values, key=abs) > 0, (
            char
        )


def test_the_font_is_sanitary_and_says_what_it_is(whole):
    whole.assert_sanitary()
    Inspected(both_kinds(whole)[1]).assert_sanitary()
    assert {7, 9, 48, 49, 50, 57, 59, 68} <= whole.font["OS/2"].getUnicodeRanges()
    assert whole.font["meta"].data["dlng"] == "Hans, Jpan, Cyrl, Latn"
    font = whole.font
    assert (font.sfntVersion, font["name"].getDebugName(1)) == ("OTTO", "My Poster")
    assert font["OS/2"].ulCodePageRange1 == 1 | 1 << 2 | 1 << 17 | 1 << 18
    assert font["OS/2"].fsType == 0
    assert "Open Font License" in font["name"].getDebugName(13)
    assert Image.open(whole.path.with_name("My Poster-specimen.png")).getextrema() == (0, 255)


def test_stored_bounds_are_the_true_ones(whole):
    drawn, bounds = whole.font.getGlyphSet(), {}
    for name in drawn:
        drawn[name].draw(pen := BoundsPen(drawn))
        bounds |= {name: pen.bounds} if pen.bounds else {}
    head, boxes = whole.font["head"], np.array(list(bounds.values()))
    assert [head.xMin, head.yMin, head.xMax, head.yMax] == [*boxes.min(0)[:2], *boxes.max(0)[2:]]
    assert all(whole.font["hmtx"][name][1] == box[0] for name, box in bounds.items())


def test_text_shapes_with_square_ideographs_and_proportional_letters(whole):
    buffer = uharfbuzz.Buffer()
    buffer.add_str("永あ。Ａшiг")
    buffer.guess_segment_properties()
    uharfbuzz.shape(uharfbuzz.Font(uharfbuzz.Face(whole.data)), buffer)
    assert all(glyph.codepoint for glyph in buffer.glyph_infos)
    *squares, wide, narrow, _ = [position.x_advance for position in buffer.glyph_positions]
    assert squares == [1000] * 4
    assert 1000 > wide > 2 * narrow


def test_marks_keep_their_place_in_the_square(whole):
    assert max(whole.bounds("。")[2:]) < 450
    assert whole.bounds("ぁ")[3] < whole.bounds("あ")[3] - 80
    assert whole.bounds("一")[3] - whole.bounds("一")[1] < 200
    assert whole.bounds("─")[::2] == pytest.approx((0, 1000), abs=2)


def test_cyrillic_twins_are_the_users_drawings(whole):
    for latin, cyrillic in zip("AHaop", "АНаор", strict=True):
        assert whole.commands(latin) == whole.commands(cyrillic)
    assert whole.commands("K") != whole.commands("К")


def test_fonts_follow_their_samples(tmp_path):
    poster, book = (
        made(copy_style(tmp_path / name, name), text="十П") for name in ("poster", "book")
    )

    def bar_over_stem(font):
        ink = font.ink("十", 600)
        return np.median(ink.sum(0)[ink.any(0)]) / np.median(ink.sum(1)[ink.any(1)])

    def lean(font):
        rows, columns = np.nonzero(font.ink("П"))
        return -np.polyfit(rows, columns, 1)[0]

    assert bar_over_stem(book) < 0.7 < bar_over_stem(poster)
    assert abs(lean(book)) < 0.03
    assert lean(poster) > 0.1
    assert poster.advance("П") < 0.8 * book.advance("П")


def test_six_letters_give_all_of_ascii_and_russian(style, cli):
    assert cli("make-font", style, "--langs", " RU ").exit_code == 0
    font = Inspected(style.parent / "style.otf")
    assert all(font.area(char) > 0 for char in [*map(chr, range(0x21, 0x7F)), *"ЁёЖжЪъ"])
    assert font.font["name"].getDebugName(1) == "style"


def test_text_limits_the_font_and_reports_what_no_face_has(style):
    result = glyphsmith.make_font(style, "zh", style.parent / "a.otf", text="永 и\u0306\n😀\ufe0f")
    assert set(Inspected(result.font).cmap) == set(SIX + "永й \u00a0")
    assert result.missing == "😀"


@pytest.mark.parametrize("data", ["永\nЖ\n", "\ufeff永\r\nЖ\r\n", "永\rЖ"])
def test_text_files_as_editors_save_them(style, data):
    (style.parent / "text.txt").write_bytes(data.encode())
    assert set(made(style, text_file=style.parent / "text.txt").cmap) == set(SIX + "永Ж \u00a0")


@pytest.mark.parametrize("char", ["永", "Ж", "А", "한", "☺"])
def test_a_drawing_replaces_the_made_glyph(style, char):
    image = Image.new("L", (500, 500), 255)
    ImageDraw.Draw(image).polygon([(100, 400), (400, 400), (250, 100)], fill=0)
    image.save(style / f"{char}.png")
    font = made(style, text="永ЖАA")
    left, bottom, right, top = font.bounds(char)
    assert font.area(char) == pytest.approx((right - left) * (top - bottom) / 2, rel=0.03)
    assert 600 < top - bottom < 1000


def test_the_same_input_and_seed_give_the_same_bytes(style):
    first = made(style, text="永国あЖ", seed=3)
    command = [
        sys.executable,
        "-m",
        "glyphsmith",
        "make-font",
        style,
        "--text",
        "永国あЖ",
        "--seed",
        "3",
    ]
    subprocess.run(command, cwd=style.parent, check=True)
    assert (style.parent / "style.otf").read_bytes() == first.data


def test_another_model_changes_made_glyphs_only(style, data, tmp_path):
    run = glyphsmith.train(data, tmp_path / "run", preset="tiny", steps=3)
    shipped, by_run, by_file = (
        made(style, text="永Ж", model=m) for m in (None, run.run, run.model)
    )
    assert by_run.data == by_file.data
    assert by_run.commands("R") == shipped.commands("R")
    assert by_run.commands("永") != shipped.commands("永")
    assert by_run.overlap(shipped, "永") > 0.6


@pytest.mark.parametrize("name", ["我的字体", "Мой шрифт", "a/b (c) %d <i>", "Very " * 12 + "long"])
def test_any_family_name_makes_a_valid_font(style, name):
    font = made(style, langs="zh,ru", text="永", name=name)
    font.assert_sanitary()
    assert font.font["name"].getBestFamilyName() == name
    assert len(font.font["name"].getDebugName(1)) <= 31
    assert font.font["CFF "].cff.fontNames == [font.font["name"].getDebugName(6)]


def test_potrace_makes_the_same_glyphs_with_more_points(style):
    ours, theirs = (made(style, text="永", tracer=tracer) for tracer in ("glyphsmith", "potrace"))
    theirs.assert_sanitary()
    assert ours.overlap(theirs, "永") > 0.9
    assert theirs.area("永") > 0
    assert len(ours.commands("永")) < len(theirs.commands("永"))
