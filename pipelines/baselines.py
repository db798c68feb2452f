"""The plain ways of doing what glyphsmith does, which pipelines.timings compares it with."""

import time
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from joblib import Parallel, delayed
from PIL import Image, ImageDraw, ImageFont

from glyphsmith.dataset.store import REFERENCES, Dataset
from glyphsmith.frame import COARSE_PX, FINE_PX
from glyphsmith.gan.pixel_generators import Translator
from glyphsmith.gan.presets import PRESETS
from glyphsmith.outline.potrace import trace_bitmap
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import glyph_image

_BATCH = 32


def papers_seconds_per_glyph(face: Face, chars: Sequence[str]) -> tuple[float, float]:
    """FTransGAN at the paper preset, then potracer, each on all cores and without starting up.

    Untrained weights take as long as trained ones but draw noise, so potracer gets real glyphs.
    """
    images = [glyph_image(face, char, 56, COARSE_PX, 53, 4) for char in chars]
    pixels = np.stack([np.asarray(image) for image in images])
    content = torch.from_numpy(pixels / 127.5 - 1).float()[:, None]
    network = Translator(PRESETS["ftransgan"]["paper"].network).eval()

    @torch.inference_mode()
    def generate(batch: torch.Tensor) -> None:
        # As published, every glyph comes with its own references.
        network(batch, network.encode_style(batch.repeat(1, REFERENCES, 1, 1)))

    with Parallel(-1) as pool:
        generate(content[:_BATCH])
        pool(map(delayed(_potraced), pixels[:_BATCH]))
        start = time.perf_counter()
        for batch in content.split(_BATCH):
            generate(batch)
        middle = time.perf_counter()
        pool(map(delayed(_potraced), pixels))
        return (middle - start) / len(chars), (time.perf_counter() - middle) / len(chars)


def _potraced(pixels: np.ndarray) -> None:
    fine = cv2.resize(pixels, (FINE_PX, FINE_PX), interpolation=cv2.INTER_CUBIC)
    trace_bitmap(fine < 128, 4.0, 0j, extrema=False)


def pillow_loop(data: Path, folder: Path) -> tuple[int, float]:
    """One process that writes a 64 px PNG of every glyph that a dataset has: count, seconds."""
    dataset = Dataset(data)
    glyphs = dataset.by_font(np.arange(len(dataset)))
    start = time.perf_counter()
    for number, chars in glyphs.items():
        entry = dataset.fonts[number]
        font = ImageFont.truetype(entry.source, 56, entry.face_index)
        (folder / str(number)).mkdir(parents=True)
        for char in chars:
            image = Image.new("L", (COARSE_PX, COARSE_PX), 255)
            ImageDraw.Draw(image).text((4, 53), char, 0, font, anchor="ls")
            image.save(folder / str(number) / f"{ord(char):04X}.png")
    return len(dataset), time.perf_counter() - start
