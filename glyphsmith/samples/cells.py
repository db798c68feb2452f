"""Lifting the handwriting off a page of the sheet, without its guides and labels."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from glyphsmith.fit.library import plain_shape
from glyphsmith.samples.drawing import Patch
from glyphsmith.samples.ink import evened, smoothed
from glyphsmith.samples.light import bare_paper, darkness_on, square
from glyphsmith.samples.photo import Pose
from glyphsmith.samples.placement import usual_box
from glyphsmith.samples.sheet import CODE, MARKERS, Cell, Rect
from glyphsmith.samples.specks import pieces_of, without_specks

_PX_PER_MM = 12
_BROADEST_INK_MM = 7
_GUIDE_REACH_PX = 9
"""How far from its place a guide may show, blurred and on bent paper."""
_DARKEST_GUIDE = 0.45
_OVERRUN_MM = 8
"""How far outside its box a stroke is followed."""
_FAINTEST = 0.13
"""Less darkness is the paper's grain, a rubbed-out letter or writing on the back."""


def is_in_view(cell: Cell, pose: Pose, light: np.ndarray) -> bool:
    corners = pose.in_picture(cell.box.grown(-1).corners())
    return bool(((corners >= 0) & (corners < light.shape[::-1])).all())


def handwriting(
    light: np.ndarray, pose: Pose, cells: Sequence[Cell]
) -> Iterator[tuple[Cell, Patch]]:
    """What is written in each cell that is not empty, on a canvas of its box in millimetres."""
    flat = pose.flattened(light, _PX_PER_MM)
    half = cv2.resize(flat, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    paper = bare_paper(half, _BROADEST_INK_MM * _PX_PER_MM / 2)
    noise_px = max(0.7, 0.35 * _PX_PER_MM / pose.px_per_mm)  # a small photo's would look rough
    smooth = cv2.GaussianBlur(flat, (0, 0), noise_px)
    darkness = _without_guides(darkness_on(smooth, paper), cells)
    for printed in (*(cell.label for cell in cells), *MARKERS, CODE):
        darkness[printed.grown(0.6).window(_PX_PER_MM)] = 0
    soft = cv2.GaussianBlur(darkness, (0, 0), 1.2)
    tones = [_tone(soft[cell.box.grown(-1).window(_PX_PER_MM)]) for cell in cells]
    faintest = max(_FAINTEST, 0.3 * float(np.percentile(tones, 90)))
    for cell, tone in zip(cells, tones, strict=True):
        if tone > faintest and (patch := _written(cell, darkness, tone)):
            yield cell, patch


def _without_guides(darkness: np.ndarray, cells: Sequence[Cell]) -> np.ndarray:
    """Each guide is measured where nothing covers it, and divided out, so strokes stay whole."""
    darkness = darkness - np.median(darkness[::7, ::7])
    guides = list(dict.fromkeys(guide for cell in cells for guide in cell.guides()))
    profiles = np.array([np.percentile(_band(darkness, g), 35, axis=1) for g in guides], np.float32)
    usual = np.percentile(profiles.max(axis=1), 75)
    if usual > _DARKEST_GUIDE:
        return _without_black_guides(darkness, guides)
    profiles = profiles.clip(0, 1.3 * usual)  # more is a stroke that runs along the guide
    profiles = (profiles + cv2.dilate(profiles, np.ones((1, 3), np.uint8))) / 2
    printed = np.zeros_like(darkness)
    for guide, profile in zip(guides, profiles, strict=True):
        band = _band(printed, guide)
        np.maximum(band, profile[:, None], out=band)
    return ((darkness - printed) / (1 - printed)).clip(0, 1)


def _without_black_guides(darkness: np.ndarray, guides: Sequence[Rect]) -> np.ndarray:
    """Document scanners make guides as dark as ink. Then only what is broader than they is ink."""
    widths = [np.percentile((_band(darkness, g) > 0.3).sum(axis=0), 60) for g in guides]
    across = np.ones((int(np.percentile(widths, 90) + 2) // 2 * 2 + 1, 1), np.uint8)
    kept = darkness.copy()
    for guide in guides:
        band = _band(darkness, guide)
        opened = cv2.morphologyEx(band.copy(), cv2.MORPH_OPEN, across)
        covered = cv2.dilate(np.median(band, axis=1, keepdims=True), across[:3]).ravel() > 0.1
        shown = _band(kept, guide)
        shown[covered] = np.minimum(shown, opened)[covered]
    return cv2.GaussianBlur(kept.clip(0, 1), (0, 0), 1.3)  # evens out the stubs of guides


def _band(image: np.ndarray, guide: Rect) -> np.ndarray:
    """A view of the strip around a guide, turned so that the guide is level."""
    left, top, right, bottom = (round(side * _PX_PER_MM) for side in guide)
    reach = _GUIDE_REACH_PX
    band = image[top - reach : bottom + reach, left - reach : right + reach]
    return band if guide.top == guide.bottom else band.T


def _tone(soft: np.ndarray) -> float:
    """How dark the middles of the strokes are."""
    return float(np.percentile(soft[soft >= 0.6 * soft.max()], 75))


def _written(cell: Cell, darkness: np.ndarray, tone: float) -> Patch | None:
    window = cell.box.grown(_OVERRUN_MM).window(_PX_PER_MM)
    ink = evened(smoothed(darkness[window] / tone))
    ink = ink * _belonging(ink > 0.5)
    plain = plain_shape(cell.char)
    ink = without_specks(ink, plain)
    if not (patch := Patch.of(ink, _PX_PER_MM)):
        return None
    box, usual = patch.rough_edge().box, usual_box(cell.char, plain)
    if max(box.width, box.height) * cell.to_font().scale < 0.22 * max(usual.width, usual.height):
        return None  # a speck in an empty box
    size = (cell.box.right - cell.box.left, cell.box.bottom - cell.box.top)
    return patch.on_canvas(size, -_OVERRUN_MM, -_OVERRUN_MM)


def _belonging(solid: np.ndarray) -> np.ndarray:
    """Where the strokes that are mostly in the box are. One that joins a neighbour is cut."""
    margin = _OVERRUN_MM * _PX_PER_MM
    inside = np.zeros_like(solid)
    inside[margin:-margin, margin:-margin] = True
    labels, stats = pieces_of(solid)
    own = np.bincount(labels[inside], minlength=len(stats))
    shares = own / np.maximum(stats[:, cv2.CC_STAT_AREA], 1)
    own[0] = 0
    kept = (shares > 0.5) | (own >= max(own.max(), 1) / 2) & (shares > 0.3)
    clear = margin + _GUIDE_REACH_PX  # of where guides meet
    kept &= np.bincount(labels[clear:-clear, clear:-clear].ravel(), minlength=len(stats)) > 0
    kept[0] = False
    # A stroke that runs on to the window's side has met the next letter.
    mask = kept[labels]
    for side, beyond in ((0, np.s_[:, :margin]), (-1, np.s_[:, -margin:])):
        if mask[:, side].any():
            mask[beyond] = False
    near = cv2.dilate(mask.astype(np.uint8), square(5)) > 0
    return near & (mask | ~solid)
