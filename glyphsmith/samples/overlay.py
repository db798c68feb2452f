"""A picture of what was found of a sheet that could not be read."""

from collections.abc import Sequence

import cv2
import numpy as np

from glyphsmith.samples import sheet
from glyphsmith.samples.decoding import Picture
from glyphsmith.samples.drawing import Patch
from glyphsmith.samples.photo import Sighting

LEGEND = "what was read is green, and what was not is red"
_LONGEST_PX = 1600
_GREEN, _RED = (0, 170, 0), (0, 0, 230)


def of_ink(picture: Picture, patch: Patch) -> bytes:
    """A PNG of a picture without markers, and of what was taken for ink in it."""
    edge = patch.rough_edge().scaled(picture.zoom, -picture.zoom).moved(0, len(picture.light))
    return of_pages(picture, [Sighting({}, unread=tuple(edge.polygons()))])


def of_pages(picture: Picture, found: Sequence[Sighting]) -> bytes:
    """A PNG."""
    small = picture.within(_LONGEST_PX).light
    canvas = cv2.cvtColor(small // 2 + 110, cv2.COLOR_GRAY2BGR)

    def outline(corners: np.ndarray, colour: tuple[int, int, int]) -> None:
        scaled = (corners * len(small) / len(picture.light)).clip(-1e5, 1e5)
        cv2.polylines(canvas, [scaled.round().astype(np.int32)], True, colour, 4, cv2.LINE_AA)

    for page in found:
        for corners in page.markers.values():
            outline(corners, _GREEN)
        for corners in page.unread:
            outline(corners, _RED)
        if pose := page.pose:
            missing = [s for place, s in enumerate(sheet.MARKERS) if place not in page.markers]
            for square in [*missing, sheet.CODE]:
                outline(pose.in_picture(square.corners()), _RED)
    return cv2.imencode(".png", canvas)[1].tobytes()
