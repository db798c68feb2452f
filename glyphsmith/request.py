"""Which characters a user asked for, and in which regional forms."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from glyphsmith.charsets import ASCII, KANA
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import StrPath
from glyphsmith.language import Language, parse_languages


@dataclass(frozen=True)
class Request:
    languages: tuple[Language, ...]
    text: str | None
    characters: frozenset[str]

    @staticmethod
    def of(
        langs: str | Iterable[str] | None, text: str | None, text_file: StrPath | None
    ) -> "Request":
        languages = () if langs is None else parse_languages(langs)
        if text_file is not None:
            text = f"{text or ''} {_read_text(Path(text_file))}"
        if text is None:
            characters = frozenset(ASCII).union(*(found.characters for found in languages))
        else:
            text = _composed(text)
            characters = frozenset(filter(_is_drawn, text))
            if not "".join(characters).strip():
                source = text_file or "--text"
                raise GlyphsmithError(f"{source} holds no characters. Add some, or leave it out.")
        return Request(languages, text, characters)

    @cached_property
    def regions(self) -> list[Language]:
        return [language for language in self.languages if language.is_cjk]

    def regions_of(self, char: str) -> list[str]:
        """The CJK languages that write it, or else the likeliest. The first is the default."""
        found = [region.code for region in self.regions if char in region.characters]
        return found or [self._likeliest_region]

    @cached_property
    def _likeliest_region(self) -> str:
        guess = "zh" if self.characters.isdisjoint(KANA) else "ja"
        return self.regions[0].code if self.regions else guess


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
