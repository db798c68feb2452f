"""Telling ink from paper in the picture of one glyph."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt
from skimage.filters import threshold_otsu

from glyphsmith.field import within
from glyphsmith.frame import Box
from glyphsmith.samples.light import darkness_on, level_paper, paper_around, square
from glyphsmith.samples.specks import stroke_px
from glyphsmith.shape import Shape

_LEAST_CONTRAST = 0.1
_DARK_INK_ODDS = 0.15
_BLACK = 12
_TONE_PIXELS = 400_000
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
    core = cv2.erode(solid.astype(np.uint8), square(max(0.4 * stroke, 2))) > 0
    # Steps between neighbours leave out what blur does, and the median what edges do.
    grain = np.abs(tones - cv2.medianBlur(tones, 3))[core if core.any() else solid]
    if 2 * np.percentile(grain, 60) > _GRAINY and core.any():
        return cv2.GaussianBlur(tones, (0, 0), min(0.2 * stroke, 1 + 0.04 * stroke))
    return tones


def evened(tones: np.ndarray) -> np.ndarray:
    """A ballpoint or a pencil grows faint where the hand lifts, and the stroke goes on."""
    soft = cv2.GaussianBlur(tones, (0, 0), 1.2)
    reach = len(kernel := square(max(1.5 * stroke_px(soft > 0.5), 8)))
    ink = (tones / cv2.blur(cv2.dilate(soft, kernel), (reach, reach)).clip(0.6, 1.3)).clip(0, 1)
    # What is faint all through is a smudge or the tip of a shadow.
    count, labels = cv2.connectedComponents((ink > 0.35).astype(np.uint8))
    firm = np.bincount(labels[soft > 0.55], minlength=count) > 0
    firm[0] = False
    return ink * cv2.dilate(firm[labels].astype(np.uint8), square(4))


def _two_toned(darkness: np.ndarray) -> np.ndarray:
    some = darkness.ravel()[:: darkness.size // _TONE_PIXELS * 2 + 1]
    some = some if np.ptp(some) > np.ptp(darkness) / 2 else darkness.ravel()
    dark = some > threshold_otsu(some)
    paper, (middle, darkest) = np.median(some[~dark]), np.percentile(some[dark], (75, 98))
    if dark.mean() < 0.5 and darkest - paper > 2 * (middle - paper):  # the rest is ruled lines
        dark = some > (darkest + paper) / 2
    # Thin strokes are mostly edge, so the rarer tone is read near its extreme.
    ranks = (50, 90) if dark.mean() < 0.5 else (10, 50)
    light_tone, dark_tone = (
        np.percentile(some[part], rank) for part, rank in zip((~dark, dark), ranks, strict=True)
    )
    return (darkness - light_tone) / np.float32(max(dark_tone - light_tone, _LEAST_CONTRAST))


def _border(image: np.ndarray) -> np.ndarray:
    return np.concatenate([image[0], image[:, -1], image[-1, ::-1], image[::-1, 0]])


def _likeness(solid: np.ndarray, plain: Shape) -> float:
    """Their correlation, with the shape stretched over the whole image."""
    drawn = np.zeros((32, 32), np.uint8)
    fitted = plain.scaled(1, -1).stretched_to(Box(0, 0, 31, 31))
    cv2.fillPoly(drawn, [polygon.round().astype(np.int32) for polygon in fitted.polygons()], 1)
    seen = cv2.resize(solid.astype(np.float32), drawn.shape, interpolation=cv2.INTER_AREA)
    return float(((seen - seen.mean()) * drawn).mean() / (seen.std() * drawn.std() + 0.01))


class Page:
    """A picture of one glyph, and what it shows of the paper."""

    def __init__(self, light: np.ndarray, plain: Shape | None = None) -> None:
        """`plain` is the character in a plain font, if it is known."""
        self.light, self.plain = light, plain
        self._small = within(light, 256)
        self._low, self._high = float(self._small.min()), float(self._small.max())
        self._range = max(self._high - self._low, 1.0)
        unevenness = float(np.ptp(np.percentile(_border(self._small), (3, 97))))
        self.has_even_border = unevenness < 0.08 * self._range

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
            return float(np.sign(_border(dark).mean() + 2 * dark.mean() - 1.5))
        # A tightly cropped glyph hangs together, cuts the paper into pieces and misses the corners.
        pieces = [cv2.connectedComponents(part.astype(np.uint8))[0] for part in (dark, ~dark)]
        corners = dark[[0, 0, -1, -1], [0, -1, 0, -1]]
        vote = 0.6 * np.sign(pieces[0] - pieces[1]) + corners.mean() + 2 * dark.mean() - 1.5
        return float(vote - 8 * _likeness(dark, self.plain) if self.plain else vote)

    @cached_property
    def is_cropped(self) -> bool:
        """Whether the ink reaches three sides or more."""
        dark = self._small < (self._low + self._high) / 2
        sides = [dark[:2], dark[-2:], dark[:, :2], dark[:, -2:]]
        reached = min(sum(side.any() for side in sides), sum(not side.all() for side in sides))
        return self.is_cut and bool(reached >= 3)

    @cached_property
    def card(self) -> np.ndarray | None:
        """Where the paper is, if it seems to lie on a darker table."""
        bright = (self._small > threshold_otsu(self._small)).astype(np.uint8)
        outlines = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        if not outlines or np.mean(_border(bright)) > 0.3:
            return None
        hull = cv2.convexHull(max(outlines, key=cv2.contourArea))
        card = cv2.fillConvexPoly(np.zeros_like(bright), hull, 1)
        if not 0.1 < card.mean() < 1 or len(hull) < 4 or min(card.shape) < 32:
            return None
        if np.median(self._small[card == 0]) <= self._low + 2:  # no table is as dark as ink
            return None
        fill = cv2.contourArea(hull) / cv2.contourArea(cv2.approxPolyN(hull, 4))
        inner = cv2.erode(card, square(6), borderValue=0)
        rim_is_paper = bright[card > inner].mean() > 0.8
        # The hole in a white 口 is wider than its strokes.
        depths = [
            cv2.distanceTransform(part, cv2.DIST_L2, 3).max() for part in (bright, inner & ~bright)
        ]
        is_card = fill > (0.85 if _border(card).any() else 0.95)
        return inner if is_card and rim_is_paper and depths[0] > 2 * depths[1] > 0 else None

    def ink_on_card(self, card: np.ndarray) -> np.ndarray:
        """The table is painted over with the nearest paper."""
        nearest = distance_transform_edt(card == 0, return_distances=False, return_indices=True)
        size = self.light.shape[::-1]
        paper = cv2.resize(cv2.medianBlur(self._small, 3)[tuple(nearest)], size)
        light = np.where(cv2.resize(card, size), self.light, paper)
        return evened(stretched(darkness_on(light, paper_around(light))))

    def ink(self, light_ink: bool, cropped: bool) -> np.ndarray:
        """How much of each pixel is ink, from 0 to 1."""
        light = 255 - self.light if light_ink else self.light
        flat = np.ptp(light) < 255 * _LEAST_CONTRAST
        if self.has_even_border or flat or (cropped and np.mean(light > 0.7 * light.max()) < 0.3):
            return stretched(1 - light / np.float32(255))
        paper = level_paper(light) if cropped or self.is_cut else paper_around(light)
        darkness = darkness_on(light, paper)
        if light_ink:  # a shadow dims chalk as it dims the board
            board = cv2.resize(255 + _BLACK - paper.astype(np.float32), light.shape[::-1])
            darkness *= np.median(board) / board
        return stretched(darkness) if cropped or self.is_cut else evened(stretched(darkness))

    def explained_share(self, ink: np.ndarray) -> float:
        """How much of the picture's detail is the edge of this ink. In a scene, little is."""
        steps = cv2.morphologyEx(cv2.medianBlur(self._small, 3), cv2.MORPH_GRADIENT, square(2))
        solid = (cv2.resize(ink, steps.shape[::-1], interpolation=cv2.INTER_AREA) > 0.3).astype("B")
        edges = cv2.morphologyEx(solid, cv2.MORPH_GRADIENT, square(4)) > 0
        if not edges.any():
            return 0.0
        detail = steps > 0.3 * np.percentile(steps[edges], 80)
        if self.card is not None:
            detail &= self.card > 0
        return float(detail[edges].sum() / max(detail.sum(), 1))


class InkReader:
    """Reads the pictures of one folder, which between them settle what one alone leaves open."""

    def __init__(self, polled: Sequence[Page]) -> None:
        self._light_ink = sum(page.light_ink_vote for page in polled) > _DARK_INK_ODDS * len(polled)
        self._cropped = 2 * sum(page.is_cropped for page in polled) > len(polled)
        self._on_cards = 3 * sum(page.card is not None for page in polled) > len(polled)

    def __call__(self, page: Page) -> np.ndarray:
        if self._on_cards and page.card is not None:
            return page.ink_on_card(page.card)
        clear = page.has_even_border and not self._cropped
        return page.ink(page.light_ink_vote > 0 if clear else self._light_ink, self._cropped)
