"""What a style folder holds: which image is which character, or the font to extend."""

import re
import sys
import unicodedata
from pathlib import Path

from PIL import Image

from glyphsmith.charsets import is_blank
from glyphsmith.errors import GlyphsmithError
from glyphsmith.raster.sources import is_font_name

_CODE_POINT = re.compile(r"(?:u\+|uni|u)([0-9a-f]{4,6})", re.IGNORECASE)
_NAMING = "Name each image after its character, as in A.png or U+0041.png."


def character_named(stem: str) -> str | None:
    if code := _CODE_POINT.fullmatch(stem):
        char = chr(int(code[1], 16)) if int(code[1], 16) <= sys.maxunicode else ""
    else:
        # macOS stores й as two code points. A single one is left alone: composing changes some.
        char = stem if len(stem) == 1 else unicodedata.normalize("NFC", stem).removesuffix("_")
    return char if len(char) == 1 and unicodedata.category(char) not in ("Cc", "Cs") else None


def lone_font(style: Path) -> Path | None:
    """The font to extend: the file itself, or the one font in a folder without glyph images."""
    if not style.is_dir():
        return style if style.exists() else None
    paths = _files_in(style)
    fonts = [path for path in paths if is_font_name(path)]
    if not fonts or any(character_named(path.stem) for path in paths if path not in fonts):
        return None
    if fonts[1:]:
        raise GlyphsmithError(
            f"{style} holds {len(fonts)} fonts, such as {fonts[0].name} and {fonts[1].name}. "
            "Name the one to extend."
        )
    return fonts[0]


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.is_dir())
    except OSError as error:
        raise GlyphsmithError(
            f"Cannot read {folder}: {error.strerror}. Check its permissions."
        ) from error


def glyph_images(folder: Path) -> tuple[dict[str, Path], list[Path]]:
    """The image of each character, and the images whose names say no character."""
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise GlyphsmithError(f"{folder} {problem}. Give a folder of glyph images. {_NAMING}")
    readable = {
        suffix for suffix, kind in Image.registered_extensions().items() if kind in Image.OPEN
    }
    named: dict[str, Path] = {}
    unnamed = []
    for path in _files_in(folder):
        char = character_named(path.stem)
        if char is None or (path.suffix.lower() not in readable | {".svg", ".heic"}):
            if path.suffix.lower() in readable and not path.name.startswith("."):
                unnamed.append(path)
        elif not is_blank(char) and named.setdefault(char, path) != path:
            raise GlyphsmithError(
                f"{named[char]} and {path} are both {char!r}. Remove one of them."
            )
    if not named:
        found = (
            f"no image named for a character (found {unnamed[0].name})" if unnamed else "no images"
        )
        raise GlyphsmithError(f"{folder} holds {found}. {_NAMING}")
    return dict(sorted(named.items())), unnamed
