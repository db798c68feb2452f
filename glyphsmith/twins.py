"""Characters that share a drawing, so that a word shows no seam between drawn and made letters."""

import unicodedata
from collections.abc import Container

# К к У and most Greek lowercase only resemble Latin letters, so they are made on their own.
_CAPITALS = "AАΑ BВΒ CС EЕΕ HНΗ IІΙӀ JЈ KΚ MМΜ NΝ OОΟ PРΡ QԚ SЅ TТΤ WԜ XХΧ YΥҮ ZΖ ПΠ ГΓ ÆӔ ƏӘ ĐÐƉ"
_LOWERCASE = "aа cс eе hһ iі jј oоο pр qԛ sѕ wԝ xх yу æӕ əәǝ"
_OTHERS = "ËЁ ëё ÏЇΪ ïї ’ʼ ‘ʻ -‐ ;\u037e ·\u0387 \u03a9\u2126 \u00c5\u212b"
_GROUP_OF = {
    char: group for group in f"{_CAPITALS} {_LOWERCASE} {_OTHERS}".split() for char in group
}


def drawing_for(char: str, drawn: Container[str]) -> str:
    """The character whose outline this one takes: itself or a twin, a drawn one if there is one.

    A full-width letter or digit takes the outline of the ordinary one.
    """
    if char in drawn:
        return char
    if "０" <= char <= "ｚ" and char.isalnum():
        char = unicodedata.normalize("NFKC", char)
    group = _GROUP_OF.get(char, char)
    return next((twin for twin in char + group if twin in drawn), group[0])
