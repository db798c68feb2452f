"""Independent checks on finished fonts, for the tests and for pipelines.extensions."""

import io
import json
import os
import shutil
import string
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import ots
import uharfbuzz
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont, woff2

_LINE_METRICS = {
    "hhea": ("ascent", "descent", "lineGap"),
    "OS/2": ("sTypoAscender", "sTypoDescender", "sTypoLineGap", "fsType"),
    "head": ("unitsPerEm",),
}
_WORDS = "office affluent fjord Thy 1/2 -> != x\u0301 q\u0323\u0308 T\u0304\u0301o ñé"


def plain_bytes(path: Path) -> bytes:
    data = io.BytesIO(path.read_bytes())
    if not data.getvalue().startswith(b"wOF"):
        return data.getvalue()
    woff2.decompress(data, plain := io.BytesIO())
    return plain.getvalue()


def sanitizer_errors(path: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        run = ots.sanitize(str(path), f"{scratch}/out", capture_output=True, text=True)
    return [line for line in run.stderr.splitlines() if not line.startswith("WARNING")]


def fontbakery() -> str | None:
    """It pins old libraries, so it lives in a venv of its own. FONTBAKERY names its command."""
    return os.environ.get("FONTBAKERY") or shutil.which("fontbakery")


def fontbakery_failures(path: Path) -> set[str]:
    """The checks of the universal profile that fail or crash, each with its code."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        options = ["--skip-network", "--no-progress", "--json", str(report)]
        subprocess.run([str(fontbakery()), "check-universal", *options, path], capture_output=True)
        sections = json.loads(report.read_bytes())["sections"]
    return {
        f"{check['key'][1].strip('<>').partition(':')[2]} ({log['message']['code']})"
        for section in sections
        for check in section["checks"]
        for log in check["logs"]
        if log["status"] in ("FAIL", "ERROR", "FATAL")
    }


def shaped(font: bytes, text: str, features: Any = None, **properties: str) -> list[tuple[int, ...]]:
    """Glyph, advances and offsets, as HarfBuzz gives them for a `language` and `direction`."""
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    for name, value in ({"language": "en"} | properties).items():
        setattr(buffer, name, value)
    buffer.guess_segment_properties()
    uharfbuzz.shape(uharfbuzz.Font(uharfbuzz.Face(font)), buffer, features)
    return [
        (glyph.codepoint, at.x_advance, at.y_advance, at.x_offset, at.y_offset)
        for glyph, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    ]


def changes(old: bytes, new: bytes) -> list[str]:
    """What extending a font changed that it should have kept."""
    before, after = (TTFont(io.BytesIO(data)) for data in (old, new))
    found = [
        f"{tag}.{field}"
        for tag, fields in _LINE_METRICS.items()
        for field in fields
        if getattr(before[tag], field) != getattr(after[tag], field)
    ]
    held = {chr(code) for code in before.getBestCmap()}
    letters = [char for char in string.printable[:94] if char in held]
    text = " ".join(a + b for a in letters for b in letters)
    text += " " + " ".join(word for word in _WORDS.split() if set(word) <= held)
    optional = dict.fromkeys(("smcp", "onum", "dlig", "ss01"), True)
    for features, language in ((None, "en"), (optional, "en"), (None, "tr")):
        if shaped(old, text, features, language=language) != shaped(new, text, features, language=language):
            found.append(f"shaping in {language}{' with features' * bool(features)}")
    same_kind = ("glyf" in before) == ("glyf" in after)
    old_glyphs, new_glyphs = before.getGlyphSet(), after.getGlyphSet()
    for a, b in zip(before.getGlyphOrder(), after.getGlyphOrder(), strict=False):
        if old_glyphs[a].width != new_glyphs[b].width:
            found.append(f"advance of {a}")
        if same_kind and _drawing(old_glyphs, a) != _drawing(new_glyphs, b):
            found.append(f"outline of {a}")
        if same_kind and "glyf" in before and before["glyf"][a] != after["glyf"][b]:
            found.append(f"hints of {a}")
    if same_kind:
        hinting = (tag for tag in ("fpgm", "prep", "cvt ", "gasp") if tag in before)
        found += [tag for tag in hinting if before.reader[tag] != after.reader[tag]]
    return found


def _drawing(glyphs: Any, name: str) -> list[Any]:
    glyphs[name].draw(pen := DecomposingRecordingPen(glyphs))
    return list(pen.value)
