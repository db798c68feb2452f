"""The architectures, as rows of data. docs/research.md says where each figure comes from."""

from dataclasses import replace
from typing import Any

from glyphsmith.gan.settings import CO_ADAPTATION, SELF_ADAPTATION, NetworkSettings, Preset

_COMPACT = Preset(
    "ma-font",
    NetworkSettings(32, 3),
    {"reconstruction": 100.0, "smoothness": 200.0, "adversarial": 0.1},
    styles=6,
    glyphs=6,
    steps=16_000,
    critics=["content", "style"],
)
_GPU = replace(
    _COMPACT,
    styles=24,
    glyphs=12,
    learning_rate=1.5e-3,
    flat_steps=None,
    decay_share=0.5,
    average_steps=300,
    window=4000,
    fresh_episodes=3,
    workers=16,
)
_TINY = replace(
    _COMPACT,
    network=NetworkSettings(8, 1),
    styles=2,
    glyphs=2,
    steps=200,
    critic_width=4,
    warmup_steps=5,
    workers=0,
)
_UPSCALER = Preset(
    "upscaler",
    NetworkSettings(40, 4, "upscaler"),
    {"reconstruction": 100.0, "guided_reconstruction": 100.0},
    styles=16,
    glyphs=1,
    steps=15_000,
    flat_steps=1500,
    workers=1,
)

_FTRANSGAN = Preset(
    "ftransgan",
    NetworkSettings(64, 6, "pixels", without=[SELF_ADAPTATION, CO_ADAPTATION], averages_first=True),
    {"reconstruction": 100.0, "adversarial": 1.0},
    styles=256,
    glyphs=1,
    steps=0,
    critics=["source", "style"],
    critic_width=64,
    critic_strides=[2, 2, 1],
    critic_batch_norm=True,
    learning_rate=2e-4,
    critic_learning_rate=2e-4,
    momentum=0.5,
    second_momentum=0.999,
    largest_gradient=None,
    warmup_steps=1,
    flat_steps=None,
    decay_share=0.5,
    epochs=20,
    average_steps=1,
    workers=0,
)
_MA_FONT = replace(
    _FTRANSGAN,
    architecture="ma-font",
    network=NetworkSettings(64, 6, "pixels", dropout=0.5),
    critic_strides=[2, 2, 2, 1],
    augmented=True,
)
_GAS_NEXT = replace(
    _FTRANSGAN,
    architecture="gas-next",
    loss_weights=_FTRANSGAN.loss_weights | {"local": 0.1},
    critics=[*_FTRANSGAN.critics, "patches"],
)
_AGIS_NET = replace(
    _FTRANSGAN,
    architecture="agis-net",
    network=NetworkSettings(64, 0, "shape-and-texture"),
    loss_weights={
        "reconstruction": 100.0,
        "shape_reconstruction": 50.0,
        "contextual": 25.0,
        "shape_contextual": 15.0,
        "adversarial": 1.0,
        "local": 1.0,
    },
    critics=["shape", "texture", "reference_patches"],
    least_squares=True,
)
FEW_SHOT_LOCAL_WEIGHT = 0.1


def _narrowed(paper: Preset, width: int, blocks: int, **changes: Any) -> Preset:
    network = replace(paper.network, width=width, blocks=min(blocks, paper.network.blocks))
    return replace(paper, network=network, critic_width=width, **changes)


def _sizes(paper: Preset) -> dict[str, Preset]:
    quick: dict[str, Any] = {"learning_rate": 1e-3, "epochs": None, "decay_share": 0.0}
    return {
        "compact": _narrowed(paper, 16, 3, styles=16, steps=16_000, flat_steps=3000, **quick),
        "paper": paper,
        "tiny": _narrowed(paper, 4, 1, styles=2, steps=200, **quick),
    }


_ROWS = {
    "ma-font": {
        "compact": _COMPACT,
        "gpu": _GPU,
        "paper": _MA_FONT,
        "narrow": _sizes(_MA_FONT)["compact"],
        "tiny": _TINY,
        # No architecture of the papers, but here `--preset upscaler` needs no `--arch`.
        "upscaler": _UPSCALER,
    },
    "gas-next": _sizes(_GAS_NEXT),
    "ftransgan": _sizes(_FTRANSGAN),
    "agis-net": _sizes(_AGIS_NET),
}

PRESETS = {
    architecture: {name: replace(preset, name=name) for name, preset in row.items()}
    for architecture, row in _ROWS.items()
}
"""By architecture, and then by name."""
