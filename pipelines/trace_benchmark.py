"""Compare `assemble` with potracer and vtracer, and draw docs/tracers.png.

Validation glyphs are rendered at 64 px an em, traced, built into a font, and compared with their
source at 512 px. Needs the [benchmark] extra and pipelines.corpus.
"""

import io
import re
import string
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import vtracer
from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen
from fontTools.svgLib.path import parse_path
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw

from glyphsmith import assemble
from glyphsmith.charsets import training_scripts
from glyphsmith.frame import Placement
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.lettering.typeface import Typeface
from glyphsmith.opentype.builder import Builder
from glyphsmith.opentype.formats import Formats
from glyphsmith.opentype.names import Names
from glyphsmith.outline.curves import rounded
from glyphsmith.outline.potrace import trace_bitmap
from glyphsmith.outline.trace import trace
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import glyph_image
from glyphsmith.shape import Shape
from pipelines import FAMILIES, ROOT, packaged_font

HAN_GLYPHS, PICTURED, PICTURED_FONT = 40, "永鬱あЖg", "BIZUDPMincho-Regular.ttf"
_BASELINE = -120j


def em_box(
    face: Face, char: str, size_px: int, dx_em: float = 0.0, baseline_em: float = 0.88
) -> np.ndarray:
    """Ink from 0 to 1, on a square of one em. Letters are moved in from its left edge."""
    origin_px = (dx_em + 0.06 * char.isascii()) * size_px
    image = glyph_image(face, char, size_px, size_px, baseline_em * size_px, origin_px)
    return 1 - np.asarray(image) / np.float32(255)


def with_potracer(ink: np.ndarray) -> Outline:
    return trace_bitmap(ink > 0.5, 1000 / len(ink), _BASELINE, extrema=False)


def with_vtracer(ink: np.ndarray) -> Outline:
    image = io.BytesIO()
    Image.fromarray(np.where(ink > 0.5, 0, 255).astype(np.uint8)).convert("RGB").save(image, "PNG")
    svg = vtracer.convert_raw_image_to_svg(image.getvalue(), "png", colormode="binary")
    contours: list[list[list[complex]]] = []
    for path, dx, dy in re.findall(r'd="([^"]+)"[^>]*translate\(([-\d.]+),([-\d.]+)\)', svg):
        parse_path(path, pen := RecordingPen())
        for command, arguments in pen.value:
            points = [
                complex(x + float(dx), len(ink) - y - float(dy)) * 1000 / len(ink) + _BASELINE
                for x, y in arguments
            ]
            if command == "moveTo":
                contours.append([])
                here = points[0]
            elif points:
                contours[-1].append(
                    [here, *points] if len(points) == 3 else [here, here, *points * 2]
                )
                here = points[-1]
    return Outline.of(rounded(np.array(contour)) for contour in contours if contour)


def with_glyphsmith(ink: np.ndarray) -> Outline:
    return trace(Shape.around(ink, 0.5).placed(Placement(1000 / len(ink), 0, _BASELINE.imag)))


PEERS = {"potracer": with_potracer, "vtracer": with_vtracer}


def finished_fonts(images: dict[str, np.ndarray]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        for char, ink in images.items():
            Image.fromarray(np.rint(255 - 255 * ink).astype(np.uint8)).save(
                f"{folder}/U+{ord(char):04X}.png"
            )
        fonts = {"glyphsmith": assemble(folder, Path(folder, "out", "font.otf")).font.read_bytes()}
    enlarged = {
        c: cv2.resize(ink, (256, 256), interpolation=cv2.INTER_CUBIC) for c, ink in images.items()
    }
    for name, peer in PEERS.items():
        glyphs = {char: Glyph(peer(ink), 1000) for char, ink in enlarged.items()}
        fonts[name] = Formats(Builder(Typeface(glyphs, Spacing.of({}, 0)), Names(name))).compiled(
            False
        )
    return fonts


def segments(font: TTFont, char: str) -> list[tuple[float, float]]:
    """The end of each line and curve. A run of TrueType quadratics counts as one curve."""
    glyphs = font.getGlyphSet()
    glyphs[font.getBestCmap()[ord(char)]].draw(pen := DecomposingRecordingPen(glyphs))
    ends = []
    for command, points in pen.value:
        if command == "moveTo":
            start = points[0]
        elif command != "closePath":
            ends.append(points[-1] or points[0])
        elif ends[-1] != start:
            ends.append(start)
    return ends


def overlap(made: Face, source: Face, char: str) -> float:
    """IoU at 512 px. `assemble` spaces letters anew, so they are compared where they fit best."""
    if not made.glyph_id(char):
        return 0.0
    truth, shifts = em_box(source, char, 512) > 0.5, [0.0]
    if char.isascii():
        wanted, found = (face.shape(face.glyph_id(char)).box.centre_x for face in (source, made))
        shifts = [(wanted - found + step) / 1000 for step in range(-4, 5)]
    tried = (em_box(made, char, 512, shift) > 0.5 for shift in shifts)
    return max((image & truth).sum() / (image | truth).sum() for image in tried)


def fits_the_box(face: Face, char: str) -> bool:
    """A letter that the em box cuts off cannot be compared with its source."""
    box = face.shape(face.glyph_id(char)).box
    return box.left > -60 and box.right < 940 and box.bottom > -120 and box.top < 880


def milliseconds(tracer: Callable[[np.ndarray], Outline], images: list[np.ndarray]) -> float:
    tracer(images[0])
    start = time.process_time()
    for image in images:
        tracer(image)
    return 1000 * (time.process_time() - start) / len(images)


def draw_comparison() -> None:
    source = packaged_font(PICTURED_FONT).read_bytes()
    # g is raised, so that its tail is in the image.
    images = {
        c: em_box(Face(source), c, 64, baseline_em=0.75 if c == "g" else 0.88) for c in PICTURED
    }
    page = Image.new("RGB", (600 * len(PICTURED), 600 * 3), "white")
    draw = ImageDraw.Draw(page)
    for row, (name, data) in enumerate(finished_fonts(images).items()):
        for column, char in enumerate(PICTURED):
            glyph = glyph_image(Face(data), char, 600, 600, 528, 0)
            page.paste(glyph.point(lambda grey: 185 + grey * 70 // 255), (600 * column, 600 * row))
            ends = segments(TTFont(io.BytesIO(data)), char)
            for x, y in ends:
                draw.circle((600 * column + 0.6 * x, 600 * row + 528 - 0.6 * y), 4, "#c01818")
            draw.text(
                (600 * column + 6, 600 * row + 4), f"{name}: {len(ends)}", "black", font_size=26
            )
    page.quantize(32).save(ROOT / "docs" / "tracers.png", optimize=True)


def main() -> None:
    draw_comparison()
    scores: dict[tuple[str, str, str], list[tuple[float, int, int]]] = {}
    timed = []
    for script, files in (
        ("Han", FAMILIES["Han"]),
        ("Latin", FAMILIES["Han"] + FAMILIES["Cyrillic"]),
    ):
        for file in files:
            face, source = Face(packaged_font(file).read_bytes()), TTFont(packaged_font(file))
            han = list(filter(face.glyph_id, training_scripts()["han"]))[:HAN_GLYPHS]
            chars = (
                han
                if script == "Han"
                else [c for c in string.ascii_letters if fits_the_box(face, c)]
            )
            grey = {char: em_box(face, char, 64) for char in chars}
            timed += [em_box(face, char, 256) for char in chars[:10]]
            for kind, images in (
                ("grey", grey),
                ("binarised", {c: np.rint(i) for c, i in grey.items()}),
            ):
                for name, data in finished_fonts(images).items():
                    made, tables = Face(data), TTFont(io.BytesIO(data))
                    rows = [
                        (
                            overlap(made, face, c),
                            len(segments(tables, c)) if made.glyph_id(c) else 0,
                            len(segments(source, c)),
                        )
                        for c in chars
                    ]
                    scores.setdefault((kind, script, name), []).extend(rows)
                    if name == "glyphsmith":
                        iou, count, original = np.mean(rows, axis=0)
                        print(f"{file} {script} {kind}: {iou:.3f}, {count / original:.2f}")
    print("\n| From 64 px | Glyphs | Tracer | IoU | Segments / source's |\n|---|---|---|---|---|")
    for (kind, script, name), rows in sorted(scores.items()):
        iou, count, original = np.mean(rows, axis=0)
        print(f"| {kind} | {len(rows)} {script} | {name} | {iou:.3f} | {count / original:.2f} |")
    print("\n| Tracer | CPU ms a glyph at 256 px |\n|---|---|")
    for name, tracer in {"glyphsmith": with_glyphsmith, **PEERS}.items():
        print(f"| {name} | {milliseconds(tracer, timed):.2f} |")


if __name__ == "__main__":
    main()
