"""From the files of a style to the ink of each character, and what the user must be told."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import write_files
from glyphsmith.fit.library import plain_shape
from glyphsmith.frame import Placement
from glyphsmith.progress import Progress
from glyphsmith.samples import overlay, references
from glyphsmith.samples.cells import handwriting, is_in_view
from glyphsmith.samples.decoding import ImageFile, Picture, UnreadableError, pictures
from glyphsmith.samples.drawing import Patch
from glyphsmith.samples.folder import Listing, both
from glyphsmith.samples.ink import InkReader, Page
from glyphsmith.samples.names import NAMING
from glyphsmith.samples.photo import sightings
from glyphsmith.samples.specks import without_specks

_Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
_GLYPH_PX = 1536
_POLLED_IMAGES = 64
_LEAST_EXPLAINED = 0.78
_MOST_CUT = 64
"""No more references than this inform a style, so further unnamed images are not cut up."""


class Sample(NamedTuple):
    path: Path
    patch: Patch
    guide: Placement | None = None
    """Where the sheet's guides put its canvas in the font."""


@dataclass
class Samples:
    drawn: dict[str, Sample] = field(default_factory=dict)
    references: dict[str, Sample] = field(default_factory=dict)
    """From unnamed images, by the character that each seems to be."""
    unnamed: list[Path] = field(default_factory=list)
    """Images that are neither named for a character nor the sheet."""
    notes: list[str] = field(default_factory=list)


@dataclass
class _Contents:
    """Of one file."""

    file: ImageFile
    char: str | None
    glyph: tuple[Page, float] | None = None
    """The picture and its zoom, if the file does not show the sheet."""
    written: list[tuple[str, Sample]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_sheet: bool = False
    is_scene: bool = False
    """Whether it is a photo of something other than writing."""


class _SheetError(Exception):
    def __init__(self, problem: str, picture: bytes) -> None:
        self.problem, self.picture = problem, picture


def named_patches(listing: Listing, parallel_map: _Map) -> Iterator[Patch | None]:
    """The ink of each named image, or None for a blank one."""

    def opened(char: str) -> _Contents:
        file = listing.named[char]
        return _Contents(file, char, _glyph(_first_picture(file), char))

    return (patch for _, patch in _inked(opened, list(listing.named), parallel_map))


def read_samples(
    listing: Listing, overlay_path: Path, parallel_map: _Map, progress: Progress
) -> Samples:
    """Any image may be the sheet, whatever its name. One that fails gets its overlay saved."""
    groups: list[Sequence[tuple[str | None, ImageFile]]] = [
        list(listing.named.items()),
        [(None, file) for file in listing.unnamed],
    ]
    found: list[tuple[_Contents, Patch | None]] = []
    try:
        for entry in chain.from_iterable(_inked(_opened, jobs, parallel_map) for jobs in groups):
            found.append(entry)
            progress("Reading the samples", len(found), sum(map(len, groups)))
        samples = _gathered(found, listing.notes)
        if not samples.drawn and not samples.references:
            raise _nothing_in(listing.style, found, samples.notes)
    except _SheetError as error:
        write_files({overlay_path: error.picture})
        raise GlyphsmithError(f"{error.problem}. In {overlay_path}, {overlay.LEGEND}.") from None
    return samples


def _nothing_in(
    style: Path, found: list[tuple[_Contents, Patch | None]], notes: list[str]
) -> Exception:
    if notes:
        return GlyphsmithError(" ".join(notes))
    problem = (
        f"No character, and none of the sheet's markers, could be made out in {style}. {NAMING} "
        "A photo of the sheet must be sharp and whole"
    )
    for contents, patch in found:
        if patch:
            return _SheetError(problem, overlay.of_ink(_first_picture(contents.file), patch))
    return GlyphsmithError(f"{problem}.")


def blank(path: Path) -> GlyphsmithError:
    return GlyphsmithError(
        f"{path} shows no glyph. Draw it with more contrast, or remove the file."
    )


def vast(path: Path) -> GlyphsmithError:
    return GlyphsmithError(f"{path} is far too wide for one glyph. Crop it, or remove the file.")


def _first_picture(file: ImageFile) -> Picture:
    with closing(pictures(file)) as pages:
        return next(pages)


def _glyph(picture: Picture, char: str | None) -> tuple[Page, float]:
    small = picture.within(_GLYPH_PX)
    return Page(small.light, plain_shape(char) if char else None), small.zoom


def _inked(
    opened: Callable[[Any], _Contents], jobs: Sequence[Any], parallel_map: _Map
) -> Iterator[tuple[_Contents, Patch | None]]:
    """The first images settle what the ink is. The rest are never all in memory."""

    def inked(contents: _Contents) -> tuple[_Contents, Patch | None]:
        if not contents.glyph:
            return contents, None
        (page, zoom), contents.glyph = contents.glyph, None
        ink = read_ink(page)
        if contents.char:
            ink = without_specks(ink, page.plain)
        else:
            contents.is_scene = page.explained_share(ink) < _LEAST_EXPLAINED
        return contents, Patch.of(ink, zoom)

    polled = list(parallel_map(opened, jobs[:_POLLED_IMAGES]))
    read_ink = InkReader([contents.glyph[0] for contents in polled if contents.glyph])
    yield from parallel_map(inked, polled)
    yield from parallel_map(lambda job: inked(opened(job)), jobs[_POLLED_IMAGES:])


def _opened(job: tuple[str | None, ImageFile]) -> _Contents:
    char, file = job
    contents = _Contents(file, char)
    may_be_sheet = not char or file.path.stem == char  # as 1.jpg may, and U+0031.png may not
    pages = pictures(file)
    try:
        for number, picture in enumerate(pages, 1):
            where = f"{file.path}" if number == 1 else f"page {number} of {file.path}"
            if may_be_sheet and _read_sheet(picture, where, contents):
                contents.is_sheet, contents.glyph = True, None
            elif number == 1:
                contents.glyph = _glyph(picture, char)
            elif contents.is_sheet:
                contents.notes.append(f"No markers of the sheet were found on {where}.")
    except UnreadableError as error:
        if char:
            raise
        contents.notes.append(str(error))
    finally:
        pages.close()  # it may hold a lock that other threads wait for
    return contents


def _read_sheet(picture: Picture, where: str, contents: _Contents) -> bool:
    """Adds the handwriting to `contents`, and says whether the picture shows the sheet."""
    if not (found := sightings(picture)):
        return False
    if not any(page.cells for page in found):
        problem = max(found, key=lambda page: len(page.markers)).problem
        raise _SheetError(f"Cannot read {where}: {problem}", overlay.of_pages(picture, found))
    for page in found:
        if not (page.pose and page.cells):
            contents.notes.append(f"A further page in {where} was left out: {page.problem}.")
            continue
        in_view = list(filter(partial(is_in_view, pose=page.pose, light=picture.light), page.cells))
        if cut := [cell.char for cell in page.cells if cell not in in_view]:
            contents.notes.append(f"The boxes of {' '.join(cut)} are cut off in {where}.")
        written = list(handwriting(picture.light, page.pose, in_view)) if in_view else []
        if not written:
            contents.notes.append(
                f"The sheet in {where} was found, but all its {len(in_view)} boxes are empty. "
                "Write in them with a dark pen."
            )
        path = contents.file.path
        contents.written += [(c.char, Sample(path, patch, c.to_font())) for c, patch in written]
    return True


def _gathered(found: list[tuple[_Contents, Patch | None]], notes: Sequence[str]) -> Samples:
    samples = Samples(notes=[*notes, *(note for contents, _ in found for note in contents.notes)])
    named, unnamed = {}, []
    for contents, patch in found:
        path = contents.file.path
        for char, sample in contents.written:
            if (earlier := samples.drawn.setdefault(char, sample)) is not sample:
                raise both(earlier.path, path, char)
        if contents.is_sheet:
            continue
        if contents.char and not patch:
            raise blank(path)
        if contents.char and patch:
            named[contents.char] = Sample(path, patch)
        else:
            samples.unnamed.append(path)
            unnamed += [Sample(path, patch)] if patch and not contents.is_scene else []
    if references.are_numbered({char: sample.patch for char, sample in named.items()}):
        samples.unnamed += [sample.path for sample in named.values()]
        named, unnamed = {}, [*named.values(), *unnamed]
    samples.notes += [
        f"{named[char].path} takes the place of the {char!r} in {samples.drawn[char].path}."
        for char in named
        if char in samples.drawn
    ]
    samples.drawn = dict(sorted((samples.drawn | named).items()))
    recognised = references.recognised([s.patch for s in unnamed[:_MOST_CUT]], samples.drawn)
    samples.references = {
        c: Sample(unnamed[at].path, patch) for c, (at, patch) in recognised.items()
    }
    return samples
