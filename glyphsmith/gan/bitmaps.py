"""A dataset's 64x64 bitmaps as tensors, with ink -1 and paper 1."""

import numpy as np
import torch
from torch import Tensor

from glyphsmith.dataset.store import COARSE_BYTES, Dataset
from glyphsmith.frame import COARSE_PX
from glyphsmith.gan.device import memory_bytes

_MEMORY_SHARE = 0.25
_LOADED_ROWS = 2**16


class Bitmaps:
    """They stay on a GPU, a bit to a pixel, if they fit. Else each batch is read from the disk."""

    def __init__(self, dataset: Dataset, device: torch.device) -> None:
        self._dataset, self._device = dataset, device
        self._bits = 1 << torch.arange(7, -1, -1, dtype=torch.uint8, device=device)
        self._held: Tensor | None = None
        fits = len(dataset) * COARSE_BYTES < _MEMORY_SHARE * memory_bytes(device)
        if fits and device.type != "cpu":
            self.hold()

    def hold(self) -> None:
        chunks = torch.arange(len(self._dataset)).split(_LOADED_ROWS)
        self._held = torch.cat([self._read(rows.numpy()) for rows in chunks])

    def __getitem__(self, rows: np.ndarray) -> Tensor:
        """(*rows.shape, 64, 64)"""
        flat = rows.flatten()
        packed = self._read(flat) if self._held is None else self._held[torch.from_numpy(flat)]
        ink = (packed[..., None] & self._bits) > 0
        return 1 - 2 * ink.reshape(*rows.shape, COARSE_PX, COARSE_PX).float()

    def _read(self, rows: np.ndarray) -> Tensor:
        packed = np.stack([self._dataset.packed_bitmap(row) for row in rows.tolist()])
        return torch.from_numpy(packed).to(self._device)
