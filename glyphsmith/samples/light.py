"""What the paper under dark ink looks like, with its shadows and uneven light."""

import cv2
import numpy as np
from skimage.morphology import reconstruction

from glyphsmith.field import within

_COARSE_PX = 256
_LEAST_LIGHT = 0.04
"""Below this share of the brightest paper there is only noise."""
_INKED_SHARE = 0.3


def square(side_px: float) -> np.ndarray:
    """A kernel with a middle pixel."""
    return np.ones((2 * round(side_px / 2) + 1,) * 2, np.uint8)


def bare_paper(light: np.ndarray, reach_px: float) -> np.ndarray:
    """The picture without any dark mark narrower than `reach_px`. Shadows keep their edges."""
    side = len(kernel := square(reach_px))
    padded = np.pad(cv2.GaussianBlur(light, (0, 0), 1.0), side, "edge")
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, kernel)[side:-side, side:-side]


def darkness_on(light: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """The share of the paper's light that is missing. `paper` may have fewer pixels."""
    paper = cv2.resize(paper.astype(np.float32), light.shape[::-1])
    return (paper - light) / np.maximum(paper, _LEAST_LIGHT * paper.max() + 1e-6)


def paper_around(light: np.ndarray) -> np.ndarray:
    """For glyphs that keep clear of the border. A shadow is what reaches it."""
    coarse = within(light, _COARSE_PX).astype(np.float32)
    reach_px = max(coarse.shape) / 6
    for _ in range(2):  # once the strokes are known, anything broader is a shadow too
        paper = bare_paper(coarse, reach_px)
        flooded = paper.copy()
        flooded[1:-1, 1:-1] = paper.max()
        darkness = darkness_on(coarse, reconstruction(flooded, paper, "erosion"))
        solid = (darkness > 0.6 * darkness.max()).astype(np.uint8)
        reach_px = min(reach_px, 5 + 3 * cv2.distanceTransform(solid, cv2.DIST_L2, 3).max())
    inked = cv2.dilate((darkness > _INKED_SHARE * darkness.max()).astype(np.uint8), square(5))
    # Under a broad stroke, a shadow's edge is best taken to run on from either side.
    return cv2.inpaint(bare_paper(coarse, 4).astype(np.uint8), inked, 4, cv2.INPAINT_NS)


def level_paper(light: np.ndarray) -> np.ndarray:
    """For a glyph that runs off the picture, under light that changes steadily."""
    coarse = within(light, _COARSE_PX // 2).astype(np.float32)
    y, x = np.indices(coarse.shape).reshape(2, -1) / max(coarse.shape)
    terms, values = np.column_stack([np.ones_like(x), x, y]), coarse.ravel()
    bare = np.ones(len(values), bool)
    for _ in range(6):  # the plane rises off the ink
        plane = terms @ np.linalg.lstsq(terms[bare], values[bare])[0]
        bare = values >= plane - 0.04 * values.max()
    return plane.reshape(coarse.shape).clip(0, 255)
