"""The figures and the picture in docs/samples.md."""

import shutil
import string
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import glyphsmith
from glyphsmith.progress import silent
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import glyph_image
from glyphsmith.samples.folder import glyph_images
from glyphsmith.samples.reading import read_samples
from pipelines import ROOT, packaged_font
from pipelines.photos import Camera, Hand, as_image, filled_in, overlap
from pipelines.saved_images import KINDS, save_again

_SAMPLES, _MADE = "HRagno", "永あЖд"
_HANDS = ("Breip.ttf", "NanumPen.ttf", "YuseiMagic-Regular.ttf", "kiloji.ttf")
_PHOTOS = 24


def _made(style: Path) -> list[np.ndarray]:
    font = glyphsmith.make_font(style, output=style.with_name("font.otf"), text=_MADE).font
    face = Face(font.read_bytes())
    return [np.asarray(glyph_image(face, char, 400, 600, 450, 100)) < 128 for char in _MADE]


def _image_trials(scratch: Path) -> None:
    """The least IoU of made glyphs with those from the clean images, for each example style."""
    for example in sorted((ROOT / "fonts" / "examples").iterdir()):
        (clean := scratch / example.name).mkdir()
        for char in _SAMPLES:
            shutil.copy(example / f"U+{ord(char):04X}.png", clean)
        wanted = _made(clean)
        for kind, saving in KINDS.items():
            made = _made(save_again(shutil.copytree(clean, scratch / "saved"), *saving))
            shutil.rmtree(scratch / "saved")
            least = min((a & b).sum() / (a | b).sum() for a, b in zip(made, wanted, strict=True))
            print(f"{example.name:8}{kind:26}{least:.2f}", flush=True)


def _sheet_trials(scratch: Path) -> None:
    """Photos with random pens, sizes, angles, bends and shadows."""
    sheet, photo = glyphsmith.template(scratch / "sheet.pdf"), scratch / "photo.jpg"
    scores, seconds, lost, invented, refused = [], [], 0, 0, 0
    for seed in range(_PHOTOS):
        rng = np.random.default_rng(1000 + seed)
        face = Face(packaged_font(_HANDS[seed % len(_HANDS)]).read_bytes())
        hand = Hand(face, rng.uniform(7, 12), rng.uniform(0.4, 1.0), pencil=seed % 3 == 2)
        chars = {
            at: char for at, char in enumerate(sheet.pages[seed % 5 // 4]) if rng.random() < 0.85
        }
        page, inks = filled_in(sheet.path, seed % 5 // 4, hand, chars, rng)
        turn, tilt, curl, shadow, blur = rng.uniform((0, 0, 0, 0.2, 0.6), (360, 35, 15, 0.7, 1.4))
        camera = Camera(int(rng.integers(1600, 4000)), turn, tilt, curl, shadow, blur, filled=0.62)
        camera.photo(page, rng).save(photo, quality=80)
        start = time.perf_counter()
        try:
            drawn = read_samples(glyph_images(photo), scratch / "overlay.png", map, silent).drawn
        except glyphsmith.GlyphsmithError as error:
            print(error)
            refused += 1
            continue
        seconds.append(time.perf_counter() - start)
        lost, invented = lost + len(inks.keys() - drawn), invented + len(drawn.keys() - inks)
        scores += [overlap(drawn[char].patch.ink(), inks[char]) for char in inks.keys() & drawn]
    print(f"{_PHOTOS} photos, {refused} refused; {np.median(seconds):.1f} s each")
    print(f"{len(scores)} glyphs read, {lost} lost, {invented} invented")
    print("IoU, least, 5% and median:", np.percentile(scores, (0, 5, 50)).round(2))


def _picture(scratch: Path) -> None:
    rng, sheet = np.random.default_rng(3), glyphsmith.template(scratch / "sheet.pdf")
    hand = Hand(Face(packaged_font("Breip.ttf").read_bytes()), pen_mm=0.7)
    page = filled_in(sheet.path, 0, hand, dict(enumerate(sheet.pages[0])), rng)[0]
    photo = Camera(3000, 8, 22, 10, 0.35, filled=0.8).photo(page, rng)
    photo.save(scratch / "photo.jpg")
    lines = [
        "The quick brown fox jumps",
        "over the lazy dog!",
        "Съешь ещё этих булок",
        "永和九年 いろはにほへと",
    ]
    text = string.ascii_letters + "".join(lines)
    font = glyphsmith.make_font(scratch / "photo.jpg", output=scratch / "hand.otf", text=text).font
    canvas = as_image(np.ones((480, 1100))).convert("RGB")
    canvas.paste(photo.resize((360, 480), Image.Resampling.LANCZOS))
    drawing = ImageDraw.Draw(canvas)
    drawing.text((400, 50), "\n".join(lines), "black", ImageFont.truetype(font, 58), spacing=40)
    canvas.save(ROOT / "docs" / "sheet.jpg", quality=85)


def main() -> None:
    for step in (_image_trials, _sheet_trials, _picture):
        with tempfile.TemporaryDirectory() as scratch:
            step(Path(scratch))


if __name__ == "__main__":
    main()
