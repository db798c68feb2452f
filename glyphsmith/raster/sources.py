"""Finding font files, and reading the glyphs and credits that a dataset takes from them."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import freetype
import numpy as np
from fontTools.ttLib import TTFont

from glyphsmith.charsets import training_scripts
from glyphsmith.errors import GlyphsmithError
from glyphsmith.raster.face import Face, faces_in

SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
_COPYRIGHT, _LICENCE, _LICENCE_URL = 0, 13, 14


def is_font_name(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".")


def find_fonts(sources: Iterable[Path]) -> list[Path]:
    """The files named, and the fonts anywhere under the folders named."""
    found: list[Path] = []
    for source in sources:
        if source.is_file():
            found.append(source)
            continue
        if not source.is_dir():
            raise GlyphsmithError(f"{source} does not exist. Name a font file or a folder of them.")
        fonts = [
            path for path in sorted(source.rglob("*")) if is_font_name(path) and path.is_file()
        ]
        if not fonts:
            raise GlyphsmithError(f"{source} holds no fonts. Add {', '.join(SUFFIXES)} files.")
        found += fonts
    return found


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def described_faces(path: Path) -> Iterator[tuple[Face, dict[str, str]]]:
    """Each face in the file, with its family, style, copyright and licence."""
    data = path.read_bytes()
    for face in faces_in(data):
        names = TTFont(io.BytesIO(data), fontNumber=face.index & 0xFFFF, lazy=True)["name"]
        licence = names.getDebugName(_LICENCE) or names.getDebugName(_LICENCE_URL)
        yield (
            face,
            {
                "family": names.getBestFamilyName() or path.stem,
                "style": (face.freetype.style_name or b"").decode(errors="replace"),
                "copyright": names.getDebugName(_COPYRIGHT) or "",
                "licence": licence_beside(path) or licence or "unknown",
            },
        )


def licence_beside(font: Path) -> str:
    """The text of a licence file in the font's folder."""
    for path in sorted(font.parent.iterdir()):
        if path.stem.upper() in ("OFL", "LICENSE", "LICENCE") and path.is_file():
            return path.read_text("utf-8-sig", errors="replace").strip()
    return ""


def rendered_glyphs(
    face: Face, per_script: int, left_out: Counter[str]
) -> Iterator[tuple[str, np.ndarray, float]]:
    """Character, framed ink and advance of each usable glyph. The rest go into `left_out`."""
    missing_box = face.render(0, 16)[0].any() and face.framed(0).tobytes()
    for chars in training_scripts().values():
        tried = 0
        for char in chars:
            if tried == per_script:
                break
            if not (glyph_id := face.glyph_id(char)):
                continue
            tried += 1
            try:
                ink = face.framed(glyph_id)
            except freetype.FT_Exception:
                left_out["broken"] += 1
                continue
            if ink.max() < 128:
                left_out["blank"] += 1
            elif ink.tobytes() == missing_box:
                left_out["same as the missing-glyph box"] += 1
            else:
                yield char, ink, face.advance_units(glyph_id)
