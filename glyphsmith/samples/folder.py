"""What a style folder or zip holds: which image is which character, or the font to extend."""

import io
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from glyphsmith.charsets import is_blank
from glyphsmith.errors import GlyphsmithError
from glyphsmith.raster.sources import is_font_name
from glyphsmith.samples import limits
from glyphsmith.samples.decoding import ImageFile, is_image_name
from glyphsmith.samples.names import NAMING, character_at, sets_case

_OWN_PICTURES = ("-specimen.png", "-overlay.png")
"""An earlier run may have written these among the samples."""
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_LONGEST_CHARACTER_BYTES = 4


class Listing(NamedTuple):
    style: Path
    named: dict[str, ImageFile]
    unnamed: list[ImageFile]
    notes: list[str]


def lone_font(style: Path) -> Path | None:
    """The font to extend: the file itself, or the one font in a folder without glyph images."""
    if not style.is_dir():
        return style if style.exists() and not (_is_zip(style) or is_image_name(style)) else None
    paths = list(_walk(style))
    fonts = [path for path in paths if path.parent == style and is_font_name(path)]
    images = list(filter(_is_sample, paths))
    if images:  # a font with its specimen beside it was made from them
        fonts = [
            font for font in fonts if not font.with_name(font.stem + _OWN_PICTURES[0]).exists()
        ]
    if not fonts or any(map(character_at, images)):
        return None
    if fonts[1:]:
        raise GlyphsmithError(
            f"{style} holds {len(fonts)} fonts, such as {fonts[0].name} and {fonts[1].name}. "
            "Name the one to extend."
        )
    return fonts[0]


def glyph_images(style: Path) -> Listing:
    """The images in a folder and its subfolders, in a zip, or the one image that `style` is."""
    if style.is_dir():
        files = [_on_disk(path) for path in _walk(style) if _is_sample(path)]
    elif style.is_file() and _is_zip(style):
        files = _zipped(style)
    elif style.is_file() and is_image_name(style):
        files = [_on_disk(style)]
    else:
        problem = "is not a folder, a zip or an image" if style.exists() else "does not exist"
        raise GlyphsmithError(f"{style} {problem}. Give a folder of glyph images. {NAMING}")
    # Beside 10.png, 1.png is the first of a series and not a digit.
    series = {file.path.parent for file in files if file.path.stem == "10"}
    named: dict[str, ImageFile] = {}
    unnamed, notes = [], []
    for file in sorted(files, key=lambda file: (len(file.path.parts), file.path)):
        char = character_at(file.path)
        if char is None or (file.path.parent in series and file.path.stem.isdigit()):
            unnamed.append(file)
        elif not is_blank(char) and (first := named.setdefault(char, file)) is not file:
            # People keep earlier drafts and originals in a subfolder.
            if first.path.parent not in file.path.parents[1:] or sets_case(file.path.parent):
                raise both(first.path, file.path, char)
            notes.append(f"{file.path} was left out, because {first.path} is {char!r} too.")
    if not named and not unnamed:
        raise GlyphsmithError(f"{style} holds no images. {NAMING}")
    if len(unnamed) > limits.MOST_UNNAMED:
        raise GlyphsmithError(
            f"{style} holds {len(unnamed):,} images whose names say no character, and the limit is "
            f"{limits.MOST_UNNAMED}. Remove some. {NAMING}"
        )
    return Listing(style, dict(sorted(named.items())), unnamed, notes)


def both(first: Path, second: Path, char: str) -> GlyphsmithError:
    if first == second:
        return GlyphsmithError(f"{first} shows {char!r} on two pages. Remove one of them.")
    return GlyphsmithError(f"{first} and {second} both show {char!r}. Remove one of them.")


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _is_clutter(name: str) -> bool:
    """`..png` is the full stop."""
    hidden = name.startswith(".") and name.rpartition(".")[0] != "."
    return hidden or name in ("__MACOSX", "@eaDir")


def _is_sample(path: Path) -> bool:
    return is_image_name(path) and not path.name.endswith(_OWN_PICTURES)


def _too_many_files(style: Path) -> GlyphsmithError:
    return GlyphsmithError(
        f"{style} holds more than {limits.MOST_FILES:,} files. Give one with just the samples."
    )


def _refuse(error: OSError) -> None:
    raise GlyphsmithError(
        f"Cannot read {error.filename}: {error.strerror}. Check its permissions."
    ) from error


def _walk(folder: Path) -> Iterator[Path]:
    count = 0
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        if (count := count + len(folders) + len(names)) > limits.MOST_FILES:
            raise _too_many_files(folder)
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        yield from (Path(parent, name) for name in sorted(names) if not _is_clutter(name))


def _on_disk(path: Path) -> ImageFile:
    if not path.is_file():  # a link to nowhere, or a pipe that would never open
        return ImageFile(path, 0, io.BytesIO)
    return ImageFile(path, path.stat().st_size, lambda: path.open("rb"))


def _zipped(style: Path) -> list[ImageFile]:
    """Nothing is extracted: each image is read into memory when it is needed."""
    try:
        archive = ZipFile(style)
    except (BadZipFile, OSError, ValueError, NotImplementedError, MemoryError) as error:
        raise GlyphsmithError(
            f"{style} is not a readable zip ({error}). Zip the folder again, or give the folder."
        ) from error
    if len(archive.infolist()) > limits.MOST_FILES:
        raise _too_many_files(style)
    files = []
    for entry in archive.infolist():
        parts = [part for part in PurePosixPath(_name_of(entry)).parts if part != "/"]
        if entry.is_dir() or any(map(_is_clutter, parts)) or not _is_sample(Path(*parts)):
            continue
        if entry.flag_bits & _ENCRYPTED:
            raise GlyphsmithError(f"{style} has a password. Unzip it and give the folder.")
        if "\ufffd" in parts[-1] and len(Path(parts[-1]).stem) <= _LONGEST_CHARACTER_BYTES:
            raise GlyphsmithError(
                f"The names in {style} are not UTF-8, so their characters are unknown. "
                "Unzip it and give the folder, or use names such as U+0416.png."
            )
        opener = partial(_unzipped, archive, entry)
        files.append(ImageFile(style.joinpath(*parts), entry.file_size, opener))
    if (total := sum(file.size_bytes for file in files)) > limits.MOST_ZIP_BYTES:
        raise GlyphsmithError(
            f"{style} unpacks to {total / 1e9:.1f} GB of images, and the limit is "
            f"{limits.MOST_ZIP_BYTES / 1e9:g} GB. Zip fewer or smaller ones."
        )
    return files


def _name_of(entry: ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and some Windows tools write backslashes."""
    name = entry.filename.replace("\\", "/")
    if entry.flag_bits & _UTF8_NAME or entry.filename != entry.orig_filename:
        return name
    return name.encode("cp437").decode(errors="replace")


def _unzipped(archive: ZipFile, entry: ZipInfo) -> BinaryIO:
    with archive.open(entry) as file:
        return io.BytesIO(file.read(entry.file_size))  # an entry may lie about its size
