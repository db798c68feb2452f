import numpy as np
import pytest
from PIL import Image, ImageDraw

import glyphsmith
from tests.shapes import Inspected


def em_image(size_px, draw):
    """Drawn in units from the top left of the em."""
    image = Image.new("L", (1000, 1000), 255)
    draw(ImageDraw.Draw(image))
    return image.resize((size_px, size_px), Image.Resampling.BOX)


def frame(draw):
    draw.rectangle((130, 170, 869, 829), outline=0, width=70)


@pytest.mark.parametrize(
    ("size_px", "error_units"), [(40, 6), (64, 3), (125, 2), (500, 1), (2000, 1)]
)
def test_an_image_is_the_em_box_with_its_baseline_88_percent_down(tmp_path, size_px, error_units):
    em_image(size_px, frame).save(tmp_path / "口.png")
    font = Inspected(glyphsmith.assemble(tmp_path, tmp_path / "font.otf").font)
    assert font.bounds("口") == pytest.approx((130, 50, 870, 710), abs=error_units)
    assert font.advance("口") == 1000
    assert [command for command, _ in font.commands("口")] == [
        "moveTo",
        *["lineTo"] * 3,
        "closePath",
    ] * 2


def test_a_binarised_circle_comes_out_round(tmp_path):
    image = em_image(64, lambda draw: draw.ellipse((100, 100, 899, 899), fill=0))
    image.point(lambda grey: 255 * (grey > 127)).save(tmp_path / "U+3007.png")
    font = Inspected(glyphsmith.assemble(tmp_path, tmp_path / "font.otf").font)
    assert font.area("〇") == pytest.approx(np.pi * 400**2, rel=0.01)
    assert len(font.commands("〇")) <= 14


@pytest.mark.parametrize("tracer", ["glyphsmith", "potrace"])
def test_letters_are_spaced_and_blank_images_reported(tmp_path, cli, tracer):
    (images := tmp_path / "glyphs").mkdir()
    em_image(64, lambda draw: draw.rectangle((460, 180, 539, 879), fill=0)).save(images / "l.png")
    em_image(96, frame).save(images / "uni53E3.png")
    em_image(64, lambda draw: None).save(images / "永.png")
    result = cli("assemble", images, "--tracer", tracer)
    font = Inspected(tmp_path / "glyphs.otf")
    font.assert_sanitary()
    assert set(font.cmap) == set("l口 \u00a0\u3000")
    assert "永 (U+6C38)" in result.output
    left, bottom, right, top = font.bounds("l")
    assert (bottom, top) == pytest.approx((0, 700), abs=5)
    assert 40 < left < 120
    assert font.advance("l") - right == pytest.approx(left, abs=2)
