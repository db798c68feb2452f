"""Finding font files, and reading the credits that a dataset takes from them."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphsmith.errors import GlyphsmithError
from glyphsmith.raster.face import Face, face_indices, unpacked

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
    """Each face in the file, with its `description`."""
    data = unpacked(path.read_bytes())
    for index in face_indices(data):
        face = Face(data, index)
        yield face, description(face, path)


def description(face: Face, path: Path) -> dict[str, str]:
    """Its family, style, copyright and licence."""
    font = TTFont(io.BytesIO(face.data), fontNumber=face.index & 0xFFFF, lazy=True)
    try:
        names = font["name"]
        family, notice = names.getBestFamilyName(), names.getDebugName(_COPYRIGHT)
        licence = names.getDebugName(_LICENCE) or names.getDebugName(_LICENCE_URL)
    except Exception:  # fontTools raises every kind of error on a missing or broken table
        family = notice = licence = None
    return {
        "family": family or path.stem,
        "style": (face.freetype.style_name or b"").decode(errors="replace"),
        "copyright": notice or "",
        "licence": licence_beside(path) or licence or "unknown",
    }


def licence_beside(font: Path) -> str:
    """The text of a licence file in the font's folder."""
    for path in sorted(font.parent.glob("[OoLl][FfIi][LlCc]*")):
        if path.stem.upper() in ("OFL", "LICENSE", "LICENCE") and path.is_file():
            return path.read_text("utf-8-sig", errors="replace").strip()
    return ""
