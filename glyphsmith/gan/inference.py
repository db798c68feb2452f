"""Running networks on all cores, and the upscaler as a function of arrays in font units."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from joblib import cpu_count
from torch import nn

from glyphsmith import assets
from glyphsmith.field import REACH_UNITS
from glyphsmith.frame import SIDE_UNITS, TOP_UNITS
from glyphsmith.gan.device import CPU, choose_device, fast_precision
from glyphsmith.gan.generator import StyleCode
from glyphsmith.gan.modelfile import load_model
from glyphsmith.gan.upscaler import FACTOR, Upscaler

ParallelMap = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
Device = torch.device
_SIZE_STEP_PX = 8
_LEAST_GPU_GLYPHS = 2000
"""Fewer are made before CUDA would have started."""


@contextmanager
def on_all_cores(spare: int = 0) -> Iterator[ParallelMap]:
    """A `map` over threads. Each runs torch alone, so results do not depend on the core count.

    Torch, OpenCV, FreeType and the compiled loops release the GIL. The code between them does not.
    """
    earlier = torch.get_num_threads()
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(cpu_count() + spare, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(earlier)


def inference_device(name: str, glyphs: int) -> Device:
    """`auto` is CUDA for a large font, and otherwise the CPU."""
    if name == "auto":
        name = "cuda" if glyphs >= _LEAST_GPU_GLYPHS and torch.cuda.is_available() else "cpu"
    return CPU if name == "cpu" else choose_device(name)


def device_of(network: nn.Module) -> Device:
    return next(network.parameters()).device


def moved_style(style: Any, device: Device) -> Any:
    """With its network and code on the device. Learning stays on the CPU, where it repeats."""
    if device == CPU:
        return style
    parts = [part.to(device) for part in style.code]
    code = StyleCode(*parts) if isinstance(style.code, StyleCode) else parts
    return style._replace(network=copy.deepcopy(style.network).to(device), code=code)


def tensor_of(fields: np.ndarray, device: Device = CPU) -> torch.Tensor:
    return torch.from_numpy(fields).to(device, torch.float32) / REACH_UNITS


class Enlarger:
    """The packaged upscaler."""

    def __init__(self, device: Device = CPU) -> None:
        self._network, self._device = load_model(assets.UPSCALER, Upscaler).to(device), device

    @torch.inference_mode()
    def plain(self, ink: np.ndarray) -> np.ndarray:
        """A field, positive in the ink, with four times the rows and columns of `ink`."""
        # Torch prepares its kernels anew for each size, which takes longer than running them.
        padded = np.pad(ink, [(0, -side % _SIZE_STEP_PX) for side in ink.shape])
        with fast_precision(self._device):
            field = self._network(torch.from_numpy(padded).to(self._device, torch.float32)[None])
        return field[0, : FACTOR * ink.shape[0], : FACTOR * ink.shape[1]].cpu().numpy()

    @torch.inference_mode()
    def guided(
        self, changes: np.ndarray, guides: np.ndarray, places: Sequence[np.ndarray]
    ) -> list[np.ndarray]:
        """(n, 256, 256) guides after (n, 64, 64) changes, each read at its places in font units."""
        padded = np.zeros((len(places), max(1, *map(len, places)), 2), np.float32)
        for row, points in zip(padded, places, strict=True):
            row[: len(points)] = (points - (0, TOP_UNITS)) * (2 / SIDE_UNITS, -2 / SIDE_UNITS) - 1
        device = self._device
        change, guide = tensor_of(changes, device), tensor_of(guides, device)
        with fast_precision(device):
            found = self._network.guided_at(change, guide, torch.from_numpy(padded).to(device))
        rows = found.cpu().numpy() * REACH_UNITS
        return [row[: len(points)] for row, points in zip(rows, places, strict=True)]
