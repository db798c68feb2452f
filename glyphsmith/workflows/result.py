"""What make-font and assemble tell their caller."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_LISTED = 20


@dataclass(frozen=True, kw_only=True)
class Findings:
    drawn: str = ""
    """The characters that are the user's own drawings."""
    ignored: tuple[Path, ...] = ()
    """Images whose names say no character, and which are therefore not in the font."""
    missing: str = ""
    """Characters left out: no content face has them, or their image is blank."""
    guarded: str = ""
    """Characters that the generator harmed, and that are the fitted content glyph instead."""
    content_faces: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    """Those that were found in the samples, such as "pixels" or "outline"."""
    notes: tuple[str, ...] = ()
    """All that the user should be told, as the command prints it."""


@dataclass(frozen=True, kw_only=True)
class FontResult(Findings):
    fonts: tuple[Path, ...]
    specimen: Path
    proof: Path
    licences: tuple[Path, ...]
    family: str
    characters: str
    """All that the font maps."""
    kept: str
    """Those that the extended font had already."""

    @property
    def font(self) -> Path:
        """The first of `fonts`."""
        return self.fonts[0]


def note(heading: str, items: Iterable[str]) -> tuple[str, ...]:
    """A line that lists the first of the items, if there are any."""
    every = list(items)
    more = f" and {len(every) - _LISTED:,} more" if len(every) > _LISTED else ""
    return (f"{heading}: {' '.join(every[:_LISTED])}{more}",) if every else ()


def with_codes(chars: str) -> list[str]:
    return [f"{char} (U+{ord(char):04X})" for char in chars]
