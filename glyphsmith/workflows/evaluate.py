"""Scoring a generator: on fonts that it remakes from a few glyphs, and on a dataset's splits."""

import string
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.misc.filenames import userNameToFileName

from glyphsmith import assets
from glyphsmith.dataset.store import is_dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, check_writable, listed, write_files, writing
from glyphsmith.gan.modelfile import model_path, trained_families
from glyphsmith.gan.run import LOSSES
from glyphsmith.metrics import report
from glyphsmith.metrics.cells import cells
from glyphsmith.metrics.report import (
    DESIGNER,
    FALLBACK,
    FITTED,
    MADE,
    FontScore,
    SplitScore,
    Summary,
)
from glyphsmith.metrics.subjects import Subject, fallback_face, parse_scripts, subjects_in
from glyphsmith.progress import Progress, silent
from glyphsmith.proof.sheet import png
from glyphsmith.raster.face import Face
from glyphsmith.raster.images import write_style
from glyphsmith.raster.sources import find_fonts
from glyphsmith.workflows.make_font import make_font

_TABLE, _JSON, _PICTURE, _FONTS = "scores.md", "scores.json", "comparison.png", "fonts"
_CURVES = "losses.png"


@dataclass(frozen=True)
class Evaluation:
    path: Path
    summaries: list[Summary]
    """For each script and method."""
    scores: list[FontScore]
    skipped: dict[str, str]
    """The reason for each font that was not scored."""
    splits: list[SplitScore] = field(default_factory=list)
    """For each split of the dataset and each method."""

    @property
    def table(self) -> str:
        tables = [report.table(self.summaries)] if self.summaries else []
        return "\n".join(tables + ([report.split_table(self.splits)] if self.splits else []))


def evaluate(
    sources: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    model: StrPath | None = None,
    samples: str | None = None,
    scripts: str | Iterable[str] | None = None,
    glyphs: int = 128,
    dino: StrPath = "facebook/dinov2-small",
    split_glyphs: int = 2048,
    classifiers: StrPath | None = None,
    classifier_epochs: int = 10,
    device: str = "auto",
    progress: Progress = silent,
) -> Evaluation:
    """Remake each font from its `samples`, by default A-Z and a-z, and score up to `glyphs` of each
    script against the designer's own, beside the fallback font and fitting alone.

    One of `sources` may be a dataset. Up to `split_glyphs` of each of its splits are scored by the
    papers' measures, on `device`. Accuracy and FID need the folder `classifiers`, where two
    ResNet-50s are trained for `classifier_epochs` unless they are there already.

    The folder `output` gets a table, JSON, pictures and the made fonts.
    """
    folder, generator = Path(output), Path(model or assets.GENERATOR)
    samples = "".join(dict.fromkeys("".join((samples or "").split()) or string.ascii_letters))
    check_writable(*(folder / name for name in (_TABLE, _JSON, _PICTURE)))
    wanted = (trained_families(generator), samples, parse_scripts(scripts), max(glyphs, 1))
    datasets, fonts = _parted(listed(sources), classifiers)
    files, skipped = dict[Path, bytes](), dict[str, str]()
    settings: dict[str, Any] = {"model": generator.name, "samples": samples, "skipped": skipped}
    if (losses := model_path(generator).with_name(LOSSES)).exists():
        files[folder / _CURVES] = import_module("glyphsmith.metrics.figures").loss_curves(losses)
    scores, splits = list[FontScore](), list[SplitScore]()
    if fonts or not datasets:
        scores = _font_scores(fonts, generator, wanted, str(dino), folder, files, skipped, progress)
    for data in datasets:
        from glyphsmith.workflows.evaluate_splits import evaluate_splits  # slow to load

        judges = (None if classifiers is None else Path(classifiers), max(classifier_epochs, 1))
        found = evaluate_splits(data, generator, max(split_glyphs, 1), *judges, device, progress)
        splits, settings["protocol"] = found.scores, found.protocol
        files |= {folder / name: picture for name, picture in found.pictures.items()}
    result = Evaluation(folder, report.summarised(scores), scores, skipped, splits)
    each_font = f"\n{report.font_table(scores)}" if scores else ""
    files[folder / _TABLE] = (result.table + each_font).encode()
    text = report.as_json(settings, summaries=result.summaries, scores=scores, splits=splits)
    write_files(files | {folder / _JSON: text.encode()})
    return result


def _parted(sources: list[Path], classifiers: StrPath | None) -> tuple[list[Path], list[Path]]:
    """The dataset, if there is one, and the rest."""
    datasets = list(filter(is_dataset, sources))
    if len(datasets) > 1:
        raise GlyphsmithError(f"{datasets[1]} is a second dataset. Evaluate one at a time.")
    if classifiers is not None and not datasets:
        raise GlyphsmithError("--classifiers needs a dataset. Give one that build-dataset wrote.")
    return datasets, [source for source in sources if source not in datasets]


def _font_scores(
    sources: list[Path],
    generator: Path,
    wanted: Any,
    dino: str,
    folder: Path,
    files: dict[Path, bytes],
    skipped: dict[str, str],
    progress: Progress,
) -> list[FontScore]:
    """Adds the made fonts and their picture to `files`."""
    paths = find_fonts(sources)
    judge: _Judge | None = None
    scores, rows = list[FontScore](), list[Any]()
    for done, path in enumerate(paths):
        for subject in _subjects(path, wanted, skipped):
            progress(f"Scoring {subject.name}", done, len(paths))
            judge = judge or _Judge(dino)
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
    files[folder / _PICTURE] = png(report.picture(rows))
    return scores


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
