"""Learning a style from the samples, and the user's adjustments to it."""

import numpy as np
import pytest

import glyphsmith
from glyphsmith.field import field_of, resized, values_at
from glyphsmith.fit.choose import Content, FittedStyle
from glyphsmith.fit.edges import Edges, Stiffness
from glyphsmith.fit.follow import Manner, followed
from glyphsmith.fit.library import content_faces
from glyphsmith.fit.terminals import Terminals, footless, with_terminals
from glyphsmith.frame import Placement, enclose
from glyphsmith.gan.stylist import Stylist
from glyphsmith.outline.trace import trace
from tests.conftest import copy_style
from tests.shapes import Inspected, built_font, rectangle, shape

FACES = {face.name: face for face in content_faces()}
BAR = shape(rectangle(200, 300, 1000, 400))
WEDGES = Terminals(flare=0.0, toward=-0.7 + 0j, along=0j, length=6.0, hollow=1.0, skew=0.0)


def made(style, **options):
    return Inspected(glyphsmith.make_font(style, output=style.parent / "a.otf", **options).font)


def pairs_of(chars, restyle):
    plain = [FACES["sans-cjk"].shape(char) for char in chars]
    plain = [glyph.placed(enclose(glyph.box)) for glyph in plain]
    return np.array([[resized(field_of(s)) for s in (glyph, restyle(glyph))] for glyph in plain])


def test_stroke_ends_flare_and_taper_by_their_direction():
    x, y = with_terminals(BAR, 100, WEDGES).points.T
    assert (np.ptp(y[x < 201]), np.ptp(y[x > 999])) == pytest.approx((170, 30), abs=1)


def test_feet_go_and_long_stems_stay():
    face = FACES["sans-cjk"]
    assert len(trace(footless(face.shape("口"), 92)).contours[0]) == 4
    assert footless(face.shape("中"), 92).box == face.shape("中").box


@pytest.mark.parametrize("stiffness", Stiffness)
def test_edges_follow_a_taper_and_not_a_ripple(stiffness):
    wedge = shape(np.array([(200, 285), (1000, 315), (1000, 385), (200, 415)], float))
    ripple = 6 * np.sin(np.arange(256, dtype=np.float32) / 2.5)
    content = Content(BAR, Placement(1, 0, 0), True)
    found = values_at(field_of(wedge) + ripple, Edges(content.shape).middles)
    result = followed(content, found, Manner(1, stiffness))
    (contour,) = trace(result).contours
    x, y = contour[:, 0].T
    assert len(contour) <= 6
    assert np.ptp(y[x < 300]) - np.ptp(y[x > 900]) == pytest.approx(
        0 if stiffness == Stiffness.RULED else 60, abs=12
    )


def test_tuning_is_kept_for_a_style_that_it_learns():
    def restyle(glyph):
        return with_terminals(glyph, 92, WEDGES)

    style = Stylist(None).style(pairs_of("EFHLTZAKXYrtfkzx", restyle), 0, 80)
    assert style.tuned
    content, wanted = pairs_of("十干王上", restyle).swapaxes(0, 1)
    errors = [
        np.abs(guess - wanted).mean() for guess in (content + style.changes(content), content)
    ]
    assert errors[0] < 0.92 * errors[1]


def test_tuning_is_dropped_when_hidden_samples_disagree():
    pairs = pairs_of("EFHLTZAKXYrt", lambda glyph: with_terminals(glyph, 92, WEDGES))
    pairs[1::4, 1] = pairs[1::4, 0]
    style = Stylist(None).style(pairs, 0, 40)
    assert not style.tuned
    assert (style.strength, style.accent) == (0.2, 1.0)  # the least of each


def test_sample_ideographs_give_their_proportions_and_climb():
    climbing = np.array([[0.75, 0.1], [0, 0.9]])
    face = FACES["hand-cjk"]
    samples = {
        c: face.shape(c).with_points(face.shape(c).points @ climbing) for c in "永和年在春山也至"
    }
    style, wanted = FittedStyle(samples), face.shape("三").points @ climbing
    result = style.cjk.content("三").in_font()
    assert (result.box.width, result.box.height) == pytest.approx(np.ptp(wanted, axis=0), rel=0.06)
    assert style.cjk.fit.square_rise == pytest.approx(0.1 / 0.75, abs=0.04)


def test_dense_ideographs_get_thinner_strokes_and_keep_their_counters(tmp_path):
    font = made(copy_style(tmp_path / "style", "poster"), text="十鬱籠麟饕", weight=1.8)

    def stroke(char):
        ink = font.ink(char, 500).astype(int)
        return 2 * ink.sum() / sum(np.abs(np.diff(ink, axis=axis)).sum() for axis in (0, 1))

    for char in "鬱籠麟饕":
        assert stroke(char) < 0.8 * stroke("十")
        contours = sum(command == "moveTo" for command, _ in font.commands(char))
        assert contours >= 0.6 * len(FACES["sans-cjk-black"].shape(char).areas)


def test_adjustments_change_made_glyphs_only(style):
    plain = made(style, text="十П")
    heavy, leaning, narrow, fitted = (
        made(style, text="十П", **option)
        for option in ({"weight": 1.5}, {"slant": 12}, {"width": 0.7}, {"strength": 0})
    )
    for char in "十П":
        assert heavy.area(char) > 1.25 * plain.area(char)
        assert narrow.ink(char).any(0).sum() < 0.8 * plain.ink(char).any(0).sum()
        assert fitted.commands(char) != plain.commands(char)
        assert fitted.overlap(plain, char) > 0.7
    rows, columns = np.nonzero(leaning.ink("П"))
    assert -np.polyfit(rows, columns, 1)[0] == pytest.approx(np.tan(np.radians(12)), abs=0.03)
    assert (heavy.area("R"), narrow.area("R")) == pytest.approx((plain.area("R"),) * 2)


@pytest.mark.parametrize("option", ["--weight=0", "--slant=80", "--width=nan", "--strength=-1"])
def test_adjustments_out_of_range_are_refused(refused, style, option):
    assert f"{option.split('=')[0]} is " in refused("make-font", style, option)


def test_a_content_font_gives_the_skeletons_that_it_has(style, tmp_path):
    cross = [rectangle(100, 340, 900, 420), rectangle(460, -20, 540, 780)]  # they overlap
    ell = [rectangle(50, 0, 130, 700), rectangle(50, 0, 500, 80)]
    built_font("Mine", glyphs={"永": cross, "Ж": ell, "国": []}).save(tmp_path / "mine.ttf")
    usual, own = (made(style, text="永Ж国Ш", content_fonts=f) for f in ((), tmp_path / "mine.ttf"))
    own.assert_sanitary()
    for char in "永Ж":
        assert own.overlap(usual, char) < 0.5
        assert sum(command == "moveTo" for command, _ in own.commands(char)) == 1
    assert own.overlap(usual, "国") > 0.95
    assert own.area("Ш") == pytest.approx(usual.area("Ш"), rel=0.02)
    assert "Mine" in own.font["name"].getDebugName(0)


def test_unusable_content_fonts_are_refused(refused, style, tmp_path):
    (tmp_path / "broken.ttf").write_bytes(b"not a font")
    built_font("Marks", glyphs={"!": [rectangle(0, 0, 80, 700)]}).save(tmp_path / "marks.ttf")
    for name in ("broken.ttf", "absent.ttf", "marks.ttf"):
        assert name in refused("make-font", style, "--content-font", name)
