"""Which characters a user asked for, and in which regional forms."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from glyphsmith.charsets import ASCII, CJK_LANGUAGES, KANA, language_characters, parse_languages
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath


@dataclass(frozen=True)
class Request:
    languages: tuple[str, ...]
    text: str | None
    characters: frozenset[str]
    han_forms: Mapping[str, str]
    """For each character, the first language that has it."""

    @staticmethod
    def of(
        langs: str | Iterable[str] | None, text: str | None, text_file: StrPath | None
    ) -> "Request":
        languages = () if langs is None else parse_languages(langs)
        if text_file is not None:
            text = f"{text or ''} {_read_text(Path(text_file))}"
        if text is None:
            characters = frozenset(ASCII).union(*map(language_characters, languages))
        else:
            text = _composed(text)
            characters = frozenset(filter(_is_drawn, text))
            if not "".join(characters).strip():
                source = text_file or "--text"
                raise GlyphsmithError(f"{source} holds no characters. Add some, or leave it out.")
        regions = [language for language in languages if language in CJK_LANGUAGES]
        regions = regions or ["zh" if characters.isdisjoint(KANA) else "ja"]
        forms = dict.fromkeys(characters, regions[0])
        for region in reversed(regions):
            forms |= dict.fromkeys(characters & language_characters(region), region)
        return Request(languages, text, characters, forms)


def _composed(text: str) -> str:
    """Join letters with their marks. Unlike plain NFC, this keeps compatibility ideographs."""
    kept: list[str] = []
    for char in text:
        if kept and unicodedata.combining(char):
            char = unicodedata.normalize("NFC", kept.pop() + char)
        kept.append(char)
    return "".join(kept)


def _is_drawn(char: str) -> bool:
    invisible = unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return not invisible and "VARIATION SELECTOR" not in unicodedata.name(char, "")


def _read_text(path: Path) -> str:
    remedy = "Give --text-file a text file saved as UTF-8."
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise GlyphsmithError(f"{path} is not UTF-8 (see byte {error.start}). {remedy}") from error
    except OSError as error:
        raise GlyphsmithError(f"Cannot read {path}: {error.strerror}. {remedy}") from error
    if "\0" in text:
        raise GlyphsmithError(f"{path} is not UTF-8: it has zero bytes, as UTF-16 does. {remedy}")
    return text
