import cv2
import numpy as np
import pathops
import pytest
from fontTools.misc.bezierTools import calcCubicBounds
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import cKDTree

from glyphsmith.field import field_of, shape_of
from glyphsmith.frame import Placement
from glyphsmith.glyph import are_lines
from glyphsmith.outline import potrace
from glyphsmith.outline.trace import SPECK_AREA_UNITS, trace
from glyphsmith.shape import Shape
from tests.shapes import circle, rectangle, shape


def traced(*polygons):
    return trace(shape_of(field_of(shape(*polygons))))


def test_a_square_gives_four_exact_lines():
    (contour,) = traced(rectangle(203, 101, 807, 655)).contours
    assert are_lines(contour).tolist() == [True] * 4
    assert set(map(tuple, contour[:, 0])) == {(203, 101), (807, 101), (807, 655), (203, 655)}


def test_a_triangle_keeps_its_points():
    corners = np.array([(200, 50), (900, 210), (450, 800)], float)
    (contour,) = traced(corners).contours
    assert are_lines(contour).tolist() == [True] * 3
    assert cKDTree(contour[:, 0]).query(corners)[0].max() < 2.5


def test_a_nearly_level_line_becomes_level():
    (contour,) = traced(np.array([(200, 100), (900, 103), (902, 300), (200, 300)], float)).contours
    assert len(contour) == 4
    assert ((contour[:, 0] == contour[:, 3]).sum(axis=1) == 1).all()


@pytest.mark.parametrize("radius", [25, 60, 170, 420])
def test_a_circle_gives_four_smooth_curves_between_its_extrema(radius):
    (contour,) = traced(circle(600, 350, radius)).contours
    assert are_lines(contour).tolist() == [False] * 4
    assert np.abs(np.hypot(*(contour[:, 0] - (600, 350)).T) - radius).max() <= 1.5
    for handles in (contour[:, 1] - contour[:, 0], contour[:, 2] - contour[:, 3]):
        assert ((handles == 0).sum(axis=1) == 1).all()


def test_a_rounded_box_gives_four_lines_and_four_curves():
    arcs = [
        circle(x, y, 90)[100 * n : 100 * n + 100]
        for n, (x, y) in enumerate([(800, 600), (300, 600), (300, 100), (800, 100)])
    ]
    (contour,) = traced(np.concatenate(arcs)).contours
    assert (len(contour), are_lines(contour).sum()) == (8, 4)


@pytest.mark.parametrize("tracer", [trace, potrace.trace])
def test_a_ring_keeps_its_hole(tracer):
    areas = tracer(shape(circle(600, 350, 300), circle(600, 350, 200)[::-1])).flattened().areas
    assert sorted(areas) == pytest.approx([-np.pi * 200**2, np.pi * 300**2], rel=0.02)


def test_ink_at_the_edge_of_the_image_closes():
    (contour,) = trace(Shape.around(np.ones((50, 80)), 0.5).scaled(5, 5)).contours
    assert set(map(tuple, contour[:, 0])) == {(0, 0), (400, 0), (400, 250), (0, 250)}


def test_specks_and_pinholes_are_dropped():
    outline = traced(rectangle(100, 0, 700, 600), circle(300, 300, 4)[::-1], circle(900, 300, 4))
    assert len(outline.contours) == 1


def dense(polygons):
    steps = np.linspace(0, 1, int(np.hypot(*polygons.edges.T).max() * 2) + 2)[:, None, None]
    return (polygons.points + steps * polygons.edges).reshape(-1, 2)


def random_shape(seed, blur_px, binarised):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).standard_normal((48, 48)), (0, 0), blur_px)
    image = (noise > 0) - 0.5 if binarised else noise
    return Shape.around(image, 0).placed(Placement(8, 0, 0)).without_specks(SPECK_AREA_UNITS)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.floats(0.6, 6), st.booleans(), st.floats(1.5, 5))
def test_any_bitmap_gives_clean_contours_within_tolerance(seed, blur_px, binarised, tolerance):
    source = random_shape(seed, blur_px, binarised)
    outline = trace(source, tolerance_units=tolerance)
    made = outline.flattened(0.05)
    corners = []
    for contour in outline.contours:
        assert (contour == np.rint(contour)).all()
        assert (contour[:, 3] == np.roll(contour[:, 0], -1, axis=0)).all()
        assert (contour[:, 0] != contour[:, 3]).any(axis=1).all()
        for segment in contour:
            ends = segment[[0, 3]]
            assert calcCubicBounds(*segment) == pytest.approx(
                [*ends.min(0), *ends.max(0)], abs=1e-6
            )
        corners += contour[:, 0].tolist()
    if source:
        for ours, theirs in ((dense(made), dense(source)), (dense(source), dense(made))):
            error = cKDTree(theirs).query(ours)[0]
            # Rounding adds up to 0.71 units, and the sampling here 0.25. Near a corner 6 more are
            # allowed, for restoring its point or closing a neck.
            at_corner = cKDTree(corners).query(ours)[0] < 12
            assert (error <= tolerance + 1 + 6 * at_corner).all()


@given(st.integers(0, 10**6), st.floats(0.6, 4), st.booleans())
def test_contours_wind_rightly_and_never_overlap(seed, blur_px, binarised):
    made = trace(random_shape(seed, blur_px, binarised)).flattened(0.02)
    path = pathops.Path()
    for polygon in made.polygons():
        path.moveTo(*polygon[0])
        for point in polygon[1:]:
            path.lineTo(*point)
        path.close()
    path.simplify()
    # An overlap would be counted twice, and a contour wound the wrong way with the wrong sign.
    assert path.area == pytest.approx(made.areas.sum(), abs=3)
