"""Time every command and Python function as a whole process: pipelines.timings [PART...]

Needs pipelines.corpus, the [benchmark] extra, and nothing else running.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np
import psutil
from fontTools.ttLib import TTFont

import glyphsmith
from glyphsmith.charsets import training_scripts
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import glyph_image, write_style
from glyphsmith.raster.sources import find_fonts
from pipelines import DOWNLOADS, architectures, baselines, packaged_font
from pipelines.photos import Camera, Hand, filled_in

STYLES = {
    "shaped": "ReggaeOne-Regular.ttf",
    "serif": "OldStandard-Regular.ttf",
    "pixel": "DotGothic16-Regular.ttf",
    "inline": "TrainOne-Regular.ttf",
}
_BASELINE_GLYPHS = 128


def timed(
    label: str, *arguments: object, cache_folder: str = "", remark: Callable[[float], str] = str
) -> float:
    """Prints a row. Memory is the sum over the process and its workers."""
    python = ["-c" if "(" in str(arguments[0]) else "-mglyphsmith", *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryDirectory() as empty:
        settings = os.environ | {"GLYPHSMITH_CACHE": cache_folder or empty}
        quiet = subprocess.DEVNULL
        process = psutil.Popen([sys.executable, *python], stdout=quiet, stderr=quiet, env=settings)
        while True:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                if process.wait(0.2):
                    raise SystemExit(f"Failed: {' '.join(python)}")
                break
        seconds = time.perf_counter() - start
    ending = "" if remark is str else remark(seconds)
    print(f"| {label} | {seconds:.1f} | {peak / 1e6:,.0f} | {ending} |", flush=True)
    return seconds


@cache
def face(kind: str) -> Face:
    return Face(packaged_font(STYLES[kind]).read_bytes())


@cache
def style(kind: str) -> Path:
    return write_style(face(kind), Path(kind))


def han(count: int) -> str:
    """Spread evenly over the usual ones, simple and dense alike."""
    chars = list(filter(face("shaped").glyph_id, training_scripts()["han"]))
    return "".join(chars[number * len(chars) // count] for number in range(count))


def per_glyph(kind: str, baseline_s: float = 0) -> Callable[[float], str]:
    def remark(seconds: float) -> str:
        glyphs = TTFont(f"{kind}.ttf")["maxp"].numGlyphs
        ratio = f", {baseline_s * glyphs / seconds:.0f}x the baseline" if baseline_s else ""
        return f"{glyphs:,} glyphs, {1000 * seconds / glyphs:.1f} ms each{ratio}"

    return remark


def large() -> None:
    network_s, tracer_s = baselines.papers_seconds_per_glyph(face("shaped"), han(_BASELINE_GLYPHS))
    parts = f"{1000 * network_s:.0f} ms a glyph to draw, and {1000 * tracer_s:.0f} to trace"
    print(f"| Baseline: FTransGAN and potracer | | | {parts} |")
    for kind in STYLES:
        command = ("make-font", style(kind), "--langs", "zh,ja,ru")
        remark = per_glyph(kind, network_s + tracer_s)
        timed(f"`make-font --langs zh,ja,ru`, {kind}", *command, remark=remark)


def growth() -> None:
    make, remark = ("make-font", style("shaped")), per_glyph("shaped")
    for count in (1000, 5000):
        timed(f"`--text`, {count:,} ideographs", *make, "--text", han(count), remark=remark)
    every = "zh,zh-Hant,ja,ko,ru,el"
    timed(f"`--langs {every}`", *make, "--langs", every, remark=remark)


def small() -> None:
    timed("`--help`", "--help")
    timed("`languages`", "languages")
    timed("`template`", "template")
    make = ("make-font", style("shaped"))
    os.environ["NUMBA_CACHE_DIR"] = "compiled"
    timed("`make-font --langs ru`, first after installing", *make, "--langs", "ru")
    del os.environ["NUMBA_CACHE_DIR"]
    call = f"import glyphsmith; glyphsmith.make_font('shaped', text='{han(100)}')"
    for number, (label, command) in enumerate(
        {
            "`make-font --langs ru`": (*make, "--langs", "ru"),
            "`make-font --text`, 100 ideographs": (*make, "--text", han(100)),
            "`make_font(text=...)`, the same": (call,),
            "`make-font Font.ttf --langs ru,el`, of 7,900 glyphs": (
                *("make-font", packaged_font("SmileySans-Oblique.ttf"), "--langs", "ru,el"),
            ),
            "`make-font photo.jpg --langs ru`": ("make-font", _photo(), "--langs", "ru"),
        }.items()
    ):
        timed(label, *command, cache_folder=f"cache-{number}")
        timed("the same again", *command, cache_folder=f"cache-{number}")
    adjusted = (*make, "--langs", "ru", "--weight", 1.1)
    timed("`--langs ru` again, with another `--weight`", *adjusted, cache_folder="cache-0")


def _photo() -> str:
    """Of the filled-in sheet, at 12 megapixels."""
    sheet, rng = glyphsmith.template(), np.random.default_rng(0)
    hand = Hand(Face(packaged_font("YuseiMagic-Regular.ttf").read_bytes()), pen_mm=0.7)
    page, _ = filled_in(sheet.path, 0, hand, dict(enumerate(sheet.pages[0])), rng)
    Camera().photo(page, rng).save(name := "photo.jpg")
    return name


def others() -> None:
    for count in (50, 5000):
        (folder := Path(f"bitmaps-{count}")).mkdir()
        for char in han(count):
            glyph_image(face("shaped"), char, 64, 64, 0.88 * 64, 0).save(folder / f"{char}.png")
        timed(f"`assemble`, {count:,} images of 64 px", "assemble", folder)
    timed("`assemble(...)`, 50", "import glyphsmith; glyphsmith.assemble('bitmaps-50')")
    timed("`evaluate`, one font", "evaluate", packaged_font("Play-Regular.ttf"), "-o", "scores")


def training() -> None:
    def against_pillow(count: int, seconds: float) -> str:
        glyphs, pillow_s = baselines.pillow_loop(Path(f"data-{count}"), Path(f"pngs-{count}"))
        return f"{glyphs:,} glyphs, {pillow_s / seconds:.1f}x the Pillow loop"

    fonts = [path for path in find_fonts([DOWNLOADS / "training"]) if path.suffix != ".woff2"]
    for count in (2, 30, 300):
        some = [fonts[number * len(fonts) // count] for number in range(count)]
        command = ("build-dataset", *some, "-o", f"data-{count}")
        remark = partial(against_pillow, count)
        timed(f"`build-dataset`, {count} font files", *command, remark=remark)

    def loader_share(_: float) -> str:
        pace = architectures.pace(Path("data-300"), "ma-font", "compact", 50)
        return f"{1000 * pace.step_s:.0f} ms a step, {pace.loader_share:.0%} of it in the loader"

    training = ("train", "data-300", "-o", "run", "--steps", 100)
    timed("`train --steps 100` on the last", *training, remark=loader_share)


PARTS = {part.__name__: part for part in (large, growth, small, others, training)}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        glyphsmith.make_font(style("serif"), text="永Жő")  # compiles the geometry
        print("| Command | Seconds | Peak MB | |\n|---|---|---|---|")
        for name in sys.argv[1:] or PARTS:
            PARTS[name]()


if __name__ == "__main__":
    main()
