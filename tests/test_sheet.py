"""The handwriting sheet: printed, written on, photographed and read."""

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

import glyphsmith
from glyphsmith.fit.library import content_faces
from glyphsmith.progress import silent
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.reading import read_samples
from pipelines.photos import Camera, Hand, as_image, filled_in, overlap
from tests.shapes import Inspected

WRITTEN = "EHRagjnp."
GREEN, RED = (0, 170, 0), (230, 0, 0)


def face_of(name, char):
    return next(face for face in content_faces() if face.name == name).holder(char, "")[0]


def filled(sheet, chars, page=0, name="hand-note", **manner):
    numbered = {sheet.pages[page].index(char): char for char in chars}
    hand = Hand(face_of(name, chars[0]), **manner)
    return filled_in(sheet.path, page, hand, numbered, np.random.default_rng(0))


def hiding(part):
    def hide(page):
        hidden = page.copy()
        hidden[part] = 0.7
        return hidden

    return hide


def read(path):
    return read_samples(glyph_images(path), path.with_name("overlay.png"), map, silent)


def assert_read(samples, inks, least=0.8):
    assert samples.drawn.keys() == inks.keys()
    for char, ink in inks.items():
        assert overlap(samples.drawn[char].patch.ink(), ink) > least, char


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return glyphsmith.template(tmp_path_factory.mktemp("sheet") / "sheet.pdf")


@pytest.fixture(scope="module")
def written(sheet):
    return filled(sheet, WRITTEN, pen_mm=0.7)


def test_the_usual_sheet_has_ascii_on_two_a4_pages(sheet):
    assert sorted("".join(sheet.pages)) == list(map(chr, range(0x21, 0x7F)))
    sizes = [page.get_size() for page in pypdfium2.PdfDocument(sheet.path)]
    assert np.round(sizes).tolist() == [[595, 842]] * 2


def test_the_command_takes_text_and_paper(cli, refused, tmp_path):
    assert "1 page" in cli("template", "--text", "(Ж) \\Жก", "--paper", "Letter").output
    assert pypdfium2.PdfDocument(tmp_path / "sheet.pdf")[0].get_size() == (612, 792)
    assert "all its 5 boxes are empty" in refused("make-font", "sheet.pdf")
    assert "ends in .pdf" in refused("template", "-o", "sheet.png")


def test_a_photo_upside_down_and_in_shadow_gives_a_font(written, tmp_path):
    camera = Camera(1800, turn_degrees=170, tilt_degrees=25, shadow=0.6, blur_px=0.7, filled=0.75)
    camera.photo(written[0], np.random.default_rng(1)).save(tmp_path / "1.jpg")
    result = glyphsmith.make_font(tmp_path / "1.jpg", output=tmp_path / "hand.otf", text="Ж")
    assert (result.drawn, result.ignored) == ("".join(sorted(WRITTEN)), ())
    font = Inspected(result.font)
    assert font.bounds("H")[1::2] == pytest.approx((0, 720), abs=50)
    assert font.bounds("p")[1] < -60
    assert font.bounds(".")[3] < 200


def test_pencil_on_curled_paper(sheet, tmp_path):
    page, inks = filled(sheet, WRITTEN, pen_mm=0.7, pencil=True)
    camera = Camera(2000, curl_mm=12, blur_px=0.7)
    camera.photo(page, np.random.default_rng(2)).save(tmp_path / "IMG_0412.jpg")
    assert_read(read(tmp_path), inks)


def test_a_scan_that_makes_the_guides_black(written, tmp_path):
    page, inks = written
    as_image(1.0 * (page > 0.8)).rotate(91, expand=True, fillcolor=0).save(tmp_path / "scan.tif")
    assert_read(read(tmp_path), inks, 0.75)


def test_large_writing_that_leaves_its_box_stays_whole(sheet, tmp_path):
    page, inks = filled(sheet, "Wgjp", capitals_mm=19, pen_mm=1.0, wander_mm=0.2)
    as_image(page).save(tmp_path / "scan.jpg")
    assert_read(read(tmp_path), inks, 0.85)


def test_a_scanned_pdf_of_two_pages_with_letters_in_several_parts(tmp_path):
    text = "".join(map(chr, range(0x410, 0x448))) + "ы川い"
    sheet = glyphsmith.template(tmp_path / "blank.pdf", text=text, paper="letter")
    first, inks = filled(sheet, "Жй", name="sans-school", pen_mm=0.7)
    second, more = filled(sheet, "川い", 1, "hand-cjk", pen_mm=0.7)
    as_image(first).save(tmp_path / "scan.pdf", append_images=[as_image(second)], save_all=True)
    assert_read(read(tmp_path / "scan.pdf"), inks | more)


def test_boxes_outside_the_photo_are_reported_and_a_named_image_mends(written, tmp_path):
    as_image(written[0][:2050]).save(tmp_path / "top.jpg")
    as_image(1 - written[1]["R"]).save(tmp_path / "H.png")
    samples = read(tmp_path)
    assert "".join(samples.drawn) == "EHR"
    assert samples.drawn["H"].path.name == "H.png"
    assert "The boxes of Y Z a b" in samples.notes[0]
    assert "H.png takes the place of the 'H'" in samples.notes[1]


@pytest.mark.parametrize(
    ("spoil", "found", "colour"),
    [
        (hiding(np.s_[300:560, 1950:2200]), "12 markers were found, but the QR code", GREEN),
        (hiding(np.s_[700:]), "me.jpg: only 3 of the sheet's 12 markers were found", GREEN),
        (np.fliplr, "squares like the sheet's markers were found, but none is readable", RED),
    ],
)
def test_a_sheet_that_cannot_be_read_gets_an_overlay(written, cli, tmp_path, spoil, found, colour):
    page = np.ascontiguousarray(spoil(written[0]))
    as_image(cv2.resize(page, None, fx=0.4, fy=0.4, interpolation=3)).save(tmp_path / "me.jpg")
    result = cli("make-font", "me.jpg")
    assert result.exit_code == 1
    assert found in result.output
    assert {path.name for path in tmp_path.iterdir()} == {"me.jpg", "me-overlay.png"}
    overlay = np.asarray(Image.open(tmp_path / "me-overlay.png"))
    assert (overlay == colour).all(axis=2).sum() > 1000
