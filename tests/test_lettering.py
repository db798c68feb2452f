"""Accents, spacing and kerning in a font made from images."""

import pytest
import ufo2ft
import ufoLib2

import glyphsmith
from pipelines import checks
from tests.conftest import EXAMPLES, needs
from tests.shapes import Inspected

LANGUAGES = {"ru": "Cyrl", "uk": "Cyrl", "el": "Grek", "pl": "Latn", "vi": "Latn"}


@pytest.fixture(scope="module")
def fonts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lettering")
    outputs = [folder / f"Book.{suffix}" for suffix in ("otf", "ttf", "woff2", "ufo")]
    result = glyphsmith.make_font(EXAMPLES / "book", LANGUAGES, outputs)
    assert result.missing == ""
    return [Inspected(path) for path in outputs[:3]]


def test_all_formats_are_sanitary_and_draw_alike(fonts):
    cubic, quadratic, packed = fonts
    for font in fonts:
        font.assert_sanitary()
    assert [font.path.read_bytes()[:4] for font in fonts] == [b"OTTO", b"\0\1\0\0", b"wOF2"]
    assert len(cubic.font["CFF "].cff.GlobalSubrs) + len(cubic.font["CFF "].cff[0].Private.Subrs)
    assert packed.cmap.keys() == quadratic.cmap.keys() == cubic.cmap.keys()
    for char in filter(str.isalnum, cubic.cmap):
        assert cubic.area(char) > 0
        assert -quadratic.area(char) == pytest.approx(cubic.area(char), rel=0.04), char
    assert min(cubic.overlap(quadratic, char, 1000) for char in "Sgжξệ") > 0.97


@needs("fontbakery")
def test_fontbakery_finds_no_failure(fonts):
    assert [checks.fontbakery_failures(font.data) for font in fonts[:2]] == [set(), set()]


@pytest.mark.parametrize("code", LANGUAGES)
def test_shaperglot_finds_no_failure(fonts, code):
    for font in fonts[:2]:
        assert checks.shaperglot_failures(font.path, f"{code}_{LANGUAGES[code]}") == []


@needs("fc-query")
def test_fontconfig_lists_the_languages(fonts):
    for font in fonts[:2]:
        listed = checks.fontconfig_languages(font.path)
        assert {"en", *LANGUAGES} <= listed
        assert "ja" not in listed


def test_code_pages_match_the_languages(fonts):
    assert fonts[0].font["OS/2"].ulCodePageRange1 == sum(1 << bit for bit in (0, 1, 2, 3, 8))
    assert fonts[0].font["meta"].data["slng"] == "Cyrl, Grek, Latn"
    assert "vhea" not in fonts[0].font


def test_accented_letters_are_the_drawn_letter_and_a_mark(fonts):
    font = fonts[1]
    for base, accented in ("eé", "ZŻ", "aą", "eё", "OỘ", "oό"):
        assert font.commands(accented)[: len(font.commands(base))] == font.commands(base)
        assert font.ink(accented).sum() > 1.02 * font.ink(base).sum()
        assert font.advance(accented) == font.advance(base)
    assert font.holes_and_pieces("í") == (0, 2)
    assert font.holes_and_pieces("ї") == (0, 3)
    assert font.holes_and_pieces("ą") == font.holes_and_pieces("a")
    assert font.holes_and_pieces("ệ") == (1, 3)


def test_marks_attach_where_no_letter_has_them(fonts):
    font = fonts[0]
    for letter in "яЯЮ":
        dx, dy = font.mark_offset(letter + "\u0301")
        left, bottom, right, _ = font.bounds("\u0301")
        box = font.bounds(letter)
        assert box[0] < font.advance(letter) + dx + (left + right) / 2 < box[2]
        assert 15 < bottom + dy - box[3] < 130
    assert font.shaped("j\u0301")[0][0] == font.shaped("ȷ")[0][0]


@pytest.mark.parametrize("pair", ["AV", "To", "Гд", "ГА", "Т.", "ΓΑ"])
def test_open_pairs_are_kerned(fonts, pair):
    assert fonts[0].width(pair) <= sum(map(fonts[0].advance, pair)) - 30


def test_kerning_leaves_closed_pairs_alone_and_follows_twins(fonts):
    font = fonts[0]
    for pair in ("HH", "nn", "ПН", "oo"):
        assert font.width(pair) == sum(map(font.advance, pair))
    assert font.width("То") == font.width("To")
    assert font.width("Тё") >= font.width("Те")


def test_the_ufo_compiles_to_the_same_text(fonts, tmp_path):
    font = fonts[0]
    ufo = ufoLib2.Font.open(font.path.with_suffix(".ufo"))
    assert [part.baseGlyph for part in ufo["eacute"].components] == ["e", "acutecomb"]
    ufo2ft.compileOTF(ufo, optimizeCFF=0).save(tmp_path / "again.otf")
    again = Inspected(tmp_path / "again.otf")
    assert again.width("AVTo Гд ệ") == font.width("AVTo Гд ệ")
    assert again.mark_offset("я\u0301") == font.mark_offset("я\u0301")
    assert again.area("Ж") == font.area("Ж")
