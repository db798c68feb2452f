"""The middle of make-font: from a fitted style to the outlines of new characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.field import REACH_UNITS, field_of, resized, shape_of
from glyphsmith.fit.align import aligned_pair, astray_share
from glyphsmith.fit.choose import Content, FittedFace, FittedStyle
from glyphsmith.fit.edges import Edges, Stiffness
from glyphsmith.fit.follow import Manner
from glyphsmith.gan.inference import Device, Enlarger, moved_style, on_all_cores
from glyphsmith.gan.pixel_style import PixelStyle
from glyphsmith.gan.stylist import Style, Stylist
from glyphsmith.progress import Progress
from glyphsmith.shape import Shape
from glyphsmith.workers import Run
from glyphsmith.workflows.geometry import Form, Geometry, Made
from glyphsmith.workflows.plan import Plan

_CPU_BATCH, _GPU_BATCH = 16, 96
_MILD_ACCENT_SHARE = 0.5
_TUNING_STEPS, _RULED_TUNING_STEPS = 160, 50
"""Where straight strokes must stay as they are, there is little to learn."""
_LEAST_REFERENCES, _KEPT_REFERENCES = 4, 0.88
_ENLARGED_REACH_UNITS = 20.0
_INK_RATIOS = (0.25, 4.0)
"""With less or more of its content's ink, what a pixel generator drew is no glyph."""


class Restyling(NamedTuple):
    style: Style | PixelStyle
    manner: Manner


@dataclass(frozen=True)
class Maker:
    """Makes characters from one content face. The networks run here, and the rest through `run`."""

    geometry: Geometry
    restyling: Restyling | None
    """None leaves the glyphs just fitted."""
    enlarger: Enlarger
    run: Run
    batch: int

    @staticmethod
    def on(device: Device, geometry: Geometry, restyling: Restyling | None, run: Run) -> "Maker":
        if restyling:
            restyling = restyling._replace(style=moved_style(restyling.style, device))
        batch = _CPU_BATCH if device.type == "cpu" else _GPU_BATCH
        return Maker(geometry, restyling, Enlarger(device), run, batch)

    def make(self, forms: Sequence[Form]) -> dict[str, Made]:
        made: dict[str, Made] = self.run(*self._last_step(forms))
        return made

    def _last_step(self, forms: Sequence[Form]) -> tuple[Any, ...]:
        geometry = self.geometry
        if self.restyling is None:
            return geometry.fitted, forms
        style, manner = self.restyling
        contents = self.run(geometry.contents, forms)
        guides = np.stack([field_of(content.shape) for content in contents])
        coarse = np.stack([resized(guide) for guide in guides])
        if isinstance(style, PixelStyle):
            drawn = zip(contents, guides, map(self.enlarger.plain, style.ink(coarse)), strict=True)
            shapes = [_as_drawn(*each, style.strength) for each in drawn]
            return geometry.finished, forms, contents, shapes
        places = [Edges(content.shape).middles for content in contents]
        moves = self.enlarger.guided(style.changes(coarse), guides, places)
        return geometry.restyled, forms, contents, moves, manner


def made_glyphs(
    plan: Plan, makers: Mapping[FittedFace, Maker], progress: Progress
) -> dict[str, Made]:
    jobs = [
        partial(makers[face].make, forms[start : start + makers[face].batch])
        for face, forms in plan.items()
        for start in range(0, len(forms), makers[face].batch)
    ]
    made: dict[str, Made] = {}
    # With a thread to spare, no core waits while a batch changes hands.
    with on_all_cores(spare=1) as parallel_map:
        for done, batch in enumerate(parallel_map(lambda job: job(), jobs), 1):
            made |= batch
            progress("Making glyphs", done, len(jobs))
    return made


def _as_drawn(
    content: Content, guide: np.ndarray, enlarged: np.ndarray, strength: float
) -> Shape | None:
    """A pixel generator lays strokes out anew, so there are no edges to follow or to guard."""
    if content.frozen or not content.shape:
        return content.shape
    guide = guide.clip(-_ENLARGED_REACH_UNITS, _ENLARGED_REACH_UNITS)
    shape = shape_of(guide + strength * (enlarged * REACH_UNITS - guide))
    ratio = shape.areas.sum() / content.shape.areas.sum() if shape else 0
    return shape if _INK_RATIOS[0] < ratio < _INK_RATIOS[1] else None


def learned_restyling(
    fitted: FittedStyle, face: FittedFace, stylist: Stylist, seed: int, strength: float
) -> Restyling | None:
    """How the generator restyles this face. From ideographs alone, letters follow the CJK face."""
    shown = face if fitted.references(face.face) else fitted.cjk
    if not (references := fitted.references(shown.face)):
        return None
    pairs = shown.face.remembered(
        fitted.samples,
        lambda: [
            aligned_pair(shown.face.shape(char), shape, shown.fit_for(char), is_wide(char))
            for char, shape in references.items()
        ],
    )
    # A letter that the face builds otherwise, such as an a of one storey, says nothing of strokes.
    kept = max(min(len(pairs), _LEAST_REFERENCES), int(_KEPT_REFERENCES * len(pairs)))
    stiffness = fitted.stiffness(face)
    steps = _RULED_TUNING_STEPS if stiffness == Stiffness.RULED else _TUNING_STEPS
    if not fitted.is_main(face):
        steps = 0
    style = stylist.style(np.stack(sorted(pairs, key=astray_share)[:kept]), seed, steps)
    # Letters stand beside the samples in a word, where any more character than theirs is a seam.
    # Handwritten strokes vary enough as they are, and ruled ones should not vary.
    bold = face.face.is_cjk and face.face.genre != "hand" and stiffness != Stiffness.RULED
    accent = style.accent * (1 if bold else _MILD_ACCENT_SHARE) if isinstance(style, Style) else 1
    # What fitting missed of one script's weight says nothing of another's.
    other_script = face.face.is_cjk != any(map(is_wide, references))
    return Restyling(
        style._replace(strength=strength * style.strength), Manner(accent, stiffness, other_script)
    )
