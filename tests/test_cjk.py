"""Regional forms, vertical writing, names and licences."""

import pytest

import glyphsmith
from pipelines import checks
from tests.conftest import copy_style, needs
from tests.shapes import Inspected

TEXT = "直骨一한。、「」ーっ“”…—’hrAGNOＡａ！\u3000"


@pytest.fixture(scope="module")
def style(tmp_path_factory):
    return copy_style(tmp_path_factory.mktemp("cjk") / "style")


def made(style, folder, langs=None, text=TEXT, **options):
    outputs = [folder / "Made.otf", folder / "Made.ttf"]
    result = glyphsmith.make_font(style, langs, outputs, text=text, strength=0, **options)
    return [Inspected(path) for path in result.fonts]


@pytest.fixture(scope="module")
def fonts(style, tmp_path_factory):
    options = {"name": "我的字体", "style_name": "Bold"}
    return made(style, tmp_path_factory.mktemp("fonts"), "zh,zh-TW,ja,ko", **options)


def glyph(font, char, **properties):
    """A key under which the font gives what a shaper picks for the character."""
    ((number, *_),) = font.shaped(char, **properties)
    font.cmap[key := f"{char}{properties}"] = font.font.getGlyphName(number)
    return key


def test_the_first_language_is_the_default_and_locl_reaches_the_others(fonts, style, tmp_path):
    japanese = made(style, tmp_path, "ja,zh", "直")[0]
    for font in fonts:
        assert font.shaped("直骨", language="zh-CN") == font.shaped("直骨")
        assert len({font.shaped("骨", language=code)[0] for code in ("zh", "zh-TW", "ja")}) == 3
        assert font.shaped("一", language="ja") == font.shaped("一")
    font = fonts[0]
    assert font.commands(glyph(font, "直", language="ja")) == japanese.commands("直")
    assert japanese.commands(glyph(japanese, "直", language="zh")) == font.commands("直")
    assert font.overlap(japanese, "直") < 0.7


def test_punctuation_takes_each_languages_place_and_width(fonts):
    font = fonts[0]
    left, _, right, _ = font.bounds(glyph(font, "。", language="zh-TW"))
    assert font.bounds("。")[2] < 450 < (left + right) / 2 < 550
    assert {advance for _, advance, *_ in font.shaped("“一”…—", language="zh")} == {1000}
    assert font.advance("’") < 400
    assert font.advance("\u3000") == font.advance("Ａ") == 1000


def test_vertical_writing(fonts):
    for font in fonts:
        down = {"direction": "ttb", "language": "ja"}
        assert {found[2:] for found in font.shaped("直한。「っ", **down)} == {(-1000, -500, -880)}
        left, bottom, right, top = font.bounds(glyph(font, "ー", **down))
        assert top - bottom > 3 * (right - left)
        left, bottom, right, top = font.bounds(glyph(font, "「", **down))
        assert right - left > top - bottom
        assert min(font.bounds(glyph(font, "。", **down))[:2]) > 400
        assert font.shaped("一", **down)[0][0] == font.shaped("一")[0][0]


def test_code_pages_follow_the_languages(fonts):
    assert fonts[0].font["OS/2"].ulCodePageRange1 == sum(1 << bit for bit in (0, 17, 18, 19, 20))
    assert fonts[0].font["meta"].data["dlng"] == "Hans, Hant, Jpan, Kore, Latn"


@needs("fontbakery")
def test_fontbakery_finds_no_failure(fonts):
    assert [checks.fontbakery_failures(font.data) for font in fonts] == [set(), set()]


def test_names_in_the_users_script(fonts):
    for font in fonts:
        font.assert_sanitary()
        assert str(font.font["name"].getName(1, 3, 1, 0x804)) == "我的字体"
        assert font.name(6).isascii()


@pytest.mark.parametrize(
    ("style_name", "names", "weight", "flags"),
    [
        ("Bold", ("Made", "Bold", None), 700, 0b100000),
        ("bold italic", ("Made", "Bold Italic", "bold italic"), 700, 0b100001),
        ("ExtraLight", ("Made ExtraLight", "Regular", "ExtraLight"), 200, 0b1000000),
    ],
)
def test_a_style_name_links_into_the_family(style, tmp_path, style_name, names, weight, flags):
    font = made(style, tmp_path, text="H", style_name=style_name)[0]
    assert tuple(map(font.name, (1, 2, 17))) == names
    assert font.font["OS/2"].usWeightClass == weight
    assert font.font["OS/2"].fsSelection & 0b1100001 == flags


def test_the_font_and_the_file_beside_it_carry_the_notices(fonts):
    licence = fonts[0].path.with_name("OFL.txt").read_text("utf-8")
    assert "Adobe" in fonts[0].name(0)
    assert "Adobe" in licence.partition("This Font Software")[0]
    assert "PERMISSION & CONDITIONS" in licence


def test_another_fonts_licence_file_only_gains_lines(style, tmp_path):
    earlier = "\ufeffCopyright 2001 Others\r\n\r\nSIL Open Font License\r\n".encode()
    (tmp_path / "OFL.txt").write_bytes(earlier)
    made(style, tmp_path, text="永")
    once = (tmp_path / "OFL.txt").read_bytes()
    assert once.endswith(earlier[3:])
    assert b"Adobe" in once
    made(style, tmp_path, text="永")
    assert (tmp_path / "OFL.txt").read_bytes() == once
