"""A user's own font as a content face."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from glyphsmith.charsets import is_wide, training_scripts
from glyphsmith.errors import GlyphsmithError
from glyphsmith.fit.library import ContentFace
from glyphsmith.fit.measure import middle
from glyphsmith.frame import IDEOGRAPH_MIDDLE_UNITS, Placement
from glyphsmith.raster.face import Face
from glyphsmith.raster.sources import described_faces
from glyphsmith.shape import Shape


@dataclass(eq=False, kw_only=True)
class _OwnFace(ContentFace):
    """Unlike a packaged face, it may have blank glyphs, overlaps and another baseline."""

    source: Face
    path: Path

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self.path, self.is_cjk)

    def remembered(self, key: object, compute: Callable[[], Any]) -> Any:
        return compute()  # its name does not say what it holds

    def holder(self, char: str, language: str) -> tuple[Face, int] | None:
        return (self.source, self.source.glyph_id(char)) if self.source.has_ink(char) else None

    def _unscaled(self, char: str, language: str) -> Shape:
        shape = super()._unscaled(char, language).united()
        return shape.placed(Placement(1, 0, self._lift_units)) if is_wide(char) else shape

    @cached_property
    def _lift_units(self) -> float:
        centres = (self.source.shape(self.source.glyph_id(c)).box.centre_y for c in self.gauges)
        return IDEOGRAPH_MIDDLE_UNITS - middle(centres, IDEOGRAPH_MIDDLE_UNITS)


@cache
def _reopened(path: Path, is_cjk: bool) -> ContentFace:
    return next(face for face in own_faces(path) if face.is_cjk == is_cjk)


def own_faces(path: Path) -> list[ContentFace]:
    """The first face of the file as an alphabet and as a CJK face, where it can be either."""
    remedy = "Give --content-font a TTF, OTF, TTC, WOFF or WOFF2 file."
    try:
        source, about = next(described_faces(path))
        notice = " ".join(f"{about['family']}: {about['copyright']} {about['licence']}".split())
        alphabet, cjk = (
            _OwnFace(
                path.name,
                {region: ""},
                [about["family"]],
                [notice],
                source=source,
                path=path.absolute(),
            )
            for region in ("", "own")
        )
        letters = "".join(training_scripts()[name] for name in ("latin", "cyrillic", "greek"))
        faces: list[ContentFace] = [alphabet] * any(c in alphabet for c in letters if c.isalpha())
        faces += [cjk] * bool(cjk.gauges)
    except Exception as error:  # fontTools raises every kind of error on broken tables
        cause = getattr(error, "strerror", None) or error
        raise GlyphsmithError(f"Cannot read {path} ({cause}). {remedy}") from error
    if not faces:
        raise GlyphsmithError(f"{path} has no letters or ideographs. {remedy}")
    return faces
