"""What a network and a training run are made of. A preset is a row of data."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class NetworkSettings:
    width: int
    """Channels. A generator has this many at 32 px, and twice as many at 16 px."""
    blocks: int
    """Residual blocks in the trunk."""


@dataclass(frozen=True)
class Preset:
    architecture: str
    network: NetworkSettings
    loss_weights: dict[str, float]
    styles: int
    """Styles in a batch."""
    glyphs: int
    """Glyphs of each style in a batch."""
    steps: int
    """Where a run stops when it is given no limit."""
    critics: list[str] = field(default_factory=list)
    critic_width: int = 16
    judged_glyphs: int = 2
    """How many glyphs of each style the critics see."""
    learning_rate: float = 1.2e-3
    critic_learning_rate: float = 4e-4
    warmup_steps: int = 200
    flat_steps: int = 3000
    """After these the rate falls with the root of the step, so a run has no fixed end."""
    average_steps: int = 1000
    """The horizon of the weight average."""


_MA_FONT_LOSSES = {"reconstruction": 100.0, "smoothness": 200.0, "adversarial": 0.1}
_CRITICS = ["content", "style"]

PRESETS = {
    "compact": Preset("ma-font", NetworkSettings(32, 3), _MA_FONT_LOSSES, 6, 6, 16_000, _CRITICS),
    "tiny": Preset(
        "ma-font", NetworkSettings(8, 1), _MA_FONT_LOSSES, 2, 2, 200, _CRITICS, 4, warmup_steps=5
    ),
    "upscaler": Preset(
        "upscaler",
        NetworkSettings(40, 4),
        {"reconstruction": 100.0, "guided_reconstruction": 100.0},
        styles=16,
        glyphs=1,
        steps=15_000,
        flat_steps=1500,
    ),
}
