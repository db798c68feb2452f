import unicodedata

import numpy as np
import pytest
from PIL import Image, ImageOps

import glyphsmith
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.names import character_named
from tests.conftest import copy_style
from tests.shapes import Inspected

LETTERS = "HRlagnop"
MADE = "永あЖд"


def made_from(folder, change=None, suffix=".png"):
    style = copy_style(folder / "my style", "round", LETTERS)
    for number, path in enumerate(sorted(style.iterdir()) if change else ()):
        image = change(Image.open(path).copy(), number)
        path.unlink()
        image.save(path.with_suffix(suffix), exif=image.getexif())
    return Inspected(glyphsmith.make_font(style, output=folder / "font.otf", text=MADE).font)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return made_from(tmp_path_factory.mktemp("clean"))


def on_clear(colour):
    def change(image, _):
        result = Image.new("RGB", image.size, colour)
        result.putalpha(ImageOps.invert(image))
        return result

    return change


def cropped(image, _=0):
    return image.crop(ImageOps.invert(image).getbbox())


def centred(image, _):
    canvas, ink = Image.new("L", (400, 400), 255), cropped(image)
    canvas.paste(ink, ((400 - ink.width) // 2, (400 - ink.height) // 2))
    return canvas


def turned(image, _):
    result = image.transpose(Image.Transpose.ROTATE_90)
    result.getexif()[0x0112] = 6
    return result


def dusty(image, number):
    image.paste(0, (5 + number, 5, 8 + number, 8))
    return image


SAVED_AS = {
    "black on clear": (on_clear("black"), ".png"),
    "white on clear": (on_clear("white"), ".png"),
    "light on dark": (lambda image, _: ImageOps.invert(image), ".png"),
    "one light on dark": (lambda image, n: image if n else ImageOps.invert(image), ".png"),
    "blue on cream": (lambda image, _: ImageOps.colorize(image, "#3050c0", "#f0e8d0"), ".JPG"),
    "16 bits": (
        lambda image, _: Image.fromarray(np.asarray(image).astype(np.uint16) * 200 + 9000),
        ".png",
    ),
    "1 bit": (lambda image, _: image.convert("1", dither=Image.Dither.NONE), ".bmp"),
    "CMYK": (lambda image, _: image.convert("CMYK"), ".tif"),
    "turned by EXIF": (turned, ".jpg"),
    "dusty": (dusty, ".webp"),
    "small": (lambda image, _: image.resize((80, 80), Image.Resampling.BOX), ".png"),
    "large": (lambda image, _: image.resize((2400, 2400), Image.Resampling.BICUBIC), ".png"),
    "centred": (centred, ".png"),
    "anywhere on the canvas": (
        lambda image, n: ImageOps.expand(image, (0, n * 37 % 90, 0, 90 - n * 37 % 90), 255),
        ".png",
    ),
    "cropped": (cropped, ".png"),
    "cropped, light on dark": (lambda image, _: ImageOps.invert(cropped(image)), ".png"),
}


@pytest.mark.parametrize("kind", SAVED_AS)
def test_images_as_people_save_them_give_the_same_font(clean, tmp_path, kind):
    font = made_from(tmp_path, *SAVED_AS[kind])
    assert min(font.overlap(clean, char) for char in MADE) > 0.85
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


def test_clutter_is_ignored_and_unnamed_images_are_reported(tmp_path):
    for name in ("A.PNG", "._A.png", ".DS_Store", "Thumbs.db", "a.txt", "IMG_0412.jpg"):
        (tmp_path / name).touch()
    (tmp_path / "__MACOSX").mkdir()
    assert glyph_images(tmp_path) == ({"A": tmp_path / "A.PNG"}, [tmp_path / "IMG_0412.jpg"])
