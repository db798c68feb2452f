"""A picture of a finished font, drawn from its own bytes."""

from collections.abc import Iterable, Sequence

from PIL import Image

from glyphsmith.frame import UNITS_PER_EM
from glyphsmith.raster.face import Face

RUNNING_TEXT = {
    "en": "The quick brown fox jumps over the lazy dog. 0123456789",
    "zh": "永和九年，岁在癸丑，暮春之初，会于会稽山阴之兰亭。群贤毕至，少长咸集。",
    "ja": "吾輩は猫である。名前はまだ無い。どこで生れたか、とんと見当がつかぬ。カタカナ。",
    "ru": "Съешь же ещё этих мягких французских булок, да выпей чаю. ЖЩЮЯФД",
}
_SHOWN_LARGE = {"en": "Rag", "zh": "永国", "ja": "あア鬱", "ru": "Жд"}
_WIDTH_PX, _MARGIN_PX = 1600, 40
_LONGEST_TEXT = 300


def typeset(
    face: Face, paragraphs: Iterable[tuple[str, int]], width_px: int = _WIDTH_PX
) -> Image.Image:
    """Paragraphs of text, each with its size in pixels. A missing character shows as a box."""
    marks, baseline = [], _MARGIN_PX / 2
    for text, size_px in paragraphs:
        x, baseline = float(_MARGIN_PX), baseline + 1.05 * size_px
        for glyph_id in map(face.glyph_id, text):
            advance = face.advance_units(glyph_id) * size_px / UNITS_PER_EM
            if x + advance > width_px - _MARGIN_PX:
                x, baseline = _MARGIN_PX, baseline + 1.3 * size_px
            ink, left, top = face.render(glyph_id, size_px, (x, 0))
            marks.append((ink, left, round(baseline) - top))
            x += advance
        baseline += 0.35 * size_px
    page = Image.new("L", (width_px, round(baseline + _MARGIN_PX / 2)), 255)
    for ink, left, top in marks:
        if ink.size:
            page.paste(0, (left, top), Image.fromarray(ink))
    return page


def specimen(
    font: bytes, languages: Sequence[str], text: str | None, drawn: Iterable[str]
) -> Image.Image:
    """The drawings, then made glyphs large, then running text: the user's own if there is any."""
    face = Face(font)
    shown = ["en", *languages]
    lines = (
        [RUNNING_TEXT[language] for language in shown] if text is None else [" ".join(text.split())]
    )
    large = (
        "".join(_SHOWN_LARGE[language] for language in shown)
        if text is None
        else "".join(text.split())[:9]
    )
    paragraphs = [
        ("".join(drawn), 44),
        (large, 170),
        *((line, size) for size in (56, 26) for line in lines),
    ]
    kept = (
        ("".join(filter(face.glyph_id, line))[:_LONGEST_TEXT], size) for line, size in paragraphs
    )
    return typeset(face, [(line, size) for line, size in kept if line])
