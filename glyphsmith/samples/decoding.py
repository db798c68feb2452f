"""Image files to one grey channel in which ink differs from paper. Libraries do the decoding."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np
import pillow_heif
import pypdfium2
import resvg_py
from PIL import ExifTags, Image, ImageOps

from glyphsmith.errors import GlyphsmithError
from glyphsmith.field import within
from glyphsmith.samples import limits

_LONGEST_PX = 4200
"""An A4 sheet that fills half of this still has 7 pixels to the millimetre."""
_SVG_PX, _PDF_PX = 1024, 3508
_LARGE_PIXELS, _LARGE_BYTES = 16_000_000, 50_000_000
_ONE_LARGE = threading.RLock()
"""Keeps memory from growing with the number of cores. PDFium needs it too."""
_OPENING = threading.Lock()
_LUMA = np.array([0.299, 0.587, 0.114])


class UnreadableError(GlyphsmithError):
    """A file that no decoder takes."""


class ImageFile(NamedTuple):
    path: Path
    """For a file in a zip, as if the zip were a folder."""
    size_bytes: int
    open: Callable[[], BinaryIO]


class Picture(NamedTuple):
    light: np.ndarray
    """uint8, the right way up. Ink on a clear ground is black on white."""
    zoom: float = 1.0
    """Its pixels to each pixel or unit of the file."""

    def within(self, longest_px: int) -> "Picture":
        light = within(self.light, longest_px)
        return Picture(light, self.zoom * len(light) / len(self.light))


@cache
def _suffixes() -> set[str]:
    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    known = Image.registered_extensions().items()
    return {".svg", ".pdf", *(suffix for suffix, kind in known if kind in Image.OPEN)}


def is_image_name(path: Path) -> bool:
    return path.suffix.lower() in _suffixes()


def pictures(file: ImageFile) -> Generator[Picture, None, None]:
    """Each page of a PDF or TIFF, or the one picture of any other file."""
    if file.size_bytes > limits.MOST_FILE_BYTES:
        raise _beyond(file.path, f"{limits.MOST_FILE_BYTES // 10**6} MB")
    decode = {".svg": _svg, ".pdf": _pdf}.get(file.path.suffix.lower(), _bitmap)
    try:
        with _alone(file.size_bytes > _LARGE_BYTES), file.open() as data:
            yield from decode(data, file.path)
    except GlyphsmithError:
        raise
    except MemoryError as error:
        raise GlyphsmithError(f"{file.path} does not fit in memory. Save it smaller.") from error
    except Exception as error:  # each decoder has its own kinds
        cause = "unknown format" if isinstance(error, Image.UnidentifiedImageError) else error
        raise UnreadableError(
            f"{file.path} is not a readable image ({cause}). Save it again as a PNG, or remove it."
        ) from error


def _alone(large: bool) -> "threading.RLock | nullcontext[None]":
    return _ONE_LARGE if large else nullcontext()


def _beyond(path: Path, limit: str) -> GlyphsmithError:
    return GlyphsmithError(f"{path} is over the limit of {limit}. Save it smaller, or remove it.")


def _pages(count: int, path: Path) -> range:
    if count > limits.MOST_UNNAMED:
        raise _beyond(path, f"{limits.MOST_UNNAMED} pages")
    return range(count)


def _bitmap(data: BinaryIO, path: Path) -> Iterator[Picture]:
    too_large = _beyond(path, f"{limits.MOST_PIXELS // 10**6} megapixels")
    try:
        with _OPENING, warnings.catch_warnings(action="ignore"):  # Pillow warns below our limit
            image = Image.open(data)
    except Image.DecompressionBombError as error:
        raise too_large from error
    for page in _pages(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1, path):
        if page:
            image.seek(page)
        if (pixels := image.width * image.height) > limits.MOST_PIXELS:
            raise too_large
        longest = max(image.size)
        with _alone(pixels > _LARGE_PIXELS):
            factor = -(-longest // _LONGEST_PX)
            image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
            light = _light(image)
        yield Picture(light, max(light.shape) / longest)


def _svg(data: BinaryIO, path: Path) -> Iterator[Picture]:
    text = data.read().decode("utf-8-sig", errors="replace")
    png = resvg_py.svg_to_bytes(
        text, width=4 * _SVG_PX, height=_SVG_PX, dpi=96, skip_system_fonts="text" not in text
    )
    light = _light(Image.open(io.BytesIO(png)))
    # Drawings that were cropped at one scale still say how large they are.
    _, root = next(ElementTree.iterparse(io.StringIO(text), ("start",)))
    sizes = re.findall(r"\d*\.?\d+", root.get("viewBox") or root.get("height", ""))
    yield Picture(light, len(light) / ((sizes and float(sizes[-1])) or _SVG_PX))


def _pdf(data: BinaryIO, path: Path) -> Iterator[Picture]:
    with _ONE_LARGE, closing(pypdfium2.PdfDocument(data)) as document:
        for number in _pages(len(document), path):
            with closing(document[number]) as page:
                zoom = _PDF_PX / max(page.get_size())
                with closing(page.render(zoom, rev_byteorder=True)) as bitmap:
                    light = _light(bitmap.to_pil())
            yield Picture(light, zoom)


def _light(image: Image.Image) -> np.ndarray:
    turn = image.getexif().get(ExifTags.Base.Orientation, 1) if image.load() else 1
    small = _reduced(image)
    small.getexif()[ExifTags.Base.Orientation] = turn
    ImageOps.exif_transpose(small, in_place=True)
    if small.mode == "F":  # of any depth and range
        values = np.nan_to_num(np.asarray(small))
        values = values - min(values.min(), 0)
        return np.rint(values * (255 / (values.max() or 1))).astype(np.uint8)
    grey = _grey(small)
    if small.mode != "RGBA":
        return grey
    alpha = np.asarray(small.getchannel("A"))
    solid = grey[alpha > 0.9 * alpha.max()]
    if not solid.size or alpha.min() > 0.5 * alpha.max():
        return grey if solid.size else np.full_like(grey, 255)
    if np.ptp(solid) < 128:  # the shape is in the alpha channel, whatever its colour
        return 255 - alpha
    return 255 - cv2.multiply(255 - grey, alpha, scale=1 / 255)


def _reduced(image: Image.Image) -> Image.Image:
    """In mode L, RGB, RGBA or F. Converted strip by strip, so there is no second large copy."""
    plain = "L" if image.mode in ("1", "L") else "RGB"
    mode = "F" if image.mode[0] in "IF" else "RGBA" if image.has_transparency_data else plain
    factor = -(-max(image.size) // _LONGEST_PX)
    small = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    for top in range(0, image.height, step := 512 * factor):
        strip = image.crop((0, top, image.width, min(top + step, image.height)))
        strip = Image.fromarray(np.asarray(strip, np.float32)) if mode == "F" else strip
        small.paste(strip.convert(mode).reduce(factor), (0, top // factor))
    return small


def _grey(image: Image.Image) -> np.ndarray:
    """Brightness, unless the ink is a colour about as bright as the paper."""
    if image.mode == "L":
        return np.asarray(image)
    colours = np.asarray(image)[..., :3]
    step = max(1, max(image.size) // 150)
    few = colours[::step, ::step].reshape(-1, 3)
    ranges = np.ptp(np.percentile(np.column_stack([few, few @ _LUMA]), (0.2, 99.8), axis=0), axis=0)
    if ranges[3] < 0.4 * ranges.max():
        return np.ascontiguousarray(colours[..., ranges.argmax()])
    return np.asarray(image.convert("L"))
