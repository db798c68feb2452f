import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphsmith.charsets import is_blank, is_wide
from glyphsmith.field import REACH_UNITS, field_of, resized, shape_of
from glyphsmith.fit import guard, measure
from glyphsmith.fit.align import agreement, aligned_pair
from glyphsmith.fit.choose import FittedStyle
from glyphsmith.fit.library import content_faces
from glyphsmith.fit.match import fit_strokes
from glyphsmith.fit.operators import Pen, redrawn
from glyphsmith.fit.profile import profile_of
from glyphsmith.frame import BOTTOM_UNITS, SIDE_UNITS, TOP_UNITS, Box, enclose
from glyphsmith.language import parse_languages
from glyphsmith.plane import ring_turns
from tests.shapes import circle, rectangle, shape

FRAME = shape(rectangle(200, 0, 900, 700), rectangle(300, 40, 800, 660)[::-1])
FACES = {face.name: face for face in content_faces()}


def test_a_field_is_the_distance_to_the_edge():
    x, y = np.meshgrid(*[(np.arange(256) + 0.5) * SIDE_UNITS / 256] * 2)
    wanted = (300 - np.hypot(x - 500, TOP_UNITS - y - 420)).clip(-REACH_UNITS, REACH_UNITS)
    assert np.abs(field_of(shape(circle(500, 420, 300))) - wanted).max() < 0.05


def test_a_shape_survives_its_field():
    back = shape_of(field_of(FRAME))
    assert back.box == pytest.approx(FRAME.box, abs=0.1)
    assert sorted(back.areas) == pytest.approx(sorted(FRAME.areas), rel=1e-3)


@given(st.floats(-3000, 3000), st.floats(-3000, 3000), st.floats(1, 4000), st.floats(1, 4000))
def test_any_ink_is_brought_into_the_frame(left, bottom, width, height):
    ink = shape(rectangle(left, bottom, left + width, bottom + height))
    placement = enclose(ink.box)
    box = ink.placed(placement).box
    assert 0 < box.left < box.right < SIDE_UNITS
    assert BOTTOM_UNITS < box.bottom < box.top < TOP_UNITS
    assert ink.placed(placement).placed(placement.inverse()).box == pytest.approx(ink.box, abs=1e-6)


def test_strokes_are_measured_in_both_directions():
    strokes = measure.strokes(FRAME)
    assert strokes.typical_units == pytest.approx([100, 40], abs=0.2)
    assert strokes.gap_units == pytest.approx([500, 620], abs=0.2)


@pytest.mark.parametrize("slope", [-0.1, 0, 0.1, 0.25])
def test_slant_is_measured(slope):
    assert measure.slope({"D": FRAME.slanted(slope)}) == pytest.approx(slope, abs=0.01)


def test_a_pen_changes_each_direction_and_keeps_corners():
    drawn = redrawn(FRAME, Pen(-20, 15))
    assert measure.strokes(drawn).typical_units == pytest.approx([60, 70], abs=0.5)
    assert drawn.areas.max() == pytest.approx(660 * 730, rel=1e-3)


def test_rounding_makes_half_circles_of_stroke_ends():
    drawn = redrawn(shape(rectangle(200, 300, 800, 400)), Pen(radius_units=50))
    assert drawn.areas.sum() == pytest.approx(500 * 100 + np.pi * 50**2, rel=0.005)


def test_the_guard_sees_filled_counters_and_broken_strokes():
    assert not guard.network_did_harm(FRAME, redrawn(FRAME, Pen(10, 10)))
    assert guard.network_did_harm(FRAME, shape(rectangle(200, 0, 900, 700)))
    assert guard.network_did_harm(FRAME, redrawn(FRAME, Pen(0, -25)))
    assert guard.network_did_harm(FRAME, shape())


def test_alignment_removes_layout_and_tells_unrelated_glyphs():
    sans, serif = FACES["sans-cjk"], FACES["serif-cjk-bold"]
    target = serif.shape("国").stretched_to(Box(200, 0, 850, 700))
    fit = fit_strokes(profile_of({"国": target}), sans.profile("国", with_heights=False))
    assert agreement(aligned_pair(sans.shape("国"), target, fit, True)) > 0.8
    assert agreement(aligned_pair(sans.shape("人"), target, fit, True)) < 0.1


@pytest.mark.parametrize("name", [name for name, face in FACES.items() if face.is_cjk])
def test_every_cjk_face_serves_every_language(name):
    wanted = {
        char
        for language in parse_languages("zh,zh-Hant,ja,ko,ru")
        for char in language.characters
        if not is_blank(char)
    }
    # The pen-written face borrows archaic jamo and some rare signs.
    written = {c for c in wanted if c.isalnum() and not "\u3131" <= c <= "\u318e"}
    assert [c for c in written if is_wide(c) and c not in FACES[name]] == []
    assert [c for c in wanted if not any(c in face for face in FACES.values())] == []


@pytest.mark.parametrize(
    ("letters", "ideographs"),
    [
        ("sans-warm", "sans-cjk"),
        ("serif-modern-bold", "serif-cjk-bold"),
        ("hand-marker", "hand-cjk"),
    ],
)
def test_samples_choose_their_own_kind_of_face(letters, ideographs):
    style = FittedStyle({char: FACES[letters].shape(char) for char in "HRagno"})
    assert (style.alphabets[0].face.name, style.cjk.face.name) == (letters, ideographs)


def test_ideographs_alone_choose_letters_of_their_genre():
    style = FittedStyle({char: FACES["serif-cjk"].shape(char) for char in "永国東酬的我"})
    assert (style.alphabets[0].face.genre, style.cjk.face.name) == ("serif", "serif-cjk")


def test_fitted_letters_take_the_samples_stem_slant_and_heights():
    source = FACES["sans-grotesque"]
    samples = {
        c: redrawn(source.shape(c), Pen(12, 0)).scaled(0.8, 1).slanted(0.2) for c in "HEnuxz"
    }
    made = FittedStyle(samples).alphabets[0].content("п").in_font()
    assert measure.slope({"п": made}) == pytest.approx(0.2, abs=0.02)
    stems = [measure.strokes(s.slanted(-0.2)).typical_units[0] for s in (made, samples["n"])]
    assert stems[0] == pytest.approx(stems[1], rel=0.06)
    assert (made.box.bottom, made.box.top) == pytest.approx((0, samples["z"].box.top), abs=6)


@pytest.mark.parametrize("char", "鬱酬ポ饕")
def test_a_hairline_style_loses_no_stroke(char):
    light = FACES["sans-warm-light"]
    style = FittedStyle({c: redrawn(light.shape(c), Pen(-17, -14)) for c in "HEFTLI"})
    made, plain = style.cjk.content(char).shape, style.cjk.face.shape(char)
    assert made.areas.sum() < 0.75 * plain.areas.sum()
    assert np.hypot(*made.edges.T).sum() > 0.9 * np.hypot(*plain.edges.T).sum()


def test_a_change_cannot_erase_a_stroke_or_close_a_gap():
    coarse = resized(field_of(shape(rectangle(300, 0, 360, 700), rectangle(420, 0, 480, 700))))
    for change in (-50, 50):
        across = (coarse + np.clip(change, *guard.bounds(coarse)))[32] > 0
        assert np.count_nonzero(np.diff(across)) == 4
        assert across.sum() != (coarse[32] > 0).sum()


def heavy_hand():
    pen = FACES["hand-pen"]
    return FittedStyle({c: redrawn(pen.shape(c), Pen(50, 50)) for c in "HnEaRgTo"}).cjk


@pytest.mark.parametrize(("char", "marks"), [("で", 2), ("が", 2), ("ジ", 2), ("ぱ", 1)])
def test_voicing_marks_stay_clear_in_a_heavy_style(char, marks):
    areas = heavy_hand().content(char, "ja").shape.areas
    assert ((areas > 2000) & (areas < 70_000)).sum() >= marks
    assert areas.max() > 80_000


def test_equally_dense_ideographs_gain_the_same_weight():
    face = heavy_hand()
    made = {
        c: face.content(c).shape.areas.sum() / face.face.shape(c).areas.sum() for c in "声来夜风鬱"
    }
    dense = made.pop("鬱")
    assert dense < min(made.values()) > 0.85 * max(made.values())


@pytest.mark.parametrize("grow", [-25, 25])
def test_a_pen_leaves_no_barb_at_an_acute_corner(grow):
    wedge = shape(np.array([(100.0, 100), (800, 100), (800, 500)])).subdivided(15)
    drawn = redrawn(wedge, Pen(grow, grow))
    assert drawn.box.bottom == pytest.approx(100 - grow, abs=0.1)
    assert (ring_turns(*drawn.rings()) > 0).all()


@pytest.mark.parametrize("top", [210, 350])
def test_a_counter_that_the_pen_fills_does_not_turn_inside_out(top):
    pierced = shape(rectangle(0, 0, 400, 400), rectangle(190, 190, 210, top)[::-1])
    assert redrawn(pierced, Pen(25, 25)).areas == pytest.approx([450**2])


def test_a_zigzag_stem_has_no_slant():
    side = np.array([(40.0 * (step % 2), 100.0 * step) for step in range(9)])
    stem = shape(np.vstack([side + np.array([90, 0]), side[::-1]]))
    assert measure.slope({"l": stem}) == 0
