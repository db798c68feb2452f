"""The state of a training run, and one step of it."""

import copy
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from glyphsmith.dataset.store import Dataset
from glyphsmith.gan import objective
from glyphsmith.gan.critics import Critic
from glyphsmith.gan.device import fast_precision
from glyphsmith.gan.modelfile import NETWORKS, channels_last
from glyphsmith.gan.settings import Preset
from glyphsmith.gan.tasks import TASKS, Rows

_LARGEST_GRADIENT = 5.0


class Trainer:
    """A step draws no random numbers of its own, so `state` decides all that follows."""

    def __init__(self, preset: Preset, dataset: Dataset, seed: int, device: torch.device) -> None:
        self.preset, self.dataset, self.seed, self.device = preset, dataset, seed, device
        self.step = 0
        self._task = TASKS[preset.architecture](preset, dataset, seed, device)
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(seed)
            self.network = NETWORKS[preset.architecture](preset.network)
            self.critics = nn.ModuleDict(
                {n: Critic(n, preset.critic_width) for n in preset.critics}
            )
        self.average = copy.deepcopy(self.network).requires_grad_(False)
        modules = {"network": self.network, "critics": self.critics, "average": self.average}
        self._modules = channels_last(nn.ModuleDict(modules)).to(device)
        self._optimisers = {
            name: torch.optim.Adam(parameters, betas=(momentum, 0.99), foreach=True)
            for name, momentum in (("network", 0.9), ("critics", 0.5))
            if (parameters := list(modules[name].parameters()))
        }
        self._critic_losses: dict[str, Tensor] = {}

    def train(self) -> dict[str, float]:
        """Update the critics, the network and its average once. Returns the losses."""
        preset = self.preset
        with fast_precision(self.device):
            losses = self._task.losses(self.network, self.step, self._judge)
        weighted = [weight * losses[name] for name, weight in preset.loss_weights.items()]
        self._descend("network", weighted, preset.learning_rate)
        self.step += 1
        share = max(1 / preset.average_steps, 8 / (self.step + 7))
        with torch.no_grad():
            for mean, now in zip(self.average.parameters(), self.network.parameters(), strict=True):
                mean.lerp_(now, share)
        return {name: loss.item() for name, loss in (losses | self._critic_losses).items()}

    @torch.no_grad()
    def sheet(self) -> Rows:
        return self._task.sheet(self.average)

    def _judge(self, real: Tensor, made: Tensor, content: Tensor, references: Tensor) -> Tensor:
        both, twice = torch.cat([real, made.detach()], 1), content.repeat(1, 2, 1, 1)
        self._critic_losses = {
            f"{name}_critic": objective.critic_loss(*critic(both, twice, references).chunk(2, 1))
            for name, critic in self.critics.items()
        }
        self._descend(
            "critics", list(self._critic_losses.values()), self.preset.critic_learning_rate
        )
        scores = [critic(made, content, references) for critic in self.critics.values()]
        return torch.stack([objective.adversarial_loss(score) for score in scores]).sum()

    def _descend(self, name: str, losses: list[Tensor], peak_rate: float) -> None:
        preset, optimiser, step = self.preset, self._optimisers[name], self.step + 1
        (group,) = optimiser.param_groups
        group["lr"] = peak_rate * min(
            step / preset.warmup_steps, 1, (preset.flat_steps / step) ** 0.5
        )
        optimiser.zero_grad()
        with torch.autocast(self.device.type, enabled=False):
            torch.stack(losses).sum().backward(inputs=group["params"])
            nn.utils.clip_grad_norm_(group["params"], _LARGEST_GRADIENT)
            optimiser.step()

    def state(self) -> dict[str, Tensor]:
        tensors = {"step": torch.tensor(self.step), **self._modules.state_dict()}
        for name, optimiser in self._optimisers.items():
            for number, moments in optimiser.state_dict()["state"].items():
                tensors |= {f"adam.{name}.{number}.{key}": value for key, value in moments.items()}
        return tensors

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        self.step = int(tensors["step"])
        self._modules.load_state_dict({name: tensors[name] for name in self._modules.state_dict()})
        for name, optimiser in self._optimisers.items():
            for number, parameter in enumerate(optimiser.param_groups[0]["params"]):
                prefix = f"adam.{name}.{number}."
                moments = {"step": tensors[prefix + "step"]}
                for key in ("exp_avg", "exp_avg_sq"):  # in the parameter's own memory layout
                    moments[key] = torch.empty_like(parameter).copy_(tensors[prefix + key])
                optimiser.state[parameter] = moments
