"""Font files to a dataset."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed

from glyphsmith.charsets import training_scripts
from glyphsmith.dataset import splits, store
from glyphsmith.dataset.store import Dataset, FontEntry, PackedGlyph
from glyphsmith.dataset.usable import rendered_glyphs, why_unusable
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, listed, replacing_folder
from glyphsmith.progress import Progress, silent
from glyphsmith.proof.sheet import sheet
from glyphsmith.raster.face import Face, face_indices, unpacked
from glyphsmith.raster.sources import checksum, description, find_fonts
from glyphsmith.samples.recognition import RENDERED_EM_PX, are_symbols

_T = TypeVar("_T")
_Font = tuple[FontEntry, list[PackedGlyph]]
_SHEET_FONTS = 400
_SHEET_GLYPHS_PER_SCRIPT = 3


@dataclass(frozen=True)
class DatasetResult:
    path: Path
    fonts: int
    glyphs: int
    splits: dict[str, int]
    """The number of glyphs in each split."""
    skipped: dict[str, str]
    """The reason for each file or face that gave nothing."""
    left_out: dict[str, int] = field(default_factory=dict)
    """How many glyphs of the other fonts were left out for each reason."""


def build_dataset(
    sources: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    unseen: StrPath | Iterable[StrPath] = (),
    per_script: int = 1000,
    progress: Progress = silent,
) -> DatasetResult:
    """Rasterise font files, and folders of them, into the dataset folder `output`.

    The families in `unseen` are added and held out of training; without any, a tenth of the
    families are. Each font gives at most `per_script` glyphs of each script.
    """
    folder = Path(output)
    if (
        folder.exists()
        and not store.is_dataset(folder)
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise GlyphsmithError(f"{folder} exists and is not a dataset. Choose a new folder with -o.")
    held_out = find_fonts(listed(unseen))
    # Held-out files go first, so that a copy among the sources is the one dropped.
    files = list(dict.fromkeys(held_out + find_fonts(listed(sources))))
    skipped: dict[str, str] = {}
    with replacing_folder(folder) as draft:
        fonts, index = store.write_glyphs(draft, _read_all(files, per_script, skipped, progress))
        if not fonts:
            causes = "".join(f" {name}: {reason}." for name, reason in list(skipped.items())[:5])
            raise GlyphsmithError(f"No font gave any glyph.{causes} Add working outline fonts.")
        held_out_names = set(map(str, held_out))
        named = [number for number, font in enumerate(fonts) if font.source in held_out_names]
        store.write_manifest(
            draft,
            fonts,
            splits.unseen_fonts([font.family for font in fonts], named),
            splits.unseen_characters(set(map(chr, np.unique(index["codepoint"])))),
            skipped,
        )
        (draft / store.SHEET).write_bytes(_contact_sheet(Dataset(draft)))
    dataset = Dataset(folder)
    sizes = {name: len(dataset.split(name)) for name in store.SPLITS}
    left_out = sum((Counter(font.left_out) for font in fonts), Counter[str]())
    return DatasetResult(folder, len(fonts), len(dataset), sizes, skipped, dict(left_out))


def _read_all(
    files: list[Path], per_script: int, skipped: dict[str, str], progress: Progress
) -> Iterator[_Font]:
    """The distinct fonts that have glyphs, in the order of `files`, read on all cores."""
    results = survivors(_read_file, [(path.absolute(), str(path), per_script) for path in files])
    first_with: dict[bytes, str] = {}
    for done, (path, result) in enumerate(zip(files, results, strict=True), 1):
        progress("Rasterising fonts", done, len(files))
        for name, font in result or [(str(path), "crashes the rasteriser")]:
            if isinstance(font, str):
                skipped[name] = font
                continue
            digest = hashlib.sha256(b"".join(glyph.data for glyph in font[1])).digest()
            if digest in first_with:
                skipped[name] = f"has the same glyphs as {first_with[digest]}"
            else:
                first_with[digest] = name
                yield font


def survivors(work: Callable[..., _T], jobs: Sequence[tuple[Any, ...]]) -> Iterator[_T | None]:
    """The results in order, from other processes, with None for a job that kills its process."""
    done, careful = 0, False
    while done < len(jobs):
        # After a crash, the jobs that were under way run one at a time until the culprit shows.
        batch = jobs[done : done + 1] if careful else jobs[done:]
        pool = Parallel(max(2, cpu_count()), return_as="generator")  # 1 would run them in this one
        try:
            for result in pool(delayed(work)(*job) for job in batch):
                done += 1
                yield result
        except BrokenProcessPool:
            if careful:
                done += 1
                yield None
            careful = not careful


def _read_file(path: Path, source: str, per_script: int) -> list[tuple[str, _Font | str]]:
    """The name of each of the file's fonts, with the font or why it gives nothing."""
    try:
        data, sha256 = unpacked(path.read_bytes()), checksum(path)
        indices = list(face_indices(data))
    except Exception as error:  # fontTools raises every kind of error on broken tables
        return [(source, _unreadable(error))]
    fonts: list[tuple[str, _Font | str]] = []
    for index in indices:
        name = f"{source} (face {index & 0xFFFF})" if indices[1:] else source
        try:
            face = Face(data, index)
            entry = FontEntry(source, sha256, index, **description(face, path), left_out={})
            name = f"{source} ({entry.family} {entry.style})"
            fonts.append((name, why_unusable(face) or _read_face(face, entry, per_script)))
        except Exception as error:
            fonts.append((name, _unreadable(error)))
    return fonts or [(source, "holds no font")]


def _unreadable(error: Exception) -> str:
    cause = " ".join(str(error).removeprefix("FT_Exception:").split()).strip("()")
    return f"is not a readable font ({cause or type(error).__name__})"


def _read_face(face: Face, entry: FontEntry, per_script: int) -> _Font | str:
    left_out: Counter[str] = Counter()
    glyphs = []
    for script in rendered_glyphs(face, per_script, left_out):
        capitals = (glyph.char for glyph in script if "A" <= glyph.char <= "Z")
        if are_symbols(
            {char: face.render(face.glyph_id(char), RENDERED_EM_PX)[0] for char in capitals}
        ):
            left_out["symbol"] += len(script)
        else:
            glyphs += script
    if glyphs:
        return replace(entry, left_out=dict(left_out)), glyphs
    if left_out:
        counts = ", ".join(f"{reason}: {count}" for reason, count in left_out.most_common())
        return f"has no usable glyph ({counts})"
    return "has no Latin, Han, kana, Hangul, Cyrillic or Greek outlines"


def _contact_sheet(dataset: Dataset) -> bytes:
    rows = []
    count = len(dataset.fonts)
    shown = np.linspace(0, count - 1, min(count, _SHEET_FONTS)).round()
    glyphs = dataset.by_font(np.flatnonzero(np.isin(dataset.index["font"], shown)))
    for number, row_of in glyphs.items():
        chosen = []
        for chars in training_scripts().values():
            present = [row_of[char] for char in chars if char in row_of]
            step = max(1, len(present) // _SHEET_GLYPHS_PER_SCRIPT)
            chosen += present[::step][:_SHEET_GLYPHS_PER_SCRIPT]
        font = dataset.fonts[number]
        note = "unseen" if number in dataset.unseen_fonts else ""
        rows.append((f"{font.family}\n{font.style}\n{note}", [dataset.bitmap(r) for r in chosen]))
    return sheet(rows)
