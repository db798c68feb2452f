"""Which glyphs a font is to have, and which content face gives each of those that are generated."""

from collections.abc import Iterable, Iterator

from glyphsmith.charsets import is_mark
from glyphsmith.fit.choose import FittedFace, FittedStyle
from glyphsmith.lettering import squares
from glyphsmith.lettering.repertoire import DOTLESS, MADE, WIDE
from glyphsmith.request import Request
from glyphsmith.workflows.geometry import Form

Plan = dict[FittedFace, list[Form]]


def wanted_keys(request: Request, drawn: Iterable[str]) -> list[str]:
    """The glyphs that the font is to have, apart from regional and vertical forms."""
    keys = {*request.characters, *drawn, " ", "\u00a0"}
    if request.text is None and any(map(is_mark, keys)):
        keys |= set(DOTLESS.values())
    for region in request.regions:
        keys |= {char + WIDE for char in squares.FULL_WIDTH_IN.get(region.code, "") if char in keys}
    return sorted(keys)


def planned(keys: list[str], fitted: FittedStyle, request: Request) -> Plan:
    """The face that gives each glyph, and the regional forms that it has besides."""
    by_char: dict[str, list[str]] = {}
    for key in keys:
        by_char.setdefault(key[0], []).append(key)

    def forms(found: FittedFace, key: str) -> Iterator[Form]:
        drawings: dict[object, list[str]] = {}
        for region in request.regions_of(key[0]):
            drawings.setdefault(found.face.holder(key[0], region), []).append(region)
        for number, regions in enumerate(drawings.values()):
            yield Form(".".join([key, *regions]) if number else key, regions[0])

    return {
        found: [form for char in chars for key in by_char[char] for form in forms(found, key)]
        for found, chars in fitted.faces_for(by_char).items()
    }


def is_regional(key: str) -> bool:
    return len(key) > 1 and not key.endswith(MADE)
