"""Where, and in what precision, the networks run."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from glyphsmith.errors import GlyphsmithError

CPU = torch.device("cpu")
_SPARE_BYTES = 4 * 2**30
"""What is taken to be free in memory that other programs share."""


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA, then MPS, then the CPU."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [kind for kind, there in present.items() if there]
    if name == "auto":
        return torch.device(usable[0])
    if name not in usable + [f"cuda:{number}" for number in range(torch.cuda.device_count())]:
        raise GlyphsmithError(
            f"There is no device {name!r} here. Give --device one of: auto, {', '.join(usable)}."
        )
    return torch.device(name)


def memory_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        return torch.cuda.get_device_properties(device).total_memory
    return _SPARE_BYTES


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Torch's random numbers follow from `seed` here, and go on as they were afterwards."""
    kind = "cuda" if device.type == "cpu" else device.type
    with torch.random.fork_rng([] if device.type == "cpu" else [device], device_type=kind):
        torch.default_generator.manual_seed(seed)
        if device.type == "cuda":
            with torch.cuda.device(device):
                torch.cuda.manual_seed(seed)
        elif device.type == "mps":
            torch.mps.manual_seed(seed)
        yield


@contextmanager
def training_on(device: torch.device) -> Iterator[None]:
    """Batches keep their size, so cuDNN may search for its fastest kernels."""
    earlier, torch.backends.cudnn.benchmark = torch.backends.cudnn.benchmark, True
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise GlyphsmithError(
            f"{device} ran out of memory. Give a smaller --micro-batch, or the preset compact."
        ) from error
    finally:
        torch.backends.cudnn.benchmark = earlier


def fast_precision(device: torch.device) -> torch.autocast:
    # The critics change in mid-step, so cast weights must not be cached.
    return torch.autocast(device.type, torch.bfloat16, _has_fast_bfloat16(device), False)


def _has_fast_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
