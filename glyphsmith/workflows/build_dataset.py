"""Font files to a dataset."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from glyphsmith.charsets import training_scripts
from glyphsmith.dataset import splits, store
from glyphsmith.dataset.store import Dataset, FontEntry, PackedGlyph
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath, listed, replacing_folder
from glyphsmith.progress import Progress, silent
from glyphsmith.proof.sheet import sheet
from glyphsmith.raster.sources import checksum, described_faces, find_fonts, rendered_glyphs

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
    return DatasetResult(folder, len(fonts), len(dataset), sizes, skipped)


def _read_all(
    files: list[Path], per_script: int, skipped: dict[str, str], progress: Progress
) -> Iterator[_Font]:
    """The distinct fonts that have glyphs, in the order of `files`, read on all cores."""
    pool = Parallel(n_jobs=-1, return_as="generator")
    results = pool(delayed(_read_file)(path.absolute(), str(path), per_script) for path in files)
    first_with: dict[bytes, str] = {}
    for done, (path, result) in enumerate(zip(files, results, strict=True), 1):
        progress("Rasterising fonts", done, len(files))
        if isinstance(result, str):
            skipped[str(path)] = result
            continue
        for entry, glyphs in result:
            name = f"{path} ({entry.family} {entry.style})"
            digest = hashlib.sha256(b"".join(glyph.data for glyph in glyphs)).digest()
            if not glyphs:
                skipped[name] = "has no Latin, Han, kana, Hangul, Cyrillic or Greek outlines"
            elif digest in first_with:
                skipped[name] = f"has the same glyphs as {first_with[digest]}"
            else:
                first_with[digest] = name
                yield entry, glyphs


def _read_file(path: Path, source: str, per_script: int) -> list[_Font] | str:
    """The file's fonts, or why it cannot be read."""
    fonts = []
    try:
        sha256 = checksum(path)
        for face, description in described_faces(path):
            left_out: Counter[str] = Counter()
            glyphs = [
                PackedGlyph.of(*glyph) for glyph in rendered_glyphs(face, per_script, left_out)
            ]
            entry = FontEntry(source, sha256, face.index, **description, left_out=dict(left_out))
            fonts.append((entry, glyphs))
    except Exception as error:  # fontTools raises every kind of error on broken tables
        return f"is not a readable font ({' '.join(str(error).split())})"
    return fonts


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
