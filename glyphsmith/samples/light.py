"""Taking shadows and uneven light out of a picture of dark ink."""

import cv2
import numpy as np
from skimage.morphology import reconstruction

_COARSE_PX = 320
_LEAST_LIGHT = 0.04
"""Below this share of the brightest paper there is only noise."""


def bare_paper(light: np.ndarray, reach_px: float) -> np.ndarray:
    """The picture without any dark mark narrower than `reach_px`. Shadows keep their edges."""
    side = 2 * round(reach_px / 2) + 1
    padded = np.pad(cv2.GaussianBlur(light, (0, 0), 1.0), side, "edge")
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    return closed[side:-side, side:-side]


def darkness_on(light: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """The share of the paper's light that is missing. `paper` may have fewer pixels."""
    paper = cv2.resize(paper.astype(np.float32), light.shape[::-1])
    return (paper - light) / np.maximum(paper, _LEAST_LIGHT * paper.max() + 1e-6)


def evenly_lit(light: np.ndarray) -> np.ndarray:
    """The darkness of one glyph with paper around it. A shadow is what reaches the border."""
    coarse = _coarse(light)
    paper = bare_paper(coarse, max(coarse.shape) / 6)
    flooded = paper.copy()
    flooded[1:-1, 1:-1] = paper.max()
    return darkness_on(light, reconstruction(flooded, paper, "erosion"))


def levelled(light: np.ndarray) -> np.ndarray:
    """The darkness of a glyph that runs off the picture, under light that changes steadily."""
    coarse = _coarse(light)
    y, x = np.indices(coarse.shape).reshape(2, -1) / max(coarse.shape)
    terms, values = np.column_stack([np.ones_like(x), x, y]), coarse.ravel()
    bare = np.ones(len(values), bool)
    for _ in range(6):  # the plane rises off the ink
        plane = terms @ np.linalg.lstsq(terms[bare], values[bare])[0]
        bare = values >= plane - 0.04 * values.max()
    return darkness_on(light, plane.reshape(coarse.shape))


def _coarse(light: np.ndarray) -> np.ndarray:
    scale = min(1.0, _COARSE_PX / max(light.shape))
    size = [max(1, round(side * scale)) for side in light.shape[::-1]]
    return cv2.resize(light, size, interpolation=cv2.INTER_AREA).astype(np.float32)
