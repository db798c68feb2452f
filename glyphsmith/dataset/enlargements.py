"""Training batches for the upscaler. Each is a pure function of the seed and the step."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from glyphsmith.charsets import is_wide
from glyphsmith.dataset.ahead import Ahead, Draw
from glyphsmith.dataset.restore import restored_shape
from glyphsmith.dataset.store import TRAINING, Dataset
from glyphsmith.dataset.synthetic import Style, synthetic_shapes
from glyphsmith.field import REACH_UNITS, coverage, field_of, resized
from glyphsmith.fit.profile import profile_of
from glyphsmith.frame import BOTTOM_UNITS, COARSE_PX, FINE_PX, SIDE_UNITS, Placement

_CROP_PX = 32
_FACTOR = FINE_PX // COARSE_PX
_WINDOW = 400
_NEW_PER_STEP = 2


class Enlargements(NamedTuple):
    """Crops: coarse ones (n, 32, 32), and fine fields (n, 128, 128) divided by their reach."""

    ink: np.ndarray
    field: np.ndarray
    """What `ink` was drawn from."""
    guide: np.ndarray
    change: np.ndarray
    changed: np.ndarray
    """The restyled guide, of which `change` is a coarse and noisy account."""


def for_training(dataset: Dataset, seed: int) -> Draw:
    return Glyphs(dataset, seed, TRAINING).fields


class Glyphs:
    def __init__(self, dataset: Dataset, seed: int, split: str) -> None:
        self._dataset, self._seed = dataset, seed
        rows = dataset.training_rows(split)
        wide = np.array([is_wide(chr(code)) for code in dataset.index["codepoint"][rows]])
        self._pools = [pool for pool in (rows[wide], rows[wide], rows[~wide]) if len(pool)]

    def fields(self, number: int) -> tuple[np.ndarray, ...]:
        """Three fine fields: a glyph at some size, then a guide and its restyled form."""
        rng = np.random.default_rng([self._seed, 3, number])
        row = rng.choice(self._pools[rng.integers(len(self._pools))])
        char = chr(self._dataset.index["codepoint"][row])
        shape = restored_shape(self._dataset, row)
        # From 40 to 160 px an em, and mostly 64.
        zoom = 1.2 * np.exp(rng.normal(0, 0.06) if rng.random() < 0.6 else rng.uniform(-0.45, 0.9))
        centre = np.array([SIDE_UNITS / 2, BOTTOM_UNITS + SIDE_UNITS / 2]) + rng.uniform(-20, 20, 2)
        zoomed = shape.placed(
            Placement(zoom, *(centre - zoom * np.array([shape.box.centre_x, shape.box.centre_y])))
        )
        pair = synthetic_shapes(
            shape, profile_of({char: shape}), Style.random(rng), is_wide(char), FINE_PX
        )
        return tuple(field_of(part) for part in (zoomed, *pair))


class Crops:
    def __init__(self, glyphs: Ahead, seed: int) -> None:
        self._glyphs, self._seed = glyphs, seed
        self._fields = lru_cache(2 * _WINDOW)(lambda number: np.stack(glyphs.take(number)))

    def batch(self, step: int, size: int) -> Enlargements:
        rng = np.random.default_rng([self._seed, 2, step])
        last = size + _NEW_PER_STEP * step
        self._glyphs.expect(latest := range(max(0, last - _WINDOW), last))
        numbers = rng.integers(latest.start, latest.stop, size).tolist()
        crops = [self._crop(self._fields(number), rng) for number in numbers]
        return Enlargements(
            *(np.stack(part, dtype=np.float32) for part in zip(*crops, strict=True))
        )

    @staticmethod
    def _crop(fields: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        side = _CROP_PX * _FACTOR
        top, left = rng.integers(24, FINE_PX - side - 24, 2)
        crops = fields[:, top : top + side, left : left + side]
        crops = crops[:, :, ::-1] if rng.random() < 0.3 else crops
        field, guide, changed = np.ascontiguousarray(crops)

        def noise(sigma_px: float) -> np.ndarray:
            smooth = cv2.GaussianBlur(rng.standard_normal((_CROP_PX, _CROP_PX)), (0, 0), sigma_px)
            return smooth / smooth.std()

        ink = resized(coverage(field, FINE_PX), _CROP_PX)
        kind = rng.random()
        if kind < 0.4:
            ink = (ink >= 0.5).astype(np.float32)
        elif kind < 0.55:  # as scanners and other generators give it
            ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.3, 0.7))
            ink = (
                (ink - 0.5) * rng.uniform(1, 1.3) + 0.5 + noise(0.6) * rng.uniform(0, 0.05)
            ).clip(0, 1)
        change = resized(changed - guide, _CROP_PX) + noise(rng.uniform(0.7, 2)) * rng.uniform(0, 3)
        return ink, *(part / REACH_UNITS for part in (field, guide, change, changed))
