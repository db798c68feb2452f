"""Which file is which character, and what becomes of those that name none."""

import shutil
import unicodedata
import zipfile

import numpy as np
import pytest
import skimage.data
from PIL import Image

import glyphsmith
from glyphsmith.progress import silent
from glyphsmith.request import Request
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.names import character_named
from glyphsmith.samples.reading import read_samples
from pipelines.saved_images import cropped
from tests.conftest import EXAMPLES, copy_style
from tests.shapes import Inspected


def touched(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def read(folder):
    return read_samples(glyph_images(folder), folder / "overlay.png", map, silent)


def renamed(folder, pattern):
    for number, path in enumerate(sorted(folder.iterdir()), 1):
        path.rename(folder / pattern.format(number))
    return folder


@pytest.mark.parametrize(
    ("stem", "char"),
    [
        ("A", "A"),
        ("A_", "A"),
        ("_", "_"),
        ("1", "1"),
        ("U+0041", "A"),
        ("u+6c38", "永"),
        ("uni0416", "Ж"),
        ("U+20B9F", "𠮟"),
        (unicodedata.normalize("NFD", "й"), "й"),
        ("\ufa19", "\ufa19"),
        ("IMG_0412", None),
        ("U+D800", None),
        ("U+FFFFFF", None),
        ("._A", None),
    ],
)
def test_names_say_characters(stem, char):
    assert character_named(stem) == char


def test_clutter_is_ignored(tmp_path):
    clutter = ("._A.png", ".DS_Store", "Thumbs.db", "a.txt", "__MACOSX/B.png", ".git/C.png")
    listing = glyph_images(touched(tmp_path, "永.PNG", "..png", "IMG_0412.jpg", *clutter))
    assert {char: file.path.name for char, file in listing.named.items()} == {
        "永": "永.PNG",
        ".": "..png",
    }
    assert [file.path.name for file in listing.unnamed] == ["IMG_0412.jpg"]


def test_a_folder_may_set_the_case(tmp_path):
    touched(tmp_path, "upper/A.png", "upper/b.png", "lower/a.png", "Lowercase/B.png", "x/1.png")
    named = glyph_images(tmp_path).named
    assert "".join(named) == "1ABab"
    assert named["b"].path == tmp_path / "Lowercase/B.png"


@pytest.mark.parametrize(
    "names", [("A.png", "A.jpg"), ("A.png", "upper/A.png"), ("x/й.png", "y/и\u0306.png")]
)
def test_two_files_for_one_character_are_both_named(tmp_path, names):
    with pytest.raises(glyphsmith.GlyphsmithError) as error:
        glyph_images(touched(tmp_path, *names))
    assert all(str(tmp_path / name) in str(error.value) for name in names)


def test_a_draft_in_a_subfolder_gives_way(tmp_path):
    listing = glyph_images(touched(tmp_path, "A.png", "0ld/A.png"))
    assert listing.named["A"].path == tmp_path / "A.png"
    assert f"{tmp_path / '0ld/A.png'} was left out" in listing.notes[0]


def test_a_zip_gives_the_same_font_as_its_folder(cli, tmp_path):
    style = copy_style(tmp_path / "Мой стиль")
    shutil.copy(style / "U+006E.png", style / "и\u0306.png")
    cli("make-font", style, "--text", "永", "-o", "folder/Мой стиль.otf")
    with zipfile.ZipFile(tmp_path / "Мой стиль.zip", "w") as archive:
        for path in style.iterdir():
            archive.write(path, f"Мой стиль/{path.name}")
            archive.writestr(f"__MACOSX/Мой стиль/._{path.name}", b"resource fork")
    cli("make-font", "Мой стиль.zip", "--text", "永")
    zipped, plain = (Inspected(tmp_path / at / "Мой стиль.otf") for at in ("", "folder"))
    assert "й" in zipped.cmap
    assert zipped.data == plain.data


def zip_without_utf8_flag(path, name):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("?" * len(name), b"")
    path.write_bytes(path.read_bytes().replace(b"?" * len(name), name))
    return path


def test_names_in_zips_from_macos_and_windows(tmp_path):
    path = tmp_path / "style.zip"
    assert list(glyph_images(zip_without_utf8_flag(path, "a\\永.png".encode())).named) == ["永"]
    with pytest.raises(glyphsmith.GlyphsmithError, match=r"names in .* are not UTF-8"):
        glyph_images(zip_without_utf8_flag(path, "Ж.png".encode("cp866")))
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(glyphsmith.GlyphsmithError, match="is not a readable zip"):
        glyph_images(path)


def test_unnamed_images_give_the_style_and_stay_out_of_the_font(cli, tmp_path):
    style = copy_style(tmp_path / "style", "poster", "HREagndt")
    cli("make-font", style, "--text", "永ЖH", "-o", "named.otf")
    output = cli("make-font", renamed(style, "IMG_041{}.png"), "--text", "永ЖH").output
    named, unnamed = Inspected(tmp_path / "named.otf"), Inspected(tmp_path / "style.otf")
    assert min(unnamed.overlap(named, char) for char in "永Ж") > 0.9
    assert "R" not in unnamed.cmap
    assert unnamed.commands("H") != named.commands("H")
    assert "IMG_0411.png" in output


def test_an_unnamed_word_gives_its_letters(tmp_path):
    images = [Image.open(EXAMPLES / "book" / f"U+{ord(char):04X}.png") for char in "Handgriffe"]
    word = np.hstack([np.asarray(image)[:, 70:-70] for image in images])
    cropped(Image.fromarray(word)).save(tmp_path / "photo.jpg")
    assert "".join(read(tmp_path).references) == "Hadefgnr"


def test_numbered_images_are_not_digits(tmp_path):
    samples = read(renamed(copy_style(tmp_path / "few"), "{}.png"))
    assert (samples.drawn, "".join(samples.references)) == ({}, "HRagn")
    assert not glyph_images(touched(tmp_path / "many", "1.png", "2.png", "10.png")).named


def test_unnamed_images_that_give_nothing_do_not_stop_a_run(style):
    (style / "scan.jpg").write_text("not an image")
    Image.new("L", (80, 80), 255).save(style / "empty.png")
    samples = read(style)
    assert (len(samples.drawn), samples.references, len(samples.unnamed)) == (6, {}, 2)
    assert "scan.jpg is not a readable image" in samples.notes[0]


def test_a_photo_of_something_else_is_no_style(cli, tmp_path):
    Image.fromarray(skimage.data.camera()).save(tmp_path / "me.jpg")
    result = cli("make-font", "me.jpg")
    assert "No character, and none of the sheet's markers, could be made out" in result.output
    assert {path.name for path in tmp_path.iterdir()} == {"me.jpg", "me-overlay.png"}


def test_capitals_alone_give_a_lowercase(tmp_path):
    style = copy_style(tmp_path / "style", "round", "HERAGO")
    font = Inspected(glyphsmith.make_font(style, output=tmp_path / "a.otf", text="npд").font)
    assert font.bounds("H")[1::2] == pytest.approx((0, 720), abs=5)
    assert font.bounds("n")[1::2] == pytest.approx((0, 530), abs=45)
    assert font.bounds("p")[1] < -120


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_text_file_may_have_a_bom_and_any_line_ends(tmp_path, start, end):
    (tmp_path / "text.txt").write_bytes(f"{start}永{end}и\u0306\ta{end}".encode())
    assert Request.of(None, None, tmp_path / "text.txt").characters == set("永йa ")
