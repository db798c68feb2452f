"""Kerning from shapes: pairs whose sides fit into each other are drawn together."""

import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from fontTools.unicodedata import script

from glyphsmith.charsets import is_wide
from glyphsmith.glyph import Glyph
from glyphsmith.lettering.silhouette import reaches
from glyphsmith.lettering.spacing import Spacing

PUNCTUATION = ".,:;…-–—'\"‘’“”‚„«»‹›/()?"
_STEP_UNITS = 20.0
_ROWS = np.arange(-290.0, 1100.0, _STEP_UNITS)
_SLACK_SHARE, _FREE_SLACK_UNITS, _TIGHTEST_UNITS = 0.5, 12.0, 110.0
_LEAST_UNITS, _GRAIN_UNITS = 12.0, 5.0
_CLEARANCE_UNITS = 50.0

Group = tuple[str, ...]
OwnKerning = Callable[[str, str], float]


@dataclass(frozen=True)
class Kerning:
    """A glyph is in at most one first and one second group."""

    groups: Mapping[tuple[Group, Group], float] = field(default_factory=dict)

    def pairs(self) -> Iterator[tuple[str, str, float]]:
        for (firsts, seconds), amount in self.groups.items():
            yield from ((first, second, amount) for first in firsts for second in seconds)


def kerning_of(
    glyphs: Mapping[str, Glyph], kept: Container[str], own: OwnKerning | None, spacing: Spacing
) -> Kerning:
    """For every pair with a glyph that is not `kept` from an existing font.

    Twins and accented letters are kerned as their base letters are: by `own`, if both are kept.
    """
    keys = sorted(key for key, glyph in glyphs.items() if glyph.outline and _is_kerned(key))
    if spacing.cell_units or not keys:
        return Kerning()
    number = {key: n for n, key in enumerate(keys)}
    parts = [glyphs[key].parts for key in keys]
    parent = np.array([number.get(p[0].key, n) if p else n for n, p in enumerate(parts)])
    old = np.array([key in kept for key in keys])
    scripts = np.array(["" if key in PUNCTUATION else script(key) for key in keys])
    common = np.isin(scripts, ("", "Zyyy"))
    wanted = ((scripts[:, None] == scripts) | common[:, None] | common) & ~np.outer(old, old)
    wanted &= ~np.outer(common, common)

    whites = np.stack([_whites(glyphs[key], spacing) for key in keys])
    distances = np.stack([(first + whites[:, 0]).min(axis=1) for first in _spread(whites[:, 1])])
    least = whites.min(axis=2)
    slack = distances - least[:, 1, None] - least[:, 0]
    amounts = -(_SLACK_SHARE * (slack - _FREE_SLACK_UNITS)).clip(0, _TIGHTEST_UNITS)
    amounts = _coarse(amounts)
    if own:
        rows, columns = np.nonzero(wanted & np.outer(old[parent], old[parent]))
        for first, second in set(zip(parent[rows], parent[columns], strict=True)):
            amounts[first, second] = own(keys[first], keys[second])
    family = np.ix_(parent, parent)
    amounts = amounts[family]
    # A mark may not come nearer to the neighbour than the bare letter does, as in Tä.
    marked = np.array([len(p) > 1 for p in parts])
    needed = _coarse(np.minimum(distances[family] + amounts, _CLEARANCE_UNITS) - distances)
    crowded = (marked[:, None] | marked) & (needed > amounts + _LEAST_UNITS)
    return _grouped(keys, np.where(crowded, needed, amounts) * wanted)


def _is_kerned(key: str) -> bool:
    letter = len(key) == 1 and unicodedata.category(key) in ("Ll", "Lu", "Lm")
    return (letter and not is_wide(key)) or (len(key) == 1 and key in PUNCTUATION)


def _coarse(amounts: np.ndarray) -> np.ndarray:
    return np.where(abs(amounts) < _LEAST_UNITS, 0, np.rint(amounts / _GRAIN_UNITS) * _GRAIN_UNITS)


def _whites(glyph: Glyph, spacing: Spacing) -> np.ndarray:
    """(2, rows): the white between the ink and each end of the advance."""
    leftward, right = reaches(spacing.upright(glyph.outline), _ROWS)
    return np.stack([-leftward, glyph.advance_units - right]).clip(max=2000)


def _spread(whites: np.ndarray) -> np.ndarray:
    """Ink also counts against the rows above and below it, less the further away they are."""
    return (whites[:, None] + np.abs(_ROWS[:, None] - _ROWS)).min(axis=2)


def _grouped(keys: list[str], amounts: np.ndarray) -> Kerning:
    def groups(lines: np.ndarray) -> dict[int, Group]:
        members: dict[bytes, list[int]] = {}
        for number, line in enumerate(lines + 0.0):
            members.setdefault(line.tobytes(), []).append(number)
        return {group[0]: tuple(keys[n] for n in group) for group in members.values()}

    firsts, seconds = groups(amounts), groups(amounts.T)
    return Kerning(
        {
            (first, second): float(amounts[row, column])
            for row, first in firsts.items()
            for column, second in seconds.items()
            if amounts[row, column]
        }
    )
