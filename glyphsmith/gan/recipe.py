"""From what the user asks for to the preset of a run."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from glyphsmith.charsets import split_names
from glyphsmith.dataset.pixels import font_named
from glyphsmith.dataset.store import Dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.gan.critics import CRITICS
from glyphsmith.gan.device import memory_bytes
from glyphsmith.gan.pixel_task import epoch_rows, pixel_pairs
from glyphsmith.gan.presets import FEW_SHOT_LOCAL_WEIGHT, PRESETS
from glyphsmith.gan.settings import MODULES, Preset
from glyphsmith.gan.team import Team

_PIXEL_KINDS = ("pixels", "shape-and-texture")
_BYTES_PER_SAMPLE_AND_WIDTH = 2e6
"""A generous bound on what a pass of a pixel generator and its critics holds."""


@dataclass(frozen=True)
class Recipe:
    """The options of `train` that decide its result. None leaves the choice to the preset."""

    arch: str | None = None
    preset: str | None = None
    without: str | Iterable[str] | None = None
    l1_weight: float | None = None
    adversarial_weight: float | None = None
    batch: int | None = None
    epochs: int | None = None
    content_font: str | None = None
    contextual_weights: str | None = None
    few_shot: str | None = None

    def for_new_run(self, dataset: Dataset, team: Team) -> Preset:
        preset = self._changed(self._row("ma-font", "compact"), dataset)
        if not preset.contextual_weights:
            weights = {n: w for n, w in preset.loss_weights.items() if "contextual" not in n}
            preset = replace(preset, loss_weights=weights)
        if preset.network.kind not in _PIXEL_KINDS:
            return preset
        pairs = pixel_pairs(preset, dataset)
        samples = (preset.epochs or 0) * len(epoch_rows(preset, dataset, pairs))
        room = memory_bytes(team.device) / (_BYTES_PER_SAMPLE_AND_WIDTH * preset.network.width)
        return replace(
            preset,
            steps=math.ceil(samples / preset.styles) or preset.steps,
            content_font=dataset.fonts[pairs.content_font].name,
            micro_batch=2 ** int(math.log2(max(room, 2))),
        )

    def agrees_with(self, preset: Preset, dataset: Dataset) -> bool:
        """Whether a run with this preset is what was asked for."""
        row = self._row(_row_of(preset), preset.name)
        same_row = (row.architecture, row.name) == (preset.architecture, preset.name)
        return same_row and self._changed(preset, dataset) == preset

    def _row(self, usual_arch: str, usual_preset: str) -> Preset:
        arch, name = self.arch or usual_arch, self.preset or usual_preset
        if arch not in PRESETS:
            raise GlyphsmithError(f"Unknown architecture {arch!r}. Choose from {_listed(PRESETS)}.")
        if name not in PRESETS[arch]:
            raise GlyphsmithError(f"Unknown preset {name!r}. Choose from {_listed(PRESETS[arch])}.")
        return PRESETS[arch][name]

    def _changed(self, preset: Preset, dataset: Dataset) -> Preset:
        self._check_applies(preset)
        without = {*preset.network.without, *split_names(self.without or ())}
        if unknown := without - set(MODULES):
            raise GlyphsmithError(f"There is no module {min(unknown)!r}. Give {_listed(MODULES)}.")
        if self.few_shot and not preset.few_shot and "local" in preset.loss_weights:
            weights = preset.loss_weights | {"local": FEW_SHOT_LOCAL_WEIGHT}
            preset = replace(preset, loss_weights=weights)
        weights = _scaled(preset.loss_weights, self.l1_weight, "reconstruction", "_reconstruction")
        weights = _scaled(weights, self.adversarial_weight, "adversarial", "local")
        if not weights.keys() & {"reconstruction", "adversarial"}:
            raise GlyphsmithError("No loss is left. Raise --l1-weight or --adversarial-weight.")

        def font(name: str | None, option: str) -> str | None:
            return name and dataset.fonts[font_named(dataset, name, option)].name

        source = self.contextual_weights
        if source and Path(source).exists():
            source = str(Path(source).resolve())
        return replace(
            preset,
            network=replace(preset.network, without=[m for m in MODULES if m in without]),
            loss_weights=weights,
            critics=[name for name in preset.critics if CRITICS[name].term in weights],
            styles=self.batch or preset.styles,
            window=max(preset.window, self.batch or 0),
            epochs=self.epochs or preset.epochs,
            content_font=font(self.content_font, "--content-font") or preset.content_font,
            contextual_weights=source or preset.contextual_weights,
            few_shot=font(self.few_shot, "--few-shot") or preset.few_shot,
        )

    def _check_applies(self, preset: Preset) -> None:
        kind = preset.network.kind
        pixels = (kind in _PIXEL_KINDS, "--preset paper, or another --arch")
        agis = (kind == "shape-and-texture", "--arch agis-net")
        needs = {
            "without": (kind in ("fields", "pixels"), "--arch ma-font"),
            "adversarial_weight": (kind != "upscaler", "another --preset"),
            "contextual_weights": agis,
            "epochs": pixels,
            "content_font": pixels,
            # A critic that compares with the content would learn from pairs of two characters.
            "few_shot": agis,
        }
        for name, (applies, remedy) in needs.items():
            if getattr(self, name) not in (None, (), []) and not applies:
                raise GlyphsmithError(
                    f"--{name.replace('_', '-')} does not apply to {preset.architecture} at the "
                    f"preset {preset.name}. Leave it out, or give {remedy}."
                )


def _row_of(preset: Preset) -> str:
    return preset.architecture if preset.architecture in PRESETS else "ma-font"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def _scaled(
    weights: dict[str, float], wanted: float | None, name: str, kin: str
) -> dict[str, float]:
    """With one term at the wanted weight, and those that end in `kin` in proportion."""
    if wanted is None or wanted == weights.get(name, 0):
        return weights
    if not 0 <= wanted < math.inf:
        raise GlyphsmithError(f"A loss weight is {wanted:g}. Give a number from 0 up.")
    factor = wanted / weights.get(name, 1)
    scaled = {n: w * factor if n.endswith(kin) else w for n, w in weights.items()} | {name: wanted}
    return {n: w for n, w in scaled.items() if w}
