"""What make-font found and chose, for its caller and for the proof."""

import math
from collections.abc import Mapping

from glyphsmith.effects.search import Effects
from glyphsmith.fit.choose import FittedFace, FittedStyle
from glyphsmith.workflows.generate import Maker
from glyphsmith.workflows.geometry import Made
from glyphsmith.workflows.given import Given
from glyphsmith.workflows.plan import Plan
from glyphsmith.workflows.result import Findings, note, with_codes


def findings(
    given: Given, plan: Plan, effects: Effects, made: Mapping[str, Made], missing: str
) -> Findings:
    guarded = "".join(sorted({key[0] for key, found in made.items() if found.guarded}))
    styling = (path.name for path in given.unnamed if path not in given.unused)
    notes = (
        *given.notes,
        *note("Used as style but not put in the font, as their names say no character", styling),
        *note("Left out, because their names say no character", (p.name for p in given.unused)),
        *note("Left out, because no content face has them", with_codes(missing)),
        *note("Fitted only, because the generator harmed them", guarded),
    )
    return Findings(
        drawn="".join(given.origins),
        ignored=given.unnamed,
        missing=missing,
        guarded=guarded,
        content_faces=tuple(found.face.name for found in plan),
        effects=tuple(effect.name for effect in effects.chain),
        notes=notes,
    )


def settings(
    fitted: FittedStyle,
    plan: Plan,
    effects: Effects,
    makers: Mapping[FittedFace, Maker],
    options: Mapping[str, object],
) -> dict[str, str]:
    def part_of(found: FittedFace) -> str:
        text = f"{len(plan[found]):,} glyphs from {' and '.join(found.face.families)}"
        if not (restyling := makers[found].restyling):
            return f"{text}, fitted only"
        tuning = "fine-tuned " * restyling.style.tuned
        return f"{text}, with {restyling.style.strength:.0%} of the {tuning}generator's change"

    upright, level = fitted.profile.stroke_units
    return {
        **{
            f"{'CJK' if found.face.is_cjk else 'Alphabet'} face {found.face.name}": part_of(found)
            for found in sorted(plan, key=lambda found: -len(plan[found]))
        },
        "Strokes of the samples": f"{upright:.0f} units upright and {level:.0f} level",
        "Slant of the samples": f"{math.degrees(math.atan(fitted.profile.slope)):.1f}°",
        "Effects": ", ".join(effect.name for effect in effects.chain) or "none",
        "Options": " ".join(f"--{k} {value}" for k, value in options.items() if value is not None),
    }
