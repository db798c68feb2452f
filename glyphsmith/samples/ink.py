"""Telling ink from paper in glyph images."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps
from skimage.filters import threshold_otsu

from glyphsmith.errors import GlyphsmithError

_LARGEST_PX = 1536
_LEAST_CONTRAST = 0.1
_POLLED_IMAGES = 100


def _darkness(path: Path) -> np.ndarray:
    """From 0 for white or clear to 1 for black. On a clear ground, any ink counts as black."""
    try:
        with Image.open(path) as opened:
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them
                image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
            image = image.convert("RGBA").convert("LA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise GlyphsmithError(
            f"{path} is not a readable image ({error}). Save it again as a PNG, or remove it."
        ) from error
    image.thumbnail((_LARGEST_PX, _LARGEST_PX), Image.Resampling.BOX)
    grey, alpha = np.moveaxis(np.asarray(image, np.float32) / 255, 2, 0)
    solid = grey[alpha > 0.9 * alpha.max()]
    if alpha.min() < 0.5 and (not solid.size or np.ptp(solid) < 0.5):
        return alpha
    return (1 - grey) * alpha


def _stretched(darkness: np.ndarray) -> np.ndarray:
    """The lighter tone as 0 and the darker as 1."""
    if np.ptp(darkness) < _LEAST_CONTRAST:
        return np.full_like(darkness, darkness.mean() > 0.5)
    dark = darkness > threshold_otsu(darkness)
    # Thin strokes are mostly edge, so the rarer tone is read near its extreme.
    ranks = (50, 90) if dark.mean() < 0.5 else (10, 50)
    light_tone, dark_tone = (
        np.percentile(darkness[part], rank) for part, rank in zip((~dark, dark), ranks, strict=True)
    )
    return (
        ((darkness - light_tone) / max(dark_tone - light_tone, _LEAST_CONTRAST))
        .clip(0, 1)
        .astype(np.float32)
    )


def _border_darkness(tones: np.ndarray) -> float:
    return float((np.concatenate([tones[0], tones[-1], tones[:, 0], tones[:, -1]]) > 0.5).mean())


def _light_ink_vote(tones: np.ndarray) -> float:
    """Positive if the ink seems to be the lighter tone."""
    border = _border_darkness(tones)
    if abs(border - 0.5) > 0.45:
        return float(np.sign(border - 0.5))
    # A tightly cropped glyph hangs together, and cuts the paper into pieces.
    dark, light = (
        cv2.connectedComponents(part.astype(np.uint8))[0] for part in (tones > 0.5, tones <= 0.5)
    )
    return float(np.sign(dark - light))


class InkReader:
    """Reads the images of one folder, which between them settle what one alone leaves open."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        polled = [_stretched(_darkness(path)) for path in list(paths.values())[:_POLLED_IMAGES]]
        self._light_ink = sum(map(_light_ink_vote, polled)) > 0
        self._cropped = (
            np.mean([abs(_border_darkness(tones) - 0.5) < 0.45 for tones in polled]) > 0.5
        )

    def __call__(self, path: Path) -> np.ndarray:
        """How much of each pixel is ink, from 0 to 1."""
        tones = _stretched(_darkness(path))
        border = _border_darkness(tones)
        unclear = self._cropped or abs(border - 0.5) < 0.45
        return 1 - tones if (self._light_ink if unclear else border > 0.5) else tones
