"""Glyph images as people save them."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

import glyphsmith
from glyphsmith.progress import silent
from glyphsmith.samples.decoding import pictures
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.reading import read_samples
from glyphsmith.samples.specks import without_specks
from pipelines.saved_images import KINDS, cropped, save_again
from tests.conftest import copy_style
from tests.shapes import Inspected

LETTERS = "HRagnop"
MADE = "永あЖд"
UNHARMED = [
    *("black on clear", "white on clear", "light on dark", "one light on dark"),
    *("yellow on white", "16 bits", "CMYK", "ink at the edge", "scanner's edge"),
    *("white SVG", "large", "red on green", "JPEG", "squared paper"),
]


def made_from(folder, *saving):
    style = copy_style(folder / "my style", "round", LETTERS)
    if saving:
        save_again(style, *saving)
    return Inspected(glyphsmith.make_font(style, output=folder / "font.otf", text=MADE).font)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return made_from(tmp_path_factory.mktemp("clean"))


@pytest.mark.parametrize("kind", UNHARMED)
def test_images_that_lose_next_to_nothing_give_the_same_ink(tmp_path, kind):
    def measures():
        samples = read_samples(glyph_images(style), tmp_path / "overlay.png", map, silent)
        for _, patch, _ in samples.drawn.values():
            edge, side = patch.rough_edge(), patch.canvas_size[1]
            yield from np.array([edge.box.width, edge.box.top, edge.areas.sum() ** 0.5]) / side

    style = copy_style(tmp_path / "style", "round", "Hag")
    clean = list(measures())
    save_again(style, *KINDS[kind])
    assert list(measures()) == pytest.approx(clean, rel=0.005)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in UNHARMED])
def test_images_as_people_save_them_give_the_same_font(clean, tmp_path, kind):
    font = made_from(tmp_path, *KINDS[kind])
    assert min(font.overlap(clean, char) for char in MADE) >= 0.9
    for char in LETTERS:
        assert font.bounds(char)[1::2] == pytest.approx(clean.bounds(char)[1::2], abs=20), char


@pytest.mark.parametrize(
    "change",
    [
        lambda image, n: ImageOps.scale(cropped(image), 0.6 + n * 7 % 5 / 3),
        lambda image, _: ImageOps.expand(
            ImageOps.pad(cropped(image), (200, 200), color=255), 9, 255
        ),
    ],
    ids=["cropped at any size", "enlarged to fill a square"],
)
def test_letters_that_hide_their_size_are_placed_by_what_they_are(tmp_path, change):
    font = made_from(tmp_path, change)
    assert font.bounds("H")[1::2] == pytest.approx((0, 720), abs=15)
    assert font.bounds("n")[1::2] == pytest.approx((0, 545), abs=25)
    assert font.bounds("p")[1::2] == pytest.approx((-230, 545), abs=30)


def test_small_parts_of_a_glyph_outlive_the_specks():
    ink = np.zeros((200, 200), np.float32)
    ink[80:170, 90:104] = ink[50:62, 91:103] = 1
    specked = ink.copy()
    specked[10:14, 20:24] = specked[120:123, 130:133] = 1
    assert np.array_equal(without_specks(specked), ink)


def test_a_speck_that_touches_a_stroke_goes_with_the_others_and_corners_stay():
    ink = np.zeros((200, 200), np.float32)
    ink[30:170, 80:110] = 1
    specked = ink.copy()
    for centre in ((20, 20), (170, 40), (30, 180), (112, 90)):
        cv2.circle(specked, centre, 3, 1.0, -1)
    cleaned = without_specks(specked)
    assert (cleaned >= ink).all()
    assert not cleaned[:, 112:].any()


def test_a_heic_is_turned_once(tmp_path):
    image = Image.new("RGB", (64, 128), "white")
    image.paste("black", (0, 0, 32, 32))
    image.save(tmp_path / "L.png")
    save_again(tmp_path, KINDS["turned by EXIF"][0], ".heic")
    (picture,) = pictures(glyph_images(tmp_path).named["L"])
    assert np.mean((picture.light < 128) == (np.asarray(image)[..., 0] < 128)) > 0.99
