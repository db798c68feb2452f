"""Finding the corners of a contour, and restoring the points that rasterising wore off them."""

import math

import numpy as np

from glyphsmith.plane import compiled, cross, dot, inner, length, unit

STEP_UNITS = 3.0
"""The spacing of the points that every later pass works on."""
_LEAST_TURN = math.radians(19)
_NOISE_TURN = math.radians(12)
"""For each unit of tolerance: in a noisy contour, slight turns are not corners."""
_SURE_TURN = math.radians(80)
_CONCENTRATION = 0.69
"""Halving the chords halves the turn of an arc, and leaves that of a corner as it is."""


@compiled
def evenly_spaced(ring: np.ndarray) -> np.ndarray:
    """The same closed polygon with its points about `STEP_UNITS` apart."""
    total = 0.0
    for at in range(len(ring)):
        total += length(ring[at] - ring[at - 1])
    points = np.empty(max(12, int(total / STEP_UNITS + 0.5)), np.complex128)
    made, walked, step = 0, 0.0, total / len(points)
    for at in range(len(ring)):
        edge = ring[(at + 1) % len(ring)] - ring[at]
        way, end = unit(edge), walked + length(edge)
        while made < len(points) and made * step <= end:
            points[made] = ring[at] + way * (made * step - walked)
            made += 1
        walked = end
    return points


@inner
def _turn(ring: np.ndarray, at: int, reach: int) -> float:
    count = len(ring)
    before, after = ring[at] - ring[(at - reach) % count], ring[(at + reach) % count] - ring[at]
    sine, cosine = cross(before, after), dot(before, after)
    return 0.0 if abs(sine) < 0.1 * cosine else math.atan2(sine, cosine)


@compiled
def sharpen_corners(ring: np.ndarray, wear: int, tolerance: float) -> np.ndarray:
    """The indices of the corners. Up to `wear` points on each side of one are moved in `ring`."""
    count, reach = len(ring), wear + 1
    least_turn = max(_LEAST_TURN, _NOISE_TURN * tolerance - 0.2)
    turns = np.empty(count)
    for at in range(count):
        turns[at] = _turn(ring, at, reach)
    corners, found = np.empty(count, np.int64), 0
    for at in range(count):
        turn = abs(turns[at])
        if turn < least_turn or (
            found and min(at - corners[found - 1], corners[0] + count - at) <= reach
        ):
            continue
        peak = True
        for step in range(-reach, reach + 1):
            peak &= abs(turns[(at + step) % count]) <= turn
        if peak and (turn > _SURE_TURN or turn > _CONCENTRATION * abs(_turn(ring, at, 2 * reach))):
            corners[found] = at
            found += 1
    worn = ring.copy()
    for number in range(found):
        at = corners[number]
        room_before = (at - corners[(number - 1) % found] - 1) % count + 1
        room_after = (corners[(number + 1) % found] - at - 1) % count + 1
        back, ahead = min(wear, (room_before - 1) // 2), min(wear, (room_after - 1) // 2)
        start, end = worn[(at - back) % count], worn[(at + ahead) % count]
        entering = unit(
            start - worn[(at - max(back + 1, min(3 * reach, room_before - back))) % count]
        )
        leaving = unit(
            worn[(at + max(ahead + 1, min(3 * reach, room_after - ahead))) % count] - end
        )
        sine = cross(entering, leaving)
        if abs(sine) < 0.15:
            continue
        tip = start + entering * (cross(end - start, leaving) / sine)
        if dot(tip - start, entering) <= 0 or dot(end - tip, leaving) <= 0:
            continue
        tip = worn[at] + unit(tip - worn[at]) * min(length(tip - worn[at]), wear * STEP_UNITS)
        for step in range(back):
            ring[(at - step) % count] = tip + (start - tip) * (step / back)
        for step in range(ahead):
            ring[(at + step) % count] = tip + (end - tip) * (step / ahead)
    return corners[:found]
