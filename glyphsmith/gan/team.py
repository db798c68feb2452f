"""The processes that share one run. `torchrun` starts them; without it there is one."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from glyphsmith.errors import GlyphsmithError

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1
    neighbours: int = 1
    """The processes on this machine."""
    joined: bool = False

    @property
    def leads(self) -> bool:
        """Only the first process writes files."""
        return self.rank == 0

    def share(self, count: int) -> slice:
        """This process's part of a batch."""
        if count % self.size:
            raise GlyphsmithError(
                f"{self.size} processes cannot share a batch of {count} evenly. "
                "Start a number that divides it, or begin a run with another --batch."
            )
        return slice(self.rank * count // self.size, (self.rank + 1) * count // self.size)

    def mean(self, values: Tensor) -> Tensor:
        if self.joined:
            distributed.all_reduce(values)
        return values / self.size

    def leaders(self, value: _Result) -> _Result:
        """What the first process passed. It also waits for that process."""
        values = [value]
        if self.joined:
            distributed.broadcast_object_list(values)
        return values[0]


@contextmanager
def joined_team(device: torch.device) -> Iterator[Team]:
    if "WORLD_SIZE" not in os.environ or "MASTER_ADDR" not in os.environ:
        yield Team(device)
        return
    neighbours = int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    if device.type == "mps" or (device.type == "cuda" and neighbours > torch.cuda.device_count()):
        raise GlyphsmithError(
            "Under torchrun each process needs a CUDA GPU of its own. "
            "Lower --nproc-per-node, or give --device cpu."
        )
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
        torch.cuda.set_device(device)
    if ours := not distributed.is_initialized():
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Team(device, distributed.get_rank(), distributed.get_world_size(), neighbours, True)
    finally:
        if ours:
            distributed.destroy_process_group()


class _Applying(nn.Module):
    """Lets any use of a module count as the one `forward` that DistributedDataParallel watches."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, use: Callable[[Any], Any]) -> Any:
        return use(self.module)


class Replicated:
    """A module whose gradients are averaged over the team."""

    def __init__(self, module: nn.Module, team: Team) -> None:
        self._module: nn.Module = _Applying(module)
        if team.joined and list(module.parameters()):
            # Training reads no buffer that differs between processes.
            self._module = DistributedDataParallel(self._module, broadcast_buffers=False)

    def apply(self, use: Callable[[Any], _Result]) -> _Result:
        return self._module(use)

    def accumulating(self, more_to_come: bool) -> AbstractContextManager[None]:
        """Gradients cross between processes only in a step's last pass."""
        if more_to_come and isinstance(self._module, DistributedDataParallel):
            return self._module.no_sync()
        return nullcontext()
