"""Telling ink from paper in the picture of one glyph."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from skimage.filters import threshold_otsu

from glyphsmith.samples.light import evenly_lit, levelled
from glyphsmith.samples.specks import stroke_px

_LEAST_CONTRAST = 0.1
_GRAINY = 0.045
"""How much the tone varies within a stroke of pencil, or in a noisy photo."""


def stretched(darkness: np.ndarray) -> np.ndarray:
    """The lighter tone as 0 and the darker as 1, without the grain of pencil and camera."""
    if np.ptp(darkness) < _LEAST_CONTRAST:
        return np.full_like(darkness, darkness.mean() > 0.5, np.float32)
    tones = _two_toned(darkness.astype(np.float32))
    soft = smoothed(tones)
    return (soft if soft is tones else _two_toned(soft)).clip(0, 1)


def smoothed(tones: np.ndarray) -> np.ndarray:
    """Ink of about 1 on paper of about 0, blurred if it is grainy."""
    solid = cv2.GaussianBlur(tones, (0, 0), 1.0) > 0.5
    if not solid.any():
        return tones
    stroke = stroke_px(solid)
    side = 2 * round(stroke / 5) + 1
    core = cv2.erode(solid.astype(np.uint8), np.ones((max(side, 3),) * 2, np.uint8)) > 0
    # Steps between neighbours leave out what blur does, and the median what edges do.
    grain = np.abs(tones - cv2.medianBlur(tones, 3))[core if core.any() else solid]
    if 2 * np.percentile(grain, 60) > _GRAINY and core.any():
        return cv2.GaussianBlur(tones, (0, 0), min(0.2 * stroke, 1 + 0.04 * stroke))
    return tones


def _two_toned(darkness: np.ndarray) -> np.ndarray:
    dark = darkness > threshold_otsu(darkness)
    # Thin strokes are mostly edge, so the rarer tone is read near its extreme.
    ranks = (50, 90) if dark.mean() < 0.5 else (10, 50)
    light_tone, dark_tone = (
        np.percentile(darkness[part], rank) for part, rank in zip((~dark, dark), ranks, strict=True)
    )
    return (darkness - light_tone) / np.float32(max(dark_tone - light_tone, _LEAST_CONTRAST))


def _border(image: np.ndarray) -> np.ndarray:
    return np.concatenate([image[0], image[:, -1], image[-1, ::-1], image[::-1, 0]])


class Page:
    """A picture of one glyph, and what it shows of the paper."""

    def __init__(self, light: np.ndarray) -> None:
        self.light = light
        scale = min(1.0, 256 / max(light.shape))
        size = [max(1, round(side * scale)) for side in light.shape[::-1]]
        self._small = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
        self._low, self._high = float(self._small.min()), float(self._small.max())
        self._range = max(self._high - self._low, 1.0)
        self.has_even_border = np.ptp(np.percentile(_border(self._small), (3, 97))) < (
            0.08 * self._range
        )

    @cached_property
    def is_cut(self) -> bool:
        """Whether the ink itself reaches the border, and not only a shadow or a table."""
        if self.has_even_border or min(self._small.shape) < 8:
            return not self.has_even_border
        steps = cv2.morphologyEx(self._small, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
        inner, outer = steps[3:-3, 3:-3], _border(steps)
        sharp = np.percentile(inner[inner >= inner.max() / 2], 50)
        # Ink is as sharp there as anywhere, and as dark or as light as anything.
        return bool((outer > 0.75 * sharp).sum() >= 3 and sharp > 0.6 * self._range)

    @cached_property
    def light_ink_vote(self) -> float:
        """Positive if the ink seems to be the lighter tone."""
        small = self._small
        if self.has_even_border:
            return float(np.sign(self._high + self._low - 2 * np.median(_border(small))))
        if not self.is_cut:  # ink stands out from its surroundings, and a shadow does not
            around = cv2.medianBlur(small, max(small.shape) // 4 * 2 + 3)
            return float(np.sign(((small - around.astype(float)) ** 3).sum()))
        dark = small < (self._low + self._high) / 2
        if not self.is_cropped:
            return float(np.sign(_border(dark).mean() - 0.5))
        # A tightly cropped glyph hangs together, and cuts the paper into pieces.
        pieces = [cv2.connectedComponents(part.astype(np.uint8))[0] for part in (dark, ~dark)]
        return float(np.sign(pieces[0] - pieces[1]))

    @cached_property
    def is_cropped(self) -> bool:
        """Whether the ink reaches three sides or more."""
        dark = self._small < (self._low + self._high) / 2
        sides = [dark[:2], dark[-2:], dark[:, :2], dark[:, -2:]]
        reached = min(sum(side.any() for side in sides), sum(not side.all() for side in sides))
        return self.is_cut and reached >= 3

    def ink(self, light_ink: bool, cropped: bool) -> np.ndarray:
        """How much of each pixel is ink, from 0 to 1."""
        light = 255 - self.light if light_ink else self.light
        if self.has_even_border or np.ptp(light) < 255 * _LEAST_CONTRAST:
            return stretched(1 - light / np.float32(255))
        return stretched(levelled(light) if cropped or self.is_cut else evenly_lit(light))


class InkReader:
    """Reads the pictures of one folder, which between them settle what one alone leaves open."""

    def __init__(self, polled: Sequence[Page]) -> None:
        self._light_ink = sum(page.light_ink_vote for page in polled) > 0
        self._cropped = 2 * sum(page.is_cropped for page in polled) > len(polled)

    def __call__(self, page: Page) -> np.ndarray:
        clear = page.has_even_border and not self._cropped
        return page.ink(page.light_ink_vote > 0 if clear else self._light_ink, self._cropped)
