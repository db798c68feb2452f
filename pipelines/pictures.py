"""Remake the pictures of made fonts in the README and the model card. Needs pipelines.corpus."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from glyphsmith import make_font
from glyphsmith.proof.specimen import Paragraph, typeset
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import write_style
from pipelines import ROOT, packaged_font
from pipelines.examples import EXAMPLES, FOLDER

SAMPLES = "Samples drawn ABCGQR agkmsy"
LINES = [
    ("春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。", 60),
    ("吾輩は猫である。名前はまだ無い。フォントを作ろう！", 60),
    ("Съешь же ещё этих мягких французских булок, да выпей чаю.", 44),
]
SHORT_SAMPLES, SHORT_LINE = "Hand", "永和夜雨鬱であЖдя"
# From Brian Kent's Ænigma fonts, which no model was trained on.
DISPLAY_STYLES = {
    "styles": ["jmacscrl", "quillexs", "Splatz2", "handmedo", "reasonsh", "chumbly"],
    "failures": ["edunline", "dyphusio", "hearts", "dashdot", "visitor2"],
}


def made_from(style: Path, text: str) -> Face:
    with tempfile.TemporaryDirectory() as scratch:
        font = make_font(style, "zh,ja,ru", Path(scratch, "font.otf"), text=text).font
        return Face(font.read_bytes())


def block(face: Face, lines: Sequence[tuple[str, int]], width_px: int, ink: str) -> np.ndarray:
    return np.array(
        ImageOps.colorize(
            typeset(face, [Paragraph(*line) for line in lines], width_px), ink, "white"
        )
    )


def save(name: str, blocks: Sequence[np.ndarray]) -> None:
    picture = Image.fromarray(np.vstack(blocks)).quantize(48)
    picture.save(ROOT / "docs" / f"{name}.png", optimize=True)


def main() -> None:
    blocks, red = [], "#b3261e"
    for name in EXAMPLES:
        face = made_from(FOLDER / name, "".join(line for line, _ in LINES))
        blocks.append(block(face, [(SAMPLES, 54)], 1600, red)[:-20])
        blocks.append(block(face, LINES, 1600, "black")[20:])
    save("examples", blocks)
    for picture, names in DISPLAY_STYLES.items():
        blocks = []
        for name in names:
            with tempfile.TemporaryDirectory() as scratch:
                source = Face(packaged_font(f"{name}.ttf").read_bytes())
                face = made_from(write_style(source, Path(scratch, name)), SHORT_LINE)
            drawn = block(face, [(SHORT_SAMPLES, 100)], 1500, red)[:, :450]
            made = block(face, [(SHORT_LINE, 100)], 1500, "black")[:, :1150]
            blocks.append(np.hstack([drawn, made])[15:-15])
        save(picture, blocks)


if __name__ == "__main__":
    main()
