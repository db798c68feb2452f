"""Input beyond the limits is refused before it is decoded or unpacked."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from glyphsmith.samples import limits
from glyphsmith.samples.decoding import pictures
from glyphsmith.samples.folder import glyph_images


def png_claiming(width, height):
    buffer = io.BytesIO()
    Image.new("L", (1, 1)).save(buffer, "PNG")
    data = buffer.getvalue()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("name", ["B.png", "IMG_1.png"])
@pytest.mark.parametrize("side", [12_500, 100_000])
def test_too_many_pixels(refused, style, name, side):
    (style / name).write_bytes(png_claiming(side, side))
    assert f"{name} is over the limit of 150 megapixels" in refused("make-font", style)


def test_a_50_megapixel_photo_is_ordinary(tmp_path):
    image = Image.new("L", (8160, 6120), 230)
    image.paste(20, (4080, 0, 8160, 3060))
    image.save(tmp_path / "A.jpg")
    (picture,) = pictures(glyph_images(tmp_path).named["A"])
    assert (picture.light.shape, picture.zoom) == ((3060, 4080), 0.5)
    assert np.mean(picture.light < 128) == pytest.approx(0.25)


def test_a_zip_that_unpacks_to_too_much(refused, tmp_path):
    with zipfile.ZipFile(tmp_path / "style.zip", "w") as archive:
        for char in "ABCDEFGHIJK":
            archive.writestr(f"{char}.png", b"")
            archive.getinfo(f"{char}.png").file_size = 400_000_000
    assert "unpacks to 4.4 GB of images, and the limit is 4 GB" in refused("make-font", "style.zip")


def test_a_file_that_is_too_large(refused, tmp_path):
    with zipfile.ZipFile(tmp_path / "style.zip", "w") as archive:
        archive.writestr("A.png", b"")
        archive.getinfo("A.png").file_size = 501_000_000
    assert "A.png is over the limit of 500 MB" in refused("assemble", "style.zip")


def test_too_many_files(refused, style, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", 5)
    with zipfile.ZipFile(tmp_path / "style.zip", "w") as archive:
        for path in style.iterdir():
            archive.write(path, path.name)
    for given in ("style", "style.zip"):
        assert f"{given} holds more than 5 files" in refused("make-font", given)


def test_too_many_unnamed_images(refused, style):
    for number in range(501):
        (style / f"IMG_{number}.jpg").touch()
    assert "501 images whose names say no character" in refused("make-font", style)


@pytest.mark.parametrize("command", ["make-font", "assemble"])
def test_a_strip_is_no_glyph(refused, style, command):
    strip = Image.new("L", (1500, 12), 255)
    strip.paste(0, (5, 4, 1495, 8))
    strip.save(style / "B.png")
    assert "B.png is far too wide for one glyph" in refused(command, style)


def test_too_long_a_sheet(refused):
    text = "".join(
        map(chr, [*range(0x3400, 0x4DB0), *range(0x4E00, 0x9FF0), *range(0xAC00, 0xB000)])
    )
    assert "the limit is 500" in refused("template", "--text", text)
