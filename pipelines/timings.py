"""Time each command as a whole process, and make-font through the Python API too.

Needs pipelines.corpus, and nothing else running.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import glyphsmith
from glyphsmith.charsets import training_scripts
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import glyph_image, write_style
from pipelines import DOWNLOADS, ROOT, packaged_font


def report(label: str, *arguments: object, **environment: str) -> None:
    command = [sys.executable, "-m", "glyphsmith", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | environment
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    print(f"| {label} | {time.perf_counter() - start:.1f} | {usage.ru_maxrss / 1024:.0f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work, face = Path(scratch), Face(packaged_font("RocknRollOne-Regular.ttf").read_bytes())
        style, font = write_style(face, work / "style"), work / "font.otf"
        han = "".join(filter(face.glyph_id, training_scripts()["han"]))
        (work / "bitmaps").mkdir()
        for char in han[:5000]:
            glyph_image(face, char, 64, 64, 0.88 * 64, 0).save(work / "bitmaps" / f"{char}.png")

        print("| Command | Seconds | Peak MB of the largest process |\n|---|---|---|")
        report("`--help`", "--help")
        make = ("make-font", style, "-o", font)
        report("`make-font --langs ru`, first run", *make, "--langs", "ru", NUMBA_CACHE_DIR=scratch)
        report("`make-font --langs ru`", *make, "--langs", "ru", NUMBA_CACHE_DIR=scratch)
        report("`make-font --text`, 100 ideographs", *make, "--text", han[:100])
        report("`make-font --langs zh,ja,ru`", *make, "--langs", "zh,ja,ru")
        book = ROOT / "fonts/examples/book"
        report("the same, serif style", "make-font", book, "-o", font, "--langs", "zh,ja,ru")
        for label, file in (
            ("pixel", "DotGothic16-Regular.ttf"),
            ("inline", "TrainOne-Regular.ttf"),
        ):
            other = write_style(Face(packaged_font(file).read_bytes()), work / label)
            report(
                f"the same, {label} style", "make-font", other, "-o", font, "--langs", "zh,ja,ru"
            )
        play = packaged_font("Play-Regular.ttf")
        report("`evaluate`, one font", "evaluate", play, "-o", work / "scores")
        report("`assemble`, 5,000 images of 64 px", "assemble", work / "bitmaps", "-o", font)
        two = [packaged_font(f"Lato-{weight}.ttf") for weight in ("Light", "Bold")]
        report("`build-dataset`, two Latin fonts", "build-dataset", *two, "-o", work / "small")
        report(
            "`build-dataset`, the training corpus",
            "build-dataset",
            DOWNLOADS / "training",
            "-o",
            work / "data",
        )
        report(
            "`train --steps 300` on that",
            "train",
            work / "data",
            "-o",
            work / "run",
            "--steps",
            300,
        )
        for _ in range(2):
            start = time.perf_counter()
            glyphsmith.make_font(style, output=font, text=han[:100])
        seconds = time.perf_counter() - start
        print(f"| `make_font(text=...)`, 100 ideographs, second call | {seconds:.1f} | |")


if __name__ == "__main__":
    main()
