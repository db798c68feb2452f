"""Which fonts can be scored, and on which characters."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from glyphsmith.charsets import split_names, training_scripts
from glyphsmith.dataset.splits import family_key
from glyphsmith.errors import GlyphsmithError
from glyphsmith.fit.library import ContentFace, content_faces
from glyphsmith.raster.face import Face
from glyphsmith.raster.sources import described_faces
from glyphsmith.twins import drawing_for

_LEAST_GLYPHS = 16
_SIMPLIFIED, _JAPANESE = "这说们", "働込駅"


@dataclass(frozen=True)
class Subject:
    name: str
    face: Face
    samples: str
    characters: dict[str, str]
    """For each script that is scored."""

    @property
    def language(self) -> str:
        """The regional forms that its ideographs most likely have."""
        has = self.face.has_ink
        return "ja" if all(map(has, _JAPANESE)) and not all(map(has, _SIMPLIFIED)) else "zh"


def fallback_face() -> ContentFace:
    """Noto Sans CJK Regular, which a system shows for what a Latin font lacks."""
    return next(face for face in content_faces() if face.is_cjk)


def parse_scripts(names: str | Iterable[str] | None) -> list[str]:
    if names is None:
        return list(training_scripts())
    scripts = split_names(names)
    if not scripts or not set(scripts) <= set(training_scripts()):
        raise GlyphsmithError(
            f"--scripts is {names!r}. Choose from {', '.join(training_scripts())}."
        )
    return scripts


def subjects_in(
    path: Path, trained: Collection[str], samples: str, scripts: Sequence[str], glyphs: int
) -> Iterator[tuple[str, Subject | str]]:
    """The name of each face of the file, with the subject or the reason why it is none."""
    content = (family for face in content_faces() for family in face.families)
    known = dict.fromkeys(map(family_key, content), "is of a content face's family")
    known |= dict.fromkeys(map(family_key, trained), "is of a family that the model was trained on")
    for face, about in described_faces(path):
        name = f"{about['family']} {about['style']}"
        if reason := known.get(family_key(about["family"])):
            yield name, reason
        elif lacking := [char for char in samples if not face.has_ink(char)]:
            yield name, f"lacks the sample {lacking[0]}"
        elif characters := _scored(face, samples, scripts, glyphs):
            yield name, Subject(name, face, samples, characters)
        else:
            yield name, "has too few other characters to score"


def _scored(face: Face, samples: str, scripts: Sequence[str], glyphs: int) -> dict[str, str]:
    characters = {}
    for script in scripts:
        # Twins are copied from the samples, so they would flatter the score.
        made = (c for c in training_scripts()[script] if drawing_for(c, samples) not in samples)
        scored = (c for c in made if c.isalpha() and face.has_ink(c) and c in fallback_face())
        if len(chars := "".join(islice(scored, glyphs))) >= min(glyphs, _LEAST_GLYPHS):
            characters[script] = chars
    return characters
