"""A clean glyph image, saved again in the ways that people save them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageDraw, ImageOps

from glyphsmith.shape import Shape
from pipelines.photos import as_image, pencilled, shadowed, snapped

Change = Callable[[Image.Image, int], Image.Image | str]
"""From black on white, and the image's number in its folder, to an image or an SVG."""


def cropped(image: Image.Image, _: int = 0) -> Image.Image:
    return image.crop(ImageOps.invert(image).getbbox())


def _same(image: Image.Image, _: int) -> Image.Image:
    return image


def _on_clear(colour: str) -> Change:
    def change(image: Image.Image, _: int) -> Image.Image:
        result = Image.new("RGB", image.size, colour)
        result.putalpha(ImageOps.invert(image))
        return result

    return change


def _coloured(ink: str, paper: str) -> Change:
    return lambda image, _: ImageOps.colorize(image, ink, paper)


def _svg(fill: str) -> Change:
    def change(image: Image.Image, _: int) -> str:
        shape = Shape.around(255 - np.asarray(image, float), 127.5).scaled(1, -1)
        rings = (" ".join(f"{x:.2f},{y:.2f}" for x, y in ring) for ring in shape.polygons())
        path = "".join(f"M{ring}Z" for ring in rings)
        return (
            '<?xml version="1.0"?>\r\n<svg xmlns="http://www.w3.org/2000/svg" height="40mm" '
            f'width="40mm" viewBox="0 {-image.height} {image.width} {image.height}">'
            f'<path d="{path}" fill="{fill}"/></svg>'
        )

    return change


def _turned(image: Image.Image, _: int) -> Image.Image:
    result = image.transpose(Image.Transpose.ROTATE_90)
    result.getexif()[ExifTags.Base.Orientation] = 6
    return result


def _centred(image: Image.Image, _: int) -> Image.Image:
    canvas, ink = Image.new("L", (400, 400), 255), cropped(image)
    canvas.paste(ink, ((400 - ink.width) // 2, (400 - ink.height) // 2))
    return canvas


def _at_the_edge(image: Image.Image, _: int) -> Image.Image:
    left = (ImageOps.invert(image).getbbox() or (0,))[0]
    return image.crop((left, 0, image.width, image.height))


def _specked(image: Image.Image, number: int) -> Image.Image:
    rng, result = np.random.default_rng(number), image.copy()
    for x, y, radius in rng.uniform((0, 0, 0.5), (*image.size, 3), (40, 3)):
        ImageDraw.Draw(result).circle((x, y), radius, 0)
    return result


def _with_scanner_edge(image: Image.Image, _: int) -> Image.Image:
    result = image.copy()
    result.paste(20, (0, 0, 14, image.height))
    result.paste(20, (0, image.height - 8, image.width, image.height))
    return result


def _photographed(pencil: bool, shadow: float, chalk: bool = False) -> Change:
    def change(image: Image.Image, number: int) -> Image.Image:
        rng = np.random.default_rng(number)
        ink = 1 - np.asarray(ImageOps.scale(image, 2), np.float32) / 255
        ink = pencilled(ink, rng) if pencil else 0.85 * ink
        return snapped(shadowed(0.2 + ink if chalk else 1 - ink, rng, shadow), rng)

    return change


def _on_a_table(image: Image.Image, number: int) -> Image.Image:
    rng = np.random.default_rng(number)
    card = ImageOps.expand(ImageOps.scale(image, 1.5), 96, 70)
    return snapped(shadowed(np.asarray(card, np.float32) / 255, rng, 0.2), rng)


def _on_squared_paper(image: Image.Image, _: int) -> Image.Image:
    paper = np.full(image.size[::-1], 0.95)
    for offset in (9, 10):
        paper[offset::36] = paper[:, offset::36] = 0.72
    return as_image(paper * (0.1 + 0.9 * np.asarray(image) / 255))


KINDS: dict[str, tuple[Change, str]] = {
    "JPEG": (_same, ".jpg"),
    "HEIC": (lambda image, _: image.convert("RGB"), ".HEIC"),
    "SVG": (_svg("black"), ".svg"),
    "white SVG": (_svg("white"), ".svg"),
    "black on clear": (_on_clear("black"), ".png"),
    "white on clear": (_on_clear("white"), ".webp"),
    "light on dark": (lambda image, _: ImageOps.invert(image), ".png"),
    "one light on dark": (lambda image, n: image if n else ImageOps.invert(image), ".png"),
    "blue on cream": (_coloured("#3050c0", "#f0e8d0"), ".JPG"),
    "yellow on white": (_coloured("#ffee00", "white"), ".png"),
    "red on green": (_coloured("#e02020", "#109020"), ".png"),
    "16 bits": (lambda i, _: Image.fromarray(np.asarray(i).astype(np.uint16) * 200 + 9000), ".png"),
    "1 bit": (lambda image, _: image.convert("1", dither=Image.Dither.NONE), ".bmp"),
    "CMYK": (lambda image, _: image.convert("CMYK"), ".tif"),
    "turned by EXIF": (_turned, ".jpg"),
    "pen in shadow": (_photographed(False, 0.6), ".jpg"),
    "pencil in shadow": (_photographed(True, 0.5), ".jpg"),
    "chalk on a board": (_photographed(True, 0.3, chalk=True), ".jpg"),
    "paper on a table": (_on_a_table, ".jpg"),
    "squared paper": (_on_squared_paper, ".png"),
    "specks": (_specked, ".webp"),
    "scanner's edge": (_with_scanner_edge, ".png"),
    "ink at the edge": (_at_the_edge, ".png"),
    "small": (lambda image, _: image.resize((80, 80), Image.Resampling.BOX), ".png"),
    "large": (lambda image, _: image.resize((1800, 1800), Image.Resampling.BICUBIC), ".jpg"),
    "centred": (_centred, ".png"),
    "anywhere on the canvas": (
        lambda image, n: ImageOps.expand(image, (0, n * 37 % 90, 0, 90 - n * 37 % 90), 255),
        ".png",
    ),
    "cropped": (cropped, ".png"),
    "cropped, light on dark": (lambda image, _: ImageOps.invert(cropped(image)), ".png"),
}


def save_again(folder: Path, change: Change, suffix: str = ".png") -> Path:
    """Replace each PNG in the folder."""
    pillow_heif.register_heif_opener()
    for number, path in enumerate(sorted(folder.glob("*.png"))):
        saved = change(Image.open(path).copy(), number)
        path.unlink()
        if isinstance(saved, str):
            path.with_suffix(suffix).write_text(saved, "utf-8-sig")
        else:
            saved.save(path.with_suffix(suffix), exif=saved.getexif().tobytes())
    return folder
