"""Scores as a table, as JSON and as a picture."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

FALLBACK, FITTED, MADE, DESIGNER = "fallback", "fitting alone", "with the network", "designer"
METHODS = (FALLBACK, FITTED, MADE, DESIGNER)
CONTENT = "content font"
SPLIT_MEASURES = {
    "l1": ("L1", ".3f"),
    "ssim": ("SSIM", ".3f"),
    "ms_ssim": ("MS-SSIM", ".3f"),
    "pixel_accuracy": ("Pixel accuracy", ".1%"),
    "content_accuracy": ("Content accuracy", ".1%"),
    "content_fid": ("Content FID", ".1f"),
    "style_accuracy": ("Style accuracy", ".1%"),
    "style_fid": ("Style FID", ".1f"),
}
"""The heading and number format of each."""
PICTURE_CELL_PX, PICTURED_SAMPLES, PICTURED_GLYPHS = 88, 3, 4
_GUTTER_PX, _LABEL_PX = 28, 20


@dataclass(frozen=True)
class FontScore:
    font: str
    script: str
    method: str
    characters: str
    style_distance: float
    log_ink_ratio: float
    read: float | None
    """The share that the OCR read. It is asked only about Han."""
    guarded: float


@dataclass(frozen=True)
class Summary:
    script: str
    method: str
    fonts: int
    style_ratio: float
    ink_error: float
    read: float | None
    guarded: float


@dataclass(frozen=True)
class SplitScore:
    """The papers' measures. The last four need classifiers."""

    split: str
    method: str
    glyphs: int
    l1: float | None = None
    ssim: float | None = None
    ms_ssim: float | None = None
    pixel_accuracy: float | None = None
    content_accuracy: float | None = None
    content_fid: float | None = None
    style_accuracy: float | None = None
    style_fid: float | None = None


def summarised(scores: Sequence[FontScore]) -> list[Summary]:
    groups: dict[tuple[str, str], list[FontScore]] = {}
    for score in scores:
        groups.setdefault((score.script, score.method), []).append(score)
    return [
        Summary(
            script,
            method,
            len(group),
            _distance(group) / _distance(groups[script, FALLBACK]),
            float(np.mean([abs(score.log_ink_ratio) for score in group])),
            None if group[0].read is None else float(np.mean([s.read or 0 for s in group])),
            float(np.mean([score.guarded for score in group])),
        )
        for (script, method), group in groups.items()
    ]


def _distance(scores: Sequence[FontScore]) -> float:
    return max(float(np.mean([score.style_distance for score in scores])), 1e-9)


def _markdown(rows: Sequence[Sequence[object]]) -> str:
    lines = [" | ".join(str(cell).replace("|", "\\|") for cell in row) for row in rows]
    lines.insert(1, " | ".join(["---"] * len(rows[0])))
    return "".join(f"| {line} |\n" for line in lines)


def table(summaries: Sequence[Summary]) -> str:
    heads = ("Script", "Fonts", "Method", "Style ratio", "Ink error", "Read by OCR", "Guarded")
    rows = [
        (
            s.script,
            s.fonts,
            s.method,
            f"{s.style_ratio:.2f}",
            f"{s.ink_error:.3f}",
            "" if s.read is None else f"{s.read:.1%}",
            f"{s.guarded:.1%}" if s.method == MADE else "",
        )
        for s in summaries
        if s.method != DESIGNER or s.read is not None
    ]
    return _markdown([heads, *rows])


def split_table(scores: Sequence[SplitScore]) -> str:
    found = [asdict(score) for score in scores]
    shown = {n: how for n, how in SPLIT_MEASURES.items() if any(s[n] is not None for s in found)}
    rows = [
        (
            s["split"],
            f"{s['glyphs']:,}",
            s["method"],
            *("" if s[n] is None else format(s[n], style) for n, (_, style) in shown.items()),
        )
        for s in found
    ]
    return _markdown([("Split", "Glyphs", "Method", *(head for head, _ in shown.values())), *rows])


def font_table(scores: Sequence[FontScore]) -> str:
    """Each font's own style ratio and ink."""
    of = {(s.font, s.script, s.method): s for s in scores}
    rows = [
        (
            s.script,
            s.font,
            *(
                f"{_distance([of[s.font, s.script, m]]) / _distance([s]):.2f}"
                for m in (FITTED, MADE)
            ),
            f"{np.expm1(of[s.font, s.script, MADE].log_ink_ratio):+.0%}",
        )
        for s in scores
        if s.method == FALLBACK
    ]
    heads = ("Script", "Font", f"Style ratio, {FITTED}", f"Style ratio, {MADE}", f"Ink, {MADE}")
    return _markdown([heads, *sorted(rows)])


def as_json(settings: Mapping[str, object], **lists: Sequence[Any]) -> str:
    parts = {name: list(map(asdict, rows)) for name, rows in lists.items()}
    return json.dumps({**settings, **parts}, indent=1, ensure_ascii=False) + "\n"


def picture(rows: Sequence[tuple[str, Sequence[np.ndarray]]]) -> Image.Image:
    """Each row has a label, and the cells of the samples and then of each of `METHODS`."""
    step_px = PICTURED_GLYPHS * PICTURE_CELL_PX + _GUTTER_PX
    first_px = PICTURED_SAMPLES * PICTURE_CELL_PX + _GUTTER_PX
    lefts = [0, *range(first_px, first_px + len(METHODS) * step_px, step_px)]
    height_px = PICTURE_CELL_PX + _LABEL_PX
    page = Image.new("L", (lefts[-1] + step_px, 2 * _LABEL_PX + len(rows) * height_px), 255)
    draw = ImageDraw.Draw(page)
    for left, heading in zip(lefts, ("samples", *METHODS), strict=True):
        draw.text((left + 8, 6), heading, 0, font_size=22)
    for number, (label, groups) in enumerate(rows):
        top = 2 * _LABEL_PX + number * height_px
        draw.text((8, top + 2), label, 110, font_size=15)
        for left, group in zip(lefts, groups, strict=True):
            strip = np.rint(255 - 255 * np.hstack(list(group))).astype(np.uint8)
            page.paste(Image.fromarray(strip), (left, top + _LABEL_PX))
    return page
