"""Remake the README's picture from the example styles, with the shipped models."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from glyphsmith import make_font
from glyphsmith.proof.specimen import typeset
from glyphsmith.raster.face import Face
from pipelines import ROOT
from pipelines.examples import EXAMPLES, FOLDER

SAMPLES = "Samples drawn ABCGQR agkmsy"
LINES = [
    "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。",
    "吾輩は猫である。名前はまだ無い。フォントを作ろう！",
    "Съешь же ещё этих мягких французских булок, да выпей чаю.",
]


def main() -> None:
    blocks = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in EXAMPLES:
            face = Face(
                make_font(FOLDER / name, "zh,ja,ru", Path(scratch, "font.otf")).font.read_bytes()
            )
            drawn = typeset(face, [(SAMPLES, 54)], 1600)
            made = typeset(face, zip(LINES, (60, 60, 44), strict=True), 1600)
            blocks += [
                np.array(ImageOps.colorize(drawn, "#b3261e", "white"))[:-20],
                np.array(made.convert("RGB"))[20:],
            ]
    Image.fromarray(np.vstack(blocks)).quantize(48).save(
        ROOT / "docs" / "examples.png", optimize=True
    )


if __name__ == "__main__":
    main()
