"""Fonts that the model never saw, remade from a few of their glyphs and scored."""

import string
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.misc.filenames import userNameToFileName

from glyphsmith import assets
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, check_writable, listed, write_files, writing
from glyphsmith.gan.modelfile import trained_families
from glyphsmith.metrics import report
from glyphsmith.metrics.cells import cells
from glyphsmith.metrics.report import DESIGNER, FALLBACK, FITTED, MADE, FontScore, Summary
from glyphsmith.metrics.subjects import Subject, fallback_face, parse_scripts, subjects_in
from glyphsmith.progress import Progress, silent
from glyphsmith.proof.sheet import png
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import write_style
from glyphsmith.raster.sources import find_fonts
from glyphsmith.workflows.make_font import make_font

_TABLE, _JSON, _PICTURE, _FONTS = "scores.md", "scores.json", "comparison.png", "fonts"


@dataclass(frozen=True)
class Evaluation:
    path: Path
    summaries: list[Summary]
    """For each script and method."""
    scores: list[FontScore]
    skipped: dict[str, str]
    """The reason for each font that was not scored."""

    @property
    def table(self) -> str:
        return report.table(self.summaries)


def evaluate(
    sources: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    model: StrPath | None = None,
    samples: str | None = None,
    scripts: str | Iterable[str] | None = None,
    glyphs: int = 128,
    dino: StrPath = "facebook/dinov2-small",
    progress: Progress = silent,
) -> Evaluation:
    """Remake each font from its `samples`, by default A-Z and a-z, and score up to `glyphs` of each
    script against the designer's own, beside the fallback font and fitting alone.

    The folder `output` gets a table, JSON, a picture and the made fonts.
    """
    folder, generator = Path(output), Path(model or assets.GENERATOR)
    samples = "".join(dict.fromkeys("".join((samples or "").split()) or string.ascii_letters))
    check_writable(*(folder / name for name in (_TABLE, _JSON, _PICTURE)))
    wanted = (trained_families(generator), samples, parse_scripts(scripts), max(glyphs, 1))
    paths, skipped = find_fonts(listed(sources)), dict[str, str]()
    judge: _Judge | None = None
    scores, rows, files = list[FontScore](), list[Any](), dict[Path, bytes]()
    for done, path in enumerate(paths):
        for subject in _subjects(path, wanted, skipped):
            progress(f"Scoring {subject.name}", done, len(paths))
            judge = judge or _Judge(str(dino))
            fonts, guarded = _remade(subject, generator, folder)
            taken = [file.name.lower() for file in files]
            files[
                folder / _FONTS / userNameToFileName(subject.name.lower(), taken, suffix=".otf")
            ] = fonts[MADE]
            for script, chars in subject.characters.items():
                drawn = _glyphs(subject, fonts, chars)
                scores += judge.scores(subject.name, script, chars, drawn, guarded)
                rows.append((f"{subject.name}: {script}", _pictured(subject, drawn)))
    if not scores:
        name, reason = next(iter(skipped.items()))
        raise GlyphsmithError(
            f"No font can be scored: {name} {reason}. "
            "Give fonts that the model never saw, with the samples and another script."
        )
    result = Evaluation(folder, report.summarised(scores), scores, skipped)
    settings = {"model": generator.name, "samples": samples, "skipped": skipped}
    files[folder / _TABLE] = f"{result.table}\n{report.font_table(scores)}".encode()
    files[folder / _JSON] = report.as_json(settings, result.summaries, scores).encode()
    write_files(files | {folder / _PICTURE: png(report.picture(rows))})
    return result


def _subjects(path: Path, wanted: Any, skipped: dict[str, str]) -> list[Subject]:
    try:
        found = dict(subjects_in(path, *wanted))
    except Exception as error:  # fontTools raises every kind of error on broken tables
        found = {str(path): f"is not a readable font ({' '.join(str(error).split())})"}
    skipped |= {name: reason for name, reason in found.items() if isinstance(reason, str)}
    return [subject for subject in found.values() if isinstance(subject, Subject)]


def _remade(subject: Subject, model: Path, folder: Path) -> tuple[dict[str, bytes], str]:
    """The font by fitting alone and with the network, and the glyphs that the guard replaced."""
    fonts, text = {}, "".join(subject.characters.values())
    with writing(folder), tempfile.TemporaryDirectory() as scratch:
        style = write_style(subject.face, Path(scratch, "style"), subject.samples)
        for method, strength in ((FITTED, 0), (MADE, 1)):
            made = make_font(
                style,
                subject.language,
                Path(scratch, "Remade.otf"),
                text=text,
                model=model,
                strength=strength,
            )
            fonts[method] = made.font.read_bytes()
    return fonts, made.guarded


def _glyphs(
    subject: Subject, fonts: Mapping[str, bytes], chars: str
) -> dict[str, list[tuple[Face, int]]]:
    faces = {method: Face(data) for method, data in fonts.items()} | {DESIGNER: subject.face}
    fallback = [fallback_face().holder(char, subject.language) for char in chars]
    return {FALLBACK: list(filter(None, fallback))} | {
        method: [(face, face.glyph_id(char)) for char in chars] for method, face in faces.items()
    }


def _pictured(subject: Subject, drawn: Mapping[str, list[tuple[Face, int]]]) -> list[np.ndarray]:
    shown = [char for char in "Rag" if char in subject.samples] + list(subject.samples)
    samples = [(subject.face, subject.face.glyph_id(char)) for char in dict.fromkeys(shown)]
    step = max(1, len(drawn[DESIGNER]) // report.PICTURED_GLYPHS)
    return [cells(samples, report.PICTURE_CELL_PX)[: report.PICTURED_SAMPLES]] + [
        cells(glyphs, report.PICTURE_CELL_PX)[step // 2 :: step][: report.PICTURED_GLYPHS]
        for glyphs in drawn.values()
    ]


class _Judge:
    def __init__(self, dino: str) -> None:
        self._judges = import_module("glyphsmith.metrics.judges")  # an extra, and slow to load
        self._style, self._reader = self._judges.StyleJudge(dino), self._judges.Reader()

    def scores(
        self,
        font: str,
        script: str,
        chars: str,
        drawn: Mapping[str, list[tuple[Face, int]]],
        guarded: str,
    ) -> Iterator[FontScore]:
        images = {method: cells(glyphs) for method, glyphs in drawn.items()}
        tokens = {method: self._style.tokens(ink) for method, ink in images.items()}
        for method, ink in images.items():
            yield FontScore(
                font,
                script,
                method,
                chars,
                max(0.0, self._judges.style_distance(tokens[method], tokens[DESIGNER])),
                float(np.log(ink.sum() / images[DESIGNER].sum())),
                self._reader.share_read(ink, chars) if script == "han" else None,
                sum(char in guarded for char in chars) / len(chars) if method == MADE else 0.0,
            )
