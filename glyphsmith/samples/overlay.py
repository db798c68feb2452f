"""A picture of what was found of a sheet that could not be read."""

from collections.abc import Sequence

import cv2
import numpy as np

from glyphsmith.samples import sheet
from glyphsmith.samples.decoding import Picture
from glyphsmith.samples.photo import Sighting

LEGEND = "markers found are green, what is missing is red and boxes are blue"
_LONGEST_PX = 1600
_GREEN, _RED, _BLUE = (0, 170, 0), (0, 0, 230), (230, 110, 0)


def overlay(picture: Picture, found: Sequence[Sighting]) -> bytes:
    """A PNG."""
    small = picture.within(_LONGEST_PX).light
    canvas = cv2.cvtColor(small // 2 + 110, cv2.COLOR_GRAY2BGR)

    def outline(corners: np.ndarray, colour: tuple[int, int, int], width_px: int = 4) -> None:
        scaled = (corners * len(small) / len(picture.light)).clip(-1e5, 1e5)
        cv2.polylines(
            canvas, [scaled.round().astype(np.int32)], True, colour, width_px, cv2.LINE_AA
        )

    for page in found:
        for corners in page.markers.values():
            outline(corners, _GREEN)
        if pose := page.pose:
            missing = [s for place, s in enumerate(sheet.MARKERS) if place not in page.markers]
            for square in missing + [sheet.CODE] * (not page.cells):
                outline(pose.in_picture(square.corners()), _RED)
            for cell in page.cells:
                outline(pose.in_picture(cell.box.corners()), _BLUE, 1)
    return cv2.imencode(".png", canvas)[1].tobytes()
