"""How far a glyph reaches, seen from one side."""

import numpy as np

from glyphsmith.shape import Shape


def reaches(shape: Shape, heights: np.ndarray) -> np.ndarray:
    """(2, heights): the ink's extent leftward (as -x) and rightward. -inf where there is none."""
    rows = heights[:, None]
    (x, y), (dx, dy) = shape.points.T, shape.edges.T
    crossed = (y <= rows) != (y + dy <= rows)
    xs = x + dx * (rows - y) / np.where(dy == 0, 1, dy)
    return np.stack([np.where(crossed, sign * xs, -np.inf).max(axis=1) for sign in (-1, 1)])


def upright_reaches(shape: Shape, columns: np.ndarray) -> np.ndarray:
    """The same downward (as -y) and upward."""
    return reaches(shape.with_points(shape.points[:, ::-1]), columns)


def extent(shape: Shape, low: float, high: float) -> tuple[float, float]:
    """The left and right of the ink between two heights, or of all ink if there is none there."""
    leftward, right = reaches(shape, np.linspace(low, high, 12)).max(axis=1)
    return (-float(leftward), float(right)) if np.isfinite(right) else shape.box[::2]
