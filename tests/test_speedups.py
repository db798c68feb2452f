"""The cache, the workers and the fast encoders change nothing but the time."""

import io
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
import torch
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from joblib.externals import loky

import glyphsmith
from glyphsmith import assets, cache, workers
from glyphsmith.field import REACH_UNITS, field_of, values_at
from glyphsmith.fit.edges import Edges
from glyphsmith.gan.inference import Enlarger, tensor_of
from glyphsmith.gan.modelfile import load_model
from glyphsmith.gan.stylist import Stylist
from glyphsmith.gan.upscaler import Upscaler
from glyphsmith.glyph import Glyph, Outline
from glyphsmith.lettering.spacing import Spacing
from glyphsmith.lettering.typeface import Typeface
from glyphsmith.opentype.builder import Builder
from glyphsmith.opentype.formats import Formats
from glyphsmith.opentype.names import Names
from glyphsmith.workflows import drawings
from tests.conftest import EXAMPLES
from tests.shapes import circle, rectangle, shape


def font_bytes(style, **options):
    options = {"text": "永あЖ", **options}
    return glyphsmith.make_font(style, output=style.parent / "a.ttf", **options).font.read_bytes()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GLYPHSMITH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_repeat_learns_nothing_again_and_gives_the_same_bytes(style, folder, monkeypatch):
    first = font_bytes(style)
    with monkeypatch.context() as patch:
        patch.setattr(drawings, "given_in", lambda *_: pytest.fail("read again"))
        patch.setattr(Stylist, "_learned", lambda *_: pytest.fail("learned again"))
        assert font_bytes(style) == first
        assert font_bytes(style, text="国Я", weight=1.1) != first
    shutil.copy(EXAMPLES / "poster" / "U+0048.png", style)
    changed = font_bytes(style)
    monkeypatch.setenv("GLYPHSMITH_CACHE", "")
    assert first != changed == font_bytes(style)


def test_a_damaged_foreign_full_or_unwritable_cache_only_costs_time(folder, monkeypatch):
    assert [cache.remembered("key", lambda n=n: n) for n in (1, 2)] == [1, 1]
    (entry,) = folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:3])
    assert [cache.remembered("key", lambda n=n: n) for n in (3, 4)] == [3, 3]
    with monkeypatch.context() as patch:
        patch.setattr(os, "getuid", lambda: entry.stat().st_uid + 1)
        assert cache.remembered("key", lambda: 7) == 7
    os.utime(entry, (0, 0))
    (folder / "mine.txt").write_text("not an entry")
    monkeypatch.setattr(cache, "_MOST_BYTES", entry.stat().st_size)
    cache.remembered("other", lambda: 5)
    assert not entry.exists()
    assert len(list(folder.iterdir())) == 2
    monkeypatch.setenv("GLYPHSMITH_CACHE", str(folder / "mine.txt" / "cache"))
    assert cache.remembered("key", lambda: 6) == 6


def test_workers_give_the_same_bytes(style, monkeypatch):
    options = {"content_fonts": assets.FACES / "serif-slab.woff2"}
    alone, counts = font_bytes(style, **options), []
    monkeypatch.setattr(workers, "_LEAST_GLYPHS", 0)
    monkeypatch.setattr(loky, "cpu_count", lambda **_: 2)

    def count(description, *_):
        if description == "Making glyphs":
            counts.append(len(worker_processes(psutil.Process()) - before))

    before = worker_processes(psutil.Process())
    assert font_bytes(style, progress=count, **options) == alone
    assert set(counts) == {2}
    assert worker_processes(psutil.Process()) <= before


def worker_processes(parent):
    return {child for child in parent.children() if "--process-name" in child.cmdline()}


def test_workers_do_without_torch():
    code = "import sys, glyphsmith.workflows.geometry; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.skipif(sys.platform == "win32" or loky.cpu_count() < 2, reason="needs workers")
@pytest.mark.parametrize("blow", ["Ctrl-C", "kill", "lost worker"])
def test_a_run_that_is_stopped_leaves_no_process_and_no_file(style, blow):
    earlier = font_bytes(style)
    before = set(style.parent.rglob("*"))
    # It has no main guard, which workers that ran the script again would need.
    (script := style / ".run.py").write_text(
        # A shell's background jobs inherit a deafness to Ctrl-C.
        "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from glyphsmith import cli\ncli._LOG_SECONDS = 0\ncli.main()"
    )
    command = [sys.executable, script, "make-font", style, "--langs", "zh", "-o", "a.ttf"]
    run = psutil.Popen(
        command, cwd=style.parent, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    next(line for line in run.stderr if "Making glyphs" in line and "left" in line)
    children = run.children(recursive=True)
    if blow == "Ctrl-C":
        os.killpg(run.pid, signal.SIGINT)
    else:
        (run if blow == "kill" else worker_processes(run).pop()).kill()
    messages = run.stderr.read()  # until every process has closed it
    assert run.wait() != 0
    if blow != "kill":
        assert "Traceback" not in messages
        assert ("Aborted" if blow == "Ctrl-C" else "worker process was killed") in messages
    time.sleep(0.2)
    assert all(not child.is_running() or child.status() == "zombie" for child in children)
    assert set(style.parent.rglob("*")) == before | {script}
    assert (style.parent / "a.ttf").read_bytes() == earlier


def test_the_upscaler_read_at_edges_agrees_with_its_whole_field():
    glyphs = [shape(rectangle(200, 0, 300, 700)), shape(circle(500, 400, 250))]
    guides = np.stack([field_of(glyph) for glyph in glyphs])
    changes = 8 * np.sin(np.mgrid[:2, :64, :64].sum(0) / 5, dtype=np.float32)
    places = [Edges(glyph).middles for glyph in glyphs]
    with torch.no_grad():
        fields = load_model(assets.UPSCALER, Upscaler).guided(*map(tensor_of, (changes, guides)))
    found = Enlarger().guided(changes, guides, places)
    for field, points, values in zip(fields.numpy() * REACH_UNITS, places, found, strict=True):
        assert values == pytest.approx(values_at(field, points), abs=0.3)
        assert np.ptp(values) > 8


# Steps at the limits of each number format
STEPS = st.sampled_from([0, 1, 107, 108, 255, 256, 1131, 1132]).flatmap(
    lambda size: st.sampled_from([size, -size])
)
POINTS = st.tuples(STEPS, STEPS).filter(any)
CONTOURS = st.lists(st.lists(POINTS, min_size=3, max_size=3) | POINTS, min_size=2, max_size=20)


def contour_of(steps):
    """A line for a step, a curve for three, and a line back."""
    here, segments = np.array([3.0, 5.0]), []
    for step in steps:
        moves = np.cumsum([(0, 0), *(step if len(step) == 3 else [(0, 0), step, (0, 0)])], 0)
        segments.append(here + moves)
        here = segments[-1][3]
    return np.array([*segments, [here, here, segments[0][0], segments[0][0]]])


@given(st.lists(st.lists(CONTOURS, min_size=1, max_size=2), min_size=1, max_size=3))
def test_fonttools_reads_back_what_the_encoders_wrote(drawings):
    outlines = [Outline(tuple(map(contour_of, drawing))) for drawing in drawings]
    glyphs = {char: Glyph(outline, 1300) for char, outline in zip("ABC", outlines, strict=False)}
    formats = Formats(Builder(Typeface(glyphs, Spacing.of({}, 0)), Names("A")))
    cubic, quadratic = (TTFont(io.BytesIO(formats.compiled(q))) for q in (False, True))
    for char, glyph in glyphs.items():
        wanted = []
        for contour in glyph.outline.contours:
            wanted += [("moveTo", (tuple(contour[0, 0]),))]
            for a, b, c, d in (map(tuple, segment) for segment in contour[:-1]):
                wanted += [("lineTo", (d,)) if (a, c) == (b, d) else ("curveTo", (b, c, d))]
            wanted += [("closePath", ())]
        cubic.getGlyphSet()[char].draw(pen := RecordingPen())
        assert pen.value == wanted
        points, ends, flags = quadratic["glyf"][char].getCoordinates(quadratic["glyf"])
        corners = [point for point, flag in zip(points, flags, strict=True) if flag & 1]
        assert corners == [tuple(p) for c in glyph.outline.contours for p in c[::-1, 3]]
        assert len(ends) == len(glyph.outline.contours)
