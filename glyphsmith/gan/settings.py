"""What a network and a training run are made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

SELF_ADAPTATION, CO_ADAPTATION, ATTENTION = "self-adaptation", "co-adaptation", "attention"
MODULES = (SELF_ADAPTATION, CO_ADAPTATION, ATTENTION)
"""C, N and S of MA-Font's Table 3."""


@dataclass(frozen=True)
class NetworkSettings:
    width: int
    """Channels of the first layer."""
    blocks: int
    """Residual blocks in the trunk."""
    kind: str = "fields"
    """A key of `modelfile.NETWORKS`."""
    encoder_blocks: int = 0
    """Residual blocks that end each encoder of a field generator."""
    without: list[str] = field(default_factory=list)
    """Those of `MODULES` that are left out."""
    averages_first: bool = False
    """Whether layer attention scores the mean of the references, as FTransGAN's does."""
    dropout: float = 0.0

    @staticmethod
    def stored(values: Mapping[str, Any], architecture: str) -> "NetworkSettings":
        """Format 1 had no `kind`."""
        kind = "upscaler" if architecture == "upscaler" else "fields"
        return NetworkSettings(**{"kind": kind, **values})


@dataclass(frozen=True)
class Preset:
    """The defaults are how runs of format 1 behave, so they must not change."""

    architecture: str
    network: NetworkSettings
    loss_weights: dict[str, float]
    styles: int
    """Styles in a batch, over all processes."""
    glyphs: int
    """Glyphs of each style in a batch."""
    steps: int
    """Where a run stops when it is given no limit."""
    critics: list[str] = field(default_factory=list)
    critic_width: int = 16
    name: str = "compact"

    critic_strides: list[int] = field(default_factory=lambda: [2, 2, 2])
    critic_batch_norm: bool = False
    least_squares: bool = False
    """The adversarial loss is a hinge otherwise."""
    judged_glyphs: int = 2
    """How many glyphs of each style the critics see."""
    contextual_weights: str | None = None
    """The path or hub name of the network that the contextual loss looks through."""

    learning_rate: float = 1.2e-3
    critic_learning_rate: float = 4e-4
    momentum: float = 0.9
    second_momentum: float = 0.99
    largest_gradient: float | None = 5.0
    warmup_steps: int = 200
    flat_steps: int | None = 3000
    """After these the rate falls with the root of the step."""
    decay_share: float = 0.0
    """Over this last share of `steps` the rate falls to zero. Without it a run has no end."""
    epochs: int | None = None
    """If given, a new run works out `steps` from these."""
    average_steps: int = 1000
    """The horizon of the weight average."""
    micro_batch: int | None = None
    """The most styles in one pass. A larger batch is accumulated."""

    window: int = 200
    """A batch of fields is drawn from this many of the latest episodes."""
    fresh_episodes: int = 1
    """How many each step adds."""
    workers: int = 6
    """The most processes that are worth starting to draw training pairs."""
    content_font: str | None = None
    """The one font that pixel generators take their content from."""
    augmented: bool = False
    few_shot: str | None = None
    """The font whose letters AGIS-Net is fine-tuned on."""

    @staticmethod
    def stored(values: Mapping[str, Any]) -> "Preset":
        """Format 1 had no `name`, and three presets."""
        network = NetworkSettings.stored(values["network"], values["architecture"])
        names = {8: "tiny", 40: "upscaler"}
        name = names.get(network.width, "compact")
        return Preset(**{"name": name, **values, "network": network})

    def rate_share(self, step: int) -> float:
        """Of the peak learning rate, at a step counted from 1."""
        share = min(step / self.warmup_steps, 1, ((self.flat_steps or step) / step) ** 0.5)
        if not self.decay_share:
            return share
        return share * min(1, (self.steps + 1 - step) / (self.decay_share * self.steps))
