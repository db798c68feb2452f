"""The samples here are treated with plain image operations, not with the product's operators."""

from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import glyphsmith
from glyphsmith.effects.gridfit import grid_fitted
from glyphsmith.effects.hand import Rough, Wander
from glyphsmith.effects.hollow import Hollow
from glyphsmith.effects.pixel import Pixels
from glyphsmith.effects.search import effects_in
from glyphsmith.effects.shadow import Shadow
from glyphsmith.effects.stencil import Stencil
from glyphsmith.fit.library import content_faces
from glyphsmith.fit.operators import Pen, redrawn
from glyphsmith.frame import enclose
from glyphsmith.outline.trace import trace
from glyphsmith.raster.images import glyph_image
from tests.conftest import SIX
from tests.shapes import Inspected, rectangle, shape

FACES = {face.name: face for face in content_faces()}
GRID = {
    "H": "10001 10001 10001 11111 10001 10001 10001",
    "R": "11110 10001 10001 11110 10100 10010 10001",
    "A": "01110 10001 10001 11111 10001 10001 10001",
    "S": "01111 10000 10000 01110 00001 00001 11110",
    "N": "10001 10001 11001 10101 10011 10001 10001",
    "G": "01110 10001 10000 10111 10001 10001 01111",
}


def grown(ink, radius):
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * abs(radius) + 1,) * 2)
    return (cv2.dilate if radius > 0 else cv2.erode)(ink.astype(np.uint8), disc) > 0


def swept(ink, length):
    return np.any([np.roll(ink, (step, step), (0, 1)) for step in range(length)], axis=0)


def bridged(ink, _):
    middle = round(np.flatnonzero(ink.any(0))[[0, -1]].mean())
    return ink & (np.abs(np.arange(len(ink)) - middle) > 6)


def roughened(ink, rng):
    noise = cv2.GaussianBlur(rng.standard_normal(ink.shape), (0, 0), 4)
    return (
        cv2.GaussianBlur(ink.astype(float), (0, 0), 4) + 0.16 * noise / noise.std() * grown(ink, 7)
        > 0.5
    )


def tilted(ink, rng):
    turn = cv2.getRotationMatrix2D((240, 300), rng.uniform(-7, 7), 1)
    return cv2.warpAffine(ink.astype(np.float32), turn, ink.shape) > 0.5


TREATMENTS = {
    "outline": lambda ink, _: grown(ink, 7) & ~ink,
    "shadowed outline": lambda ink, _: swept(grown(ink, 5), 18) & ~ink,
    "shadow": lambda ink, _: ink | (swept(ink, 20) & ~grown(ink, 8)),
    "stencil": bridged,
    "rough": roughened,
    "wander": tilted,
}


def font_from(folder, images, text="十口国永Ш"):
    folder.mkdir()
    for char, ink in images.items():
        Image.fromarray(~ink).save(folder / f"U+{ord(char):04X}.png")
    result = glyphsmith.make_font(folder, output=folder / "made.otf", text=text)
    font = Inspected(result.font)
    font.assert_sanitary()
    return result, font


def treated(treatment, chars=SIX):
    rng, face = np.random.default_rng(0), FACES["sans-grotesque-bold"]
    inks = {
        c: np.asarray(glyph_image(face.holder(c, "")[0], c, 320, 480, 360)) < 128 for c in chars
    }
    return {char: treatment(ink, rng) for char, ink in inks.items()}


def parts(ink):
    """The numbers of pieces and of holes."""
    pieces, paper = (cv2.connectedComponents(m.astype(np.uint8))[0] - 1 for m in (ink, ~ink))
    return pieces, paper - 1


@pytest.mark.parametrize(
    ("name", "char", "wanted"),
    [
        ("outline", "十", (1, 1)),
        ("outline", "口", (2, 2)),
        ("shadowed outline", "十", (1, 1)),
        ("stencil", "口", (2, 0)),
    ],
)
def test_a_treatment_reaches_the_ideographs(tmp_path, name, char, wanted):
    result, font = font_from(tmp_path / "style", treated(TREATMENTS[name]))
    assert result.effects == (name,)
    assert parts(font.ink(char, 400)) == wanted


def test_a_shadow_falls_where_the_samples_have_it(tmp_path):
    result, font = font_from(tmp_path / "style", treated(TREATMENTS["shadow"]))
    assert result.effects == ("shadow",)
    _, _, sizes, centres = cv2.connectedComponentsWithStats(font.ink("十", 400).astype(np.uint8))
    body = 1 + sizes[1:, -1].argmax()
    shadows = np.delete(np.arange(len(sizes)), [0, body])
    assert (np.average(centres[shadows], 0, sizes[shadows, -1]) > centres[body] + 5).all()


def test_open_inline_strokes_stay_open(tmp_path):
    face = FACES["sans-grotesque"]
    images = {}
    for char in "HEFTLO":
        core = np.asarray(glyph_image(face.holder(char, "")[0], char, 320, 480, 360)) < 128
        rows, columns = (np.flatnonzero(core.any(axis))[[0, -1]] for axis in (1, 0))
        lines = (cv2.dilate(core.astype(np.uint8), np.ones((27, 27))) > 0) & ~core
        if char in "HFT":
            lines[rows[1] :] = False
        if char in "HL":
            lines[: rows[0] + 1] = False
        if char in "EFLT":
            lines[:, columns[1] :] = False
        images[char] = lines
    result, font = font_from(tmp_path / "style", images)
    assert result.effects == ("inline",)
    assert parts(font.ink("十", 400)) == (4, 0)


@pytest.mark.parametrize("name", ["rough", "wander"])
def test_an_unsteady_style_gives_unsteady_strokes(tmp_path, name):
    def unevenness(font):
        ink = font.ink("一", 600)
        return ink.argmax(0)[ink.any(0)][40:-40].std()

    result, font = font_from(tmp_path / "a", treated(TREATMENTS[name], "HRElTn"), "一")
    _, steady = font_from(tmp_path / "b", treated(lambda ink, _: ink, "HRElTn"), "一")
    assert name in result.effects
    assert unevenness(font) > 1 > unevenness(steady)


@pytest.mark.parametrize("name", ["pixels", "dots"])
def test_grid_samples_give_glyphs_on_a_grid(tmp_path, name):
    y, x = np.mgrid[:30, :30] - 14.5
    pixel = np.hypot(x, y) < (12 if name == "dots" else 99)
    bitmaps = {
        c: np.array([[bit == "1" for bit in row] for row in rows.split()])
        for c, rows in GRID.items()
    }
    result, font = font_from(
        tmp_path / "style", {c: np.pad(np.kron(b, pixel), 60) for c, b in bitmaps.items()}
    )
    assert result.effects == (name,)
    for char in "永Ш":
        commands = font.commands(char)
        if name == "dots":
            assert parts(font.ink(char, 600))[0] > 15
        else:
            assert {command for command, _ in commands} == {"moveTo", "lineTo", "closePath"}
            steps = [np.subtract(a[1], b[1])[0] for a, b in pairwise(commands) if b[0] == "lineTo"]
            assert np.abs(steps).min(axis=1).max() <= 1
    assert name == "dots" or parts(font.ink("国", 400))[1] >= 1


def test_strokes_closer_than_the_grid_still_get_rows_of_their_own():
    bars = shape(*(rectangle(100, y, 900, y + 50) for y in (0, 95, 190, 520, 750)))
    bitmap = grid_fitted(bars, 13, 13)
    assert bitmap.sound
    assert parts(np.pad(bitmap.pixels, 1)) == (5, 0)
    assert not grid_fitted(FACES["sans-cjk"].shape("鬱"), 9, 9).sound


@pytest.mark.parametrize("name", [n for n, face in FACES.items() if face.genre != "hand"])
def test_plain_faces_have_no_effect(name):
    assert effects_in({char: FACES[name].shape(char) for char in SIX}).chain == ()


EFFECTS = [
    Hollow(0, 30, 40 - 40j),
    Hollow(70, 45, open_ends=True),
    Shadow(50 - 50j, 20),
    Stencil(40),
    Rough(11, 12),
    Wander(0.07),
    Pixels(np.array([100.0, 100.0]), None),
]


@settings(max_examples=120)
@given(
    st.sampled_from(EFFECTS),
    st.sampled_from("一丶。鬱饕ポ،_.|Ж%ー"),
    st.sampled_from(["sans-cjk-light", "serif-cjk-bold"]),
)
def test_any_glyph_survives_any_effect(effect, char, name):
    source = next(
        (f.shape(char) for f in (FACES[name], *FACES.values()) if char in f),
        shape(rectangle(0, 0, 30, 30)),
    )
    source = redrawn(source.placed(enclose(source.box)), Pen())
    made = trace(effect.applied(char, source, ord(char) > 0x3000)).flattened()
    assert made.areas.sum() > 0
    assert np.abs(np.subtract(made.box, source.box)).max() < 170


@pytest.mark.parametrize(("columns", "sound"), [(3, False), (4, False), (5, True)])
def test_a_grid_with_too_few_columns_for_the_stems_is_unsound(columns, sound):
    assert grid_fitted(FACES["sans-grotesque"].shape("ш"), columns, 6).sound == sound
