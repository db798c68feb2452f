"""The dataset on disk. docs/formats.md describes it."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from glyphsmith.errors import GlyphsmithError
from glyphsmith.field import resized
from glyphsmith.frame import COARSE_PX, FINE_PX

FORMAT = 1
KIND = "glyphsmith dataset"
MANIFEST, INDEX, GLYPHS, SHEET = "manifest.json", "index.npy", "glyphs.bin", "contact-sheet.png"
SPLITS = {
    "seen-fonts-seen-characters": (True, True),
    "seen-fonts-unseen-characters": (True, False),
    "unseen-fonts-seen-characters": (False, True),
    "unseen-fonts-unseen-characters": (False, False),
}
TRAINING, _, UNSEEN_FONTS, _ = SPLITS
REFERENCES = 6
"""The glyphs that show a generator a style in training."""
_ROW = np.dtype([("font", "<u4"), ("codepoint", "<u4"), ("advance", "<i4"), ("size", "<u2")])
COARSE_BYTES = COARSE_PX**2 // 8


@dataclass(frozen=True)
class FontEntry:
    source: str
    sha256: str
    face_index: int
    family: str
    style: str
    copyright: str
    licence: str
    left_out: dict[str, int]

    @property
    def name(self) -> str:
        return f"{self.family} {self.style}"


@dataclass(frozen=True)
class PackedGlyph:
    char: str
    advance_units: int
    data: bytes

    @staticmethod
    def of(char: str, ink: np.ndarray, advance_units: float) -> "PackedGlyph":
        """From (FINE_PX, FINE_PX) ink between 0 and 255."""
        planes = [
            np.packbits(image >= 128).reshape(len(image), -1) for image in (resized(ink), ink)
        ]
        # Column by column, upright strokes and paper are long runs of one byte.
        packer = zlib.compressobj(strategy=zlib.Z_RLE)
        data = packer.compress(b"".join(plane.T.tobytes() for plane in planes)) + packer.flush()
        return PackedGlyph(char, round(advance_units), data)


def write_glyphs(
    folder: Path, fonts: Iterable[tuple[FontEntry, list[PackedGlyph]]]
) -> tuple[list[FontEntry], np.ndarray]:
    """Stream the fonts to disk. Returns their entries and the index."""
    entries: list[FontEntry] = []
    rows = [np.empty(0, _ROW)]
    with (folder / GLYPHS).open("wb") as file:
        for number, (entry, glyphs) in enumerate(fonts):
            entries.append(entry)
            rows.append(
                np.array(
                    [(number, ord(g.char), g.advance_units, len(g.data)) for g in glyphs], _ROW
                )
            )
            file.writelines(glyph.data for glyph in glyphs)
    index = np.concatenate(rows)
    np.save(folder / INDEX, index)
    return entries, index


def write_manifest(
    folder: Path,
    fonts: list[FontEntry],
    unseen_fonts: list[int],
    unseen_characters: str,
    skipped: dict[str, str],
) -> None:
    manifest = {
        "kind": KIND,
        "format": FORMAT,
        "unseen_fonts": unseen_fonts,
        "unseen_characters": unseen_characters,
        "fonts": [asdict(font) for font in fonts],
        "skipped": skipped,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")


def is_dataset(folder: Path) -> bool:
    return all((folder / name).is_file() for name in (MANIFEST, INDEX, GLYPHS))


class Dataset:
    """A dataset opened for reading. The bitmaps stay on disk, memory-mapped."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not is_dataset(folder):
            raise GlyphsmithError(f"{folder} is not a dataset. Make one with build-dataset.")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise GlyphsmithError(f"{folder} is from a later glyphsmith. Upgrade glyphsmith.")
            self.fonts = [FontEntry(**font) for font in manifest["fonts"]]
            self.unseen_fonts = frozenset(manifest["unseen_fonts"])
            self.unseen_characters = frozenset(manifest["unseen_characters"])
            self.skipped: dict[str, str] = manifest["skipped"]
            self.index = np.asarray(np.load(folder / INDEX, mmap_mode="r"))
            self._data = np.memmap(folder / GLYPHS, np.uint8, "r")
            self._ends = np.cumsum(self.index["size"], dtype=np.int64)
            if self._ends[-1] != len(self._data):
                raise ValueError(f"{GLYPHS} has the wrong length")
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise self._damaged(error) from error

    def __len__(self) -> int:
        return len(self.index)

    def _damaged(self, error: Exception) -> GlyphsmithError:
        return GlyphsmithError(
            f"The dataset {self.folder} is damaged ({error}). Make it again with build-dataset."
        )

    def fingerprint(self) -> str:
        """Differs between datasets that would train differently."""
        held_out = repr((sorted(self.unseen_fonts), sorted(self.unseen_characters))).encode()
        return f"{zlib.crc32(self.index.tobytes() + held_out):08x}"

    def split(self, name: str) -> np.ndarray:
        """The rows of one of `SPLITS`."""
        seen_fonts, seen_characters = SPLITS[name]
        font_unseen = np.isin(self.index["font"], list(self.unseen_fonts))
        char_unseen = np.isin(self.index["codepoint"], list(map(ord, self.unseen_characters)))
        return np.flatnonzero((font_unseen != seen_fonts) & (char_unseen != seen_characters))

    def training_rows(self, name: str) -> np.ndarray:
        """The rows of a split that must not be empty."""
        if not len(rows := self.split(name)):
            raise GlyphsmithError(
                f"{self.folder} has no glyphs left to train on. "
                "Build it again with a font family that is not held out."
            )
        return rows

    def by_font(self, rows: np.ndarray) -> dict[int, dict[str, int]]:
        """For each font among `rows`, the row of each of its characters."""
        fonts: dict[int, dict[str, int]] = {}
        for row, (font, codepoint, *_) in zip(
            rows.tolist(), self.index[rows].tolist(), strict=True
        ):
            fonts.setdefault(font, {})[chr(codepoint)] = row
        return fonts

    def bitmap(self, row: int) -> np.ndarray:
        """(COARSE_PX, COARSE_PX) uint8: 1 for ink and 0 for paper."""
        return np.unpackbits(self.packed_bitmap(row), axis=1)

    def packed_bitmap(self, row: int) -> np.ndarray:
        """The same with eight pixels of a row in each byte."""
        return self._planes(row)[:COARSE_BYTES].reshape(-1, COARSE_PX).T

    def fine_bitmap(self, row: int) -> np.ndarray:
        """The bitmap at (FINE_PX, FINE_PX)."""
        return np.unpackbits(self._planes(row)[COARSE_BYTES:].reshape(-1, FINE_PX).T, axis=1)

    def _planes(self, row: int) -> np.ndarray:
        end = self._ends[row]
        try:
            data = zlib.decompress(self._data[end - self.index["size"][row] : end].tobytes())
        except zlib.error as error:
            raise self._damaged(error) from error
        return np.frombuffer(data, np.uint8)
