"""The state of a training run, and one step of it."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from glyphsmith.dataset.store import Dataset
from glyphsmith.gan import objective
from glyphsmith.gan.critics import CRITICS, Critic, Shown
from glyphsmith.gan.device import fast_precision, seeded
from glyphsmith.gan.modelfile import NETWORKS, channels_last
from glyphsmith.gan.pixel_task import PixelTask
from glyphsmith.gan.settings import Preset
from glyphsmith.gan.tasks import FieldTask, Rows, Task, UpscalerTask
from glyphsmith.gan.team import Replicated, Team

_TASKS: dict[str, type[Task]] = {"fields": FieldTask, "upscaler": UpscalerTask}


class Trainer:
    """A step's random numbers follow from the seed and the step, so `state` decides the rest."""

    def __init__(self, preset: Preset, dataset: Dataset, seed: int, team: Team) -> None:
        self.preset, self.dataset, self.seed, self.team = preset, dataset, seed, team
        self.step = 0
        self.task = _TASKS.get(preset.network.kind, PixelTask)(preset, dataset, seed, team)
        with seeded(seed, team.device):
            self.network = NETWORKS[preset.network.kind](preset.network)
            self.critics = nn.ModuleDict({name: Critic(name, preset) for name in preset.critics})
        self.average = copy.deepcopy(self.network).requires_grad_(False).eval()
        modules = {"network": self.network, "critics": self.critics, "average": self.average}
        self._modules = channels_last(nn.ModuleDict(modules)).to(team.device)
        self._optimisers = {
            name: torch.optim.Adam(
                parameters, betas=(momentum, preset.second_momentum), foreach=True
            )
            for name, momentum in (("network", preset.momentum), ("critics", 0.5))
            if (parameters := list(modules[name].parameters()))
        }
        self._network, self._critics = (Replicated(m, team) for m in (self.network, self.critics))

    def train(self) -> dict[str, float]:
        """Update the critics, the network and its average once. Returns the losses."""
        batch = self.task.batch(self.step)
        size = self.preset.micro_batch or len(batch[0])
        parts = list(zip(*(tensor.split(size) for tensor in batch), strict=True))
        for optimiser in self._optimisers.values():
            optimiser.zero_grad()
        seed = np.random.default_rng([self.seed, self.step, self.team.rank]).integers(2**63)
        totals = []
        with seeded(int(seed), self.team.device):
            for part in parts:
                share = len(part[0]) / len(batch[0])
                losses = self._pass(part, share, last=part is parts[-1])
                totals.append(share * torch.stack(list(losses.values())).detach())
        self._descend("network", self.preset.learning_rate)
        self.step += 1
        self._update_average()
        return dict(zip(losses, self.team.mean(torch.stack(totals).sum(0)).tolist(), strict=True))

    @torch.no_grad()
    def sheet(self) -> Rows:
        return self.task.sheet(self.average)

    def _pass(self, part: Sequence[Tensor], share: float, last: bool) -> dict[str, Tensor]:
        with (
            self._network.accumulating(not last),
            self._critics.accumulating(not last),
            fast_precision(self.team.device),
        ):
            losses, shown = self._network.apply(lambda network: self.task.attempt(network, part))
            if shown and self.critics:
                losses |= self._judge(shown, share, last)
            weights = self.preset.loss_weights.items()
            self._backward("network", [share * weight * losses[name] for name, weight in weights])
        return losses

    def _judge(self, shown: Shown, share: float, last: bool) -> dict[str, Tensor]:
        """The critics learn first, and then score what the network made."""
        squares = self.preset.least_squares
        views = {name: CRITICS[name].view(shown) for name in self.critics}
        own = self._critics.apply(
            lambda critics: {
                f"{name}_critic": objective.critic_loss(
                    critics[name]([view.real, view.made.detach(), *view.spoiled]), squares
                )
                for name, view in views.items()
            }
        )
        self._backward("critics", [share * loss for loss in own.values()])
        if last:
            self._descend("critics", self.preset.critic_learning_rate)
        terms: dict[str, Tensor] = {}
        for name, critic in self.critics.items():
            loss = objective.adversarial_loss(critic([views[name].made])[0], squares)
            terms[CRITICS[name].term] = loss + terms.get(CRITICS[name].term, 0.0)
        return terms | own

    def _backward(self, name: str, losses: list[Tensor]) -> None:
        (group,) = self._optimisers[name].param_groups
        with torch.autocast(self.team.device.type, enabled=False):
            torch.stack(losses).sum().backward(inputs=group["params"])

    def _descend(self, name: str, peak_rate: float) -> None:
        (group,) = self._optimisers[name].param_groups
        group["lr"] = peak_rate * self.preset.rate_share(self.step + 1)
        if self.preset.largest_gradient:
            nn.utils.clip_grad_norm_(group["params"], self.preset.largest_gradient)
        self._optimisers[name].step()

    @torch.no_grad()
    def _update_average(self) -> None:
        share = max(1 / self.preset.average_steps, 8 / (self.step + 7))
        means, now = (list[Tensor](m.parameters()) for m in (self.average, self.network))
        torch._foreach_lerp_(means, now, share)
        for kept, statistic in zip(self.average.buffers(), self.network.buffers(), strict=True):
            kept.copy_(statistic)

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
