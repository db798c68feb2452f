"""Where, and in what precision, the networks run."""

import torch

from glyphsmith.errors import GlyphsmithError

CPU = torch.device("cpu")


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


def fast_precision(device: torch.device) -> torch.autocast:
    # The critics change in mid-step, so cast weights must not be cached.
    return torch.autocast(device.type, torch.bfloat16, _has_fast_bfloat16(device), False)


def _has_fast_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
