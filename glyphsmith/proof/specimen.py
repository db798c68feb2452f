"""A picture of a finished font, drawn from its own bytes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import uharfbuzz
from PIL import Image

from glyphsmith.language import Language
from glyphsmith.raster.face import Face

RUNNING_TEXT = {
    "en": "The quick brown fox jumps over the lazy dog. 0123456789",
    "zh": "永和九年，岁在癸丑，暮春之初，会于会稽山阴之兰亭。群贤毕至，少长咸集。",
    "ja": "吾輩は猫である。名前はまだ無い。どこで生れたか、とんと見当がつかぬ。カタカナ。",
    "ru": "Съешь же ещё этих мягких французских булок, да выпей чаю. ЖЩЮЯФД",
    "zh-Hant": "永和九年，歲在癸丑，暮春之初，會於會稽山陰之蘭亭。群賢畢至，少長咸集。",
}
_SHOWN_LARGE = {
    "en": "Rag",
    "zh": "永国",
    "ja": "あア鬱",
    "zh-Hant": "蘭",
    "ko": "한글",
    "ru": "Жд",
}
_WIDTH_PX, _MARGIN_PX = 1600, 40
_LONGEST_TEXT = 300


class Paragraph(NamedTuple):
    text: str
    size_px: int
    language: str = "en"


def typeset(face: Face, paragraphs: Iterable[Paragraph], width_px: int = _WIDTH_PX) -> Image.Image:
    """With kerning, marks and regional forms. A missing character shows as a box."""
    shaper = uharfbuzz.Font(uharfbuzz.Face(face.data, face.index))
    marks, baseline = [], _MARGIN_PX / 2
    for text, size_px, language in paragraphs:
        x, baseline = float(_MARGIN_PX), baseline + 1.05 * size_px
        buffer, scale = uharfbuzz.Buffer(), size_px / shaper.face.upem
        buffer.add_str(text)
        buffer.language = language
        buffer.guess_segment_properties()
        uharfbuzz.shape(shaper, buffer)
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if x + place.x_advance * scale > width_px - _MARGIN_PX:
                x, baseline = _MARGIN_PX, baseline + 1.3 * size_px
            shift = (x + place.x_offset * scale, place.y_offset * scale)
            ink, left, top = face.render(glyph.codepoint, size_px, shift)
            marks.append((ink, left, round(baseline) - top))
            x += place.x_advance * scale
        baseline += 0.35 * size_px
    page = Image.new("L", (width_px, round(baseline + _MARGIN_PX / 2)), 255)
    for ink, left, top in marks:
        if ink.size:
            page.paste(0, (left, top), Image.fromarray(ink))
    return page


def specimen(
    font: bytes, languages: Sequence[Language], text: str | None, samples: str
) -> Image.Image:
    """The samples, then made glyphs large, then running text: the user's own if there is any."""
    face = Face(font)
    first = next((language.code for language in languages), "en")
    if text is None:
        lines = {"en": RUNNING_TEXT["en"]}
        lines |= {found.code: RUNNING_TEXT.get(found.code, found.sample) for found in languages}
        large = _SHOWN_LARGE["en"] + "".join(map(_shown_large, languages))
    else:
        lines, large = {first: " ".join(text.split())}, "".join(text.split())[:9]
    paragraphs = [
        Paragraph(samples, 44),
        Paragraph(large, 170, first),
        *(Paragraph(line, size, code) for size in (56, 26) for code, line in lines.items()),
    ]
    kept = (
        found._replace(text="".join(filter(face.glyph_id, found.text))[:_LONGEST_TEXT])
        for found in paragraphs
    )
    return typeset(face, [found for found in kept if found.text])


def _shown_large(language: Language) -> str:
    own = [char for char in language.letters if char.isalpha() and not char.isascii()]
    return _SHOWN_LARGE.get(language.code, "".join(own[len(own) // 2 :][:2]))
