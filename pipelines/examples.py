"""Remake the example styles in fonts/examples from validation faces. Run pipelines.corpus first."""

import shutil
import string
from pathlib import Path

import numpy as np
from PIL import Image

from glyphsmith.raster.face import Face
from glyphsmith.raster.sources import described_faces
from pipelines import ROOT, packaged_font

FOLDER = ROOT / "fonts" / "examples"
EXAMPLES = {
    "poster": "SmileySans-Oblique.ttf",
    "book": "BIZUDPMincho-Regular.ttf",
    "round": "Comfortaa-Regular.ttf",
}


def glyph_image(
    face: Face,
    char: str,
    em_px: int,
    side_px: int,
    baseline_px: float,
    origin_px: float | None = None,
) -> Image.Image:
    """Black on a white square. With no origin, the ink is centred across it."""
    shift = (origin_px or 0, side_px - baseline_px)
    ink, left, top = face.render(face.glyph_id(char), em_px, shift)
    image = Image.new("L", (side_px, side_px), 255)
    corner = ((side_px - ink.shape[1]) // 2 if origin_px is None else left, side_px - top)
    image.paste(0, corner, Image.fromarray(np.ascontiguousarray(ink)))
    return image


def write_style(
    face: Face, folder: Path, chars: str = string.ascii_letters, em_px: int = 256
) -> Path:
    folder.mkdir(parents=True)
    for char in chars:
        # Code point names, because A.png and a.png are one file on Windows and macOS.
        image = glyph_image(face, char, em_px, em_px * 5 // 4, em_px * 15 // 16)
        image.save(folder / f"U+{ord(char):04X}.png", optimize=True)
    return folder


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    for name, file in EXAMPLES.items():
        face, description = next(described_faces(packaged_font(file)))
        credit = (
            f"These images are drawn from {description['family']} {description['style']}.\n"
            f"{description['copyright']}\n"
            "They are under the SIL Open Font License 1.1: see glyphsmith/assets/OFL.txt.\n"
        )
        (write_style(face, FOLDER / name) / "CREDIT.txt").write_text(credit, "utf-8")


if __name__ == "__main__":
    main()
