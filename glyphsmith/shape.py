"""A glyph as closed polygons: the form in which it is moved, measured and redrawn."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, compress, pairwise

import contourpy
import cv2
import numpy as np
import pyclipper

from glyphsmith.frame import Box, Placement
from glyphsmith.plane import as_complex, as_pairs, compiled, cross, crosses, length, running_totals

_CLIPPER_STEPS = 256
"""Clipper works in whole numbers."""


@lru_cache(8)
def _pixel_centres(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of each pixel of an image that has a one-pixel border."""
    x, y = np.meshgrid(np.arange(columns) - 0.5, np.arange(rows) - 0.5)
    return x, y


@dataclass(frozen=True, eq=False)
class Shape:
    """Polygons with y up and the ink on their left, so outer ones run counter-clockwise."""

    points: np.ndarray
    """(N, 2) float64. A polygon does not repeat its first point."""
    offsets: np.ndarray
    """(polygons + 1,) int64: polygon k is points[offsets[k]:offsets[k + 1]]."""

    @staticmethod
    def of(polygons: Iterable[np.ndarray]) -> "Shape":
        kept = [polygon for polygon in polygons if len(polygon) >= 3]
        offsets = np.array([0, *accumulate(map(len, kept))], np.int64)
        return Shape(np.concatenate([np.empty((0, 2)), *kept]), offsets)

    @staticmethod
    def of_rings(rings: Iterable[np.ndarray]) -> "Shape":
        return Shape.of(map(as_pairs, rings))

    @staticmethod
    def around(image: np.ndarray, level: float) -> "Shape":
        """The sub-pixel contours of all that exceeds `level`, in pixels from the lower left."""
        outside = min(float(image.min()), 2 * level - float(image.max()), level - 1e-3)
        padded = np.full((image.shape[0] + 2, image.shape[1] + 2), outside)
        padded[1:-1, 1:-1] = image[::-1]  # the border closes ink that touches the edge
        # contourpy's factory function takes longer to check its input than this takes to run.
        generator = contourpy.SerialContourGenerator(
            *_pixel_centres(*padded.shape),
            padded,
            None,  # type: ignore[arg-type]
            corner_mask=False,
            line_type=contourpy.LineType.Separate,
            fill_type=contourpy.FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=contourpy.ZInterp.Linear,
        )
        return Shape.of(np.asarray(line)[:-1] for line in generator.lines(level))

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, ...]]:
        """Without its measures, which are found again sooner than they are sent."""
        return Shape, (self.points, self.offsets)

    def __bool__(self) -> bool:
        return len(self.points) > 0

    def polygons(self) -> list[np.ndarray]:
        return self.by_polygon(self.points)

    def by_polygon(self, values: np.ndarray) -> list[np.ndarray]:
        """Values for each point or edge, in one part for each polygon."""
        return [values[start:end] for start, end in pairwise(self.offsets.tolist())]

    def rings(self) -> list[np.ndarray]:
        """The polygons with complex numbers for points."""
        return self.by_polygon(as_complex(self.points))

    @cached_property
    def _measures(self) -> tuple[np.ndarray, ...]:
        return _measured(as_complex(self.points), self.offsets)

    @property
    def following(self) -> np.ndarray:
        """(N,) the index of the point after each point."""
        return self._measures[0]

    @property
    def edges(self) -> np.ndarray:
        """(N, 2) the step from each point to the next."""
        return as_pairs(self._measures[1])

    @property
    def lengths(self) -> np.ndarray:
        return self._measures[2]

    @cached_property
    def facing(self) -> np.ndarray:
        """(N, 2) how far each edge is an upright one, and how far a level one."""
        return (self.edges / self.lengths[:, None])[:, ::-1] ** 2

    @cached_property
    def box(self) -> Box:
        x, y = self.points.T
        return Box(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @property
    def areas(self) -> np.ndarray:
        """The signed area of each polygon: negative for a hole."""
        return self._measures[3]

    def count(self, sign: int, least_area: float) -> int:
        """How many pieces (sign 1) or holes (sign -1) are larger than this."""
        return sum(sign * area > least_area for area in self.areas.tolist())

    def with_points(self, points: np.ndarray) -> "Shape":
        return Shape(points, self.offsets)

    def placed(self, placement: Placement) -> "Shape":
        return self.with_points(self.points * placement.scale + (placement.dx, placement.dy))

    def moved(self, dx: float, dy: float) -> "Shape":
        return self.placed(Placement(1, dx, dy))

    def scaled(self, x: float, y: float) -> "Shape":
        return self.with_points(self.points * (x, y))

    def slanted(self, slope: float, pivot_y: float = 0.0) -> "Shape":
        """Lean to the right by `slope` units for each unit above `pivot_y`."""
        points = self.points.copy()
        points[:, 0] += (points[:, 1] - pivot_y) * slope
        return self.with_points(points)

    def stretched_to(self, target: Box) -> "Shape":
        box = self.box
        scale = (target.width / max(box.width, 1e-6), target.height / max(box.height, 1e-6))
        return self.with_points((self.points - box[:2]) * scale + target[:2])

    def subdivided(self, longest: float) -> "Shape":
        """The same shape with no edge longer than this, and none of no length."""
        parts = np.ceil(self.lengths / longest).astype(np.int64)
        points, firsts = _divided(as_complex(self.points), self._measures[1], parts)
        return Shape(as_pairs(points), firsts[self.offsets])

    def crosses_itself(self) -> bool:
        return crosses(as_complex(self.points), self.following)

    def united(self) -> "Shape":
        """The same ink without crossings: all that the polygons wind around counter-clockwise."""
        clipper = pyclipper.Pyclipper()
        try:
            clipper.AddPaths(self._paths(), pyclipper.PT_SUBJECT)
        except pyclipper.ClipperException:  # no polygon has any area
            return Shape.of([])
        return _of_paths(clipper.Execute(pyclipper.CT_UNION, pyclipper.PFT_POSITIVE))

    def without(self, other: "Shape") -> "Shape":
        return Shape.of(self.polygons() + [p[::-1] for p in other.polygons()]).united()

    def grown(self, amount: float, round_corners: bool = False) -> "Shape":
        """Offset evenly by any amount, or shrunk by a negative one."""
        offset = pyclipper.PyclipperOffset(2.0, 0.25 * _CLIPPER_STEPS)
        join = pyclipper.JT_ROUND if round_corners else pyclipper.JT_MITER
        offset.AddPaths(self._paths(), join, pyclipper.ET_CLOSEDPOLYGON)
        return _of_paths(offset.Execute(amount * _CLIPPER_STEPS))

    def _paths(self) -> list[list[list[int]]]:
        whole = np.rint(self.points * _CLIPPER_STEPS).astype(np.int64).tolist()
        return [whole[start:end] for start, end in pairwise(self.offsets.tolist())]

    def simplified(self, tolerance: float) -> "Shape":
        return Shape.of(
            cv2.approxPolyDP(polygon.astype(np.float32), tolerance, True)[:, 0]
            for polygon in self.polygons()
        )

    def without_specks(self, least_area: float, islands_only: bool = False) -> "Shape":
        """Drop islands and holes under `least_area`."""
        kept = (np.abs(self.areas) >= least_area) | (islands_only & (self.areas < 0))
        return self if kept.all() else Shape.of(compress(self.polygons(), kept))


def _of_paths(paths: list[list[list[int]]]) -> Shape:
    return Shape.of(np.array(path) / _CLIPPER_STEPS for path in paths)


@compiled
def _measured(points: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, ...]:
    following, edges = np.empty(len(points), np.int64), np.empty(len(points), np.complex128)
    lengths, areas = np.empty(len(points)), np.empty(len(offsets) - 1)
    for polygon in range(len(areas)):
        start, end, areas[polygon] = offsets[polygon], offsets[polygon + 1], 0.0
        for at in range(start, end):
            following[at] = at + 1 if at + 1 < end else start
            edges[at] = points[following[at]] - points[at]
            lengths[at] = length(edges[at])
            areas[polygon] += cross(points[at], edges[at]) / 2
    return following, edges, lengths, areas


@compiled
def _divided(
    points: np.ndarray, edges: np.ndarray, parts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The new points, and the index of the first on each edge."""
    firsts = running_totals(parts)
    made = np.empty(firsts[-1], np.complex128)
    for at in range(len(points)):
        for part in range(parts[at]):
            made[firsts[at] + part] = points[at] + edges[at] * (part / parts[at])
    return made, firsts
