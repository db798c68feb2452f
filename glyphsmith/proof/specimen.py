"""A picture of a finished font, drawn from its own bytes."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import uharfbuzz
from PIL import Image

from glyphsmith.charsets import is_wide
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


class Passage(NamedTuple):
    language: str
    name: str
    text: str
    large: str
    """A few characters to look at closely."""

    @property
    def vertical(self) -> bool:
        return any(map(is_wide, self.text))


def passages(
    languages: Sequence[Language], text: str | None, held: Container[str]
) -> list[Passage]:
    """Running text in each language, or the user's own, without what the font lacks."""
    found = [Passage("en", "English", RUNNING_TEXT["en"], _SHOWN_LARGE["en"])]
    if text is None:
        found += [_passage(language) for language in languages if language.code != "en"]
    else:
        words, codes = " ".join(text.split()), [language.code for language in languages]
        found = [Passage([*codes, "en"][0], "Your text", words, words.replace(" ", "")[:7])]

    def kept(chars: str) -> str:
        return "".join(char for char in chars if char in held)[:_LONGEST_TEXT]

    return [entry._replace(text=kept(entry.text), large=kept(entry.large)) for entry in found]


def _passage(language: Language) -> Passage:
    own = [char for char in language.letters if char.isalpha() and not char.isascii()]
    large = _SHOWN_LARGE.get(language.code, "".join(own[len(own) // 2 :][:2]))
    text = RUNNING_TEXT.get(language.code) or language.sample or language.letters
    return Passage(language.code, language.name, text, large)


def specimen(font: bytes, shown: Sequence[Passage], samples: str) -> Image.Image:
    """The samples, then made glyphs large, then running text."""
    regions = [found.language for found in shown if found.vertical]
    paragraphs = [
        Paragraph(samples[:_LONGEST_TEXT], 44),
        Paragraph("".join(found.large for found in shown), 170, [*regions, "en"][0]),
        *(Paragraph(found.text, size, found.language) for size in (56, 26) for found in shown),
    ]
    return typeset(Face(font), [found for found in paragraphs if found.text])
