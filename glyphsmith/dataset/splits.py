"""Choosing the fonts and characters that training never sees."""

import hashlib
import re
from collections.abc import Iterable, Sequence

from glyphsmith.charsets import training_scripts

UNSEEN_FAMILY_SHARE = 0.1
UNSEEN_CHARACTER_SHARE = 0.05
_VARIANT_WORDS = re.compile(
    r"\b(cjk|[sth][ck]|jp|kr|cn|tw|mono|code|coding|display|text|caption|narrow|wide|italic|oblique"
    r"|(extra|ultra|semi|demi)? ?(thin|light|regular|medium|bold|black|condensed|expanded))\b"
)


def family_key(family: str) -> str:
    """One key for the weights, widths and regional versions of a design."""
    name = family.casefold()
    return "".join(_VARIANT_WORDS.sub("", name).split()) or name


def _lottery(names: Iterable[str], share: float) -> list[str]:
    """A fixed choice of at least one name, unless there is only one."""
    ranked = sorted(set(names), key=lambda name: hashlib.sha256(name.encode()).digest())
    return ranked[: min(len(ranked) - 1, max(1, round(len(ranked) * share)))] if ranked else []


def unseen_fonts(families: Sequence[str], named: Iterable[int]) -> list[int]:
    """Every font in the family of a `named` one or, with none named, a tenth of the families."""
    keys = [family_key(family) for family in families]
    chosen = {keys[font] for font in named} or set(_lottery(keys, UNSEEN_FAMILY_SHARE))
    return [font for font, key in enumerate(keys) if key in chosen]


def unseen_characters(present: set[str]) -> str:
    """A twentieth of each script. Latin letters are the style references, so they stay seen."""
    scripts = (
        {char for char in present.intersection(chars) if not (char.isascii() and char.isalpha())}
        for chars in training_scripts().values()
    )
    return "".join(sorted(c for chars in scripts for c in _lottery(chars, UNSEEN_CHARACTER_SHARE)))
