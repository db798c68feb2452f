"""Characters that share a drawing, so that a word shows no seam between drawn and made letters."""

import unicodedata
from collections.abc import Container

# К к У and most Greek lowercase only resemble Latin letters, so they are made on their own.
_CAPITALS = "AАΑ BВΒ CС EЕΕ HНΗ IІΙ JЈ KΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YΥ ZΖ ËЁ ПΠ"
_LOWERCASE = "aа cс eе iі jј oоο pр sѕ xх yу ëё"
_GROUP_OF = {char: group for group in f"{_CAPITALS} {_LOWERCASE}".split() for char in group}


def drawing_for(char: str, drawn: Container[str]) -> str:
    """The character whose outline this one takes: a drawn twin, or else itself.

    A full-width letter or digit always takes the outline of the ordinary one.
    """
    if char in drawn:
        return char
    if "０" <= char <= "ｚ" and char.isalnum():
        char = unicodedata.normalize("NFKC", char)
    return next((twin for twin in char + _GROUP_OF.get(char, "") if twin in drawn), char)
