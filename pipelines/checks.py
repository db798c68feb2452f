"""Independent checks on finished fonts, for the tests and for pipelines.extensions."""

import html
import io
import json
import os
import shutil
import string
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ots
import shaperglot
import uharfbuzz
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont, woff2
from playwright.sync_api import Page, sync_playwright

from glyphsmith.raster.face import Face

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


def sanitizer_messages(path: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        run = ots.sanitize(str(path), f"{scratch}/out", capture_output=True, text=True)
    return [*run.stderr.splitlines(), *["ERROR: refused"] * bool(run.returncode)]


def program(name: str) -> str | None:
    """A variable such as FONTBAKERY or CHROMIUM names one that is not on the path."""
    return os.environ.get(name.upper()) or shutil.which(name)


def _output(name: str, *arguments: str | Path) -> str:
    command = [program(name) or name, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout


def fontconfig_languages(path: Path) -> set[str]:
    return set(_output("fc-query", "--format=%{lang}", path).split("|"))


def shaperglot_failures(path: Path, language: str) -> list[str]:
    result = shaperglot.Checker(str(path)).check(shaperglot.Languages()[language])
    return [failure.message for failure in result.fails]


def browser_fonts(font: Path, texts: Mapping[str, str], picture: Path) -> set[str]:
    """The PostScript names of the fonts that Chromium draws these texts with, by language."""
    rows = "".join(f"<p lang={code}>{html.escape(text)}</p>" for code, text in texts.items())
    style = f"@font-face {{font-family: Made; src: url({font.as_uri()})}} p {{font: 40px Made}}"
    (file := picture.with_suffix(".html")).write_text(
        f"<meta charset=utf-8><style>{style}</style>{rows}", "utf-8"
    )
    with browser_page(file) as page:
        page.screenshot(path=picture)
        return fonts_drawing(page, "p")


@contextmanager
def browser_page(file: Path) -> Iterator[Page]:
    """In headless Chromium, with its fonts loaded."""
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto(file.as_uri())
        page.evaluate("document.fonts.ready")
        yield page


def fonts_drawing(page: Page, selector: str) -> set[str]:
    """The PostScript names of the fonts that the text of these elements really has."""
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    nodes = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": selector})["nodeIds"]
    return {
        font["postScriptName"]
        for node in nodes
        for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
    }


def fontbakery_failures(font: bytes) -> set[str]:
    """The checks of the universal profile that fail or crash, each with its code.

    fontbakery pins old libraries, so it lives in a venv of its own.
    """
    with tempfile.TemporaryDirectory() as scratch:
        # Some checks go by the file's name.
        path = Path(scratch, "Font.otf" if font.startswith(b"OTTO") else "Font.ttf")
        path.write_bytes(font)
        report = Path(scratch, "report.json")
        _output("fontbakery", "check-universal", "--skip-network", "--json", report, path)
        sections = json.loads(report.read_bytes())["sections"]
    return {
        f"{check['key'][1].strip('<>').partition(':')[2]} ({log['message']['code']})"
        for section in sections
        for check in section["checks"]
        for log in check["logs"]
        if log["status"] in ("FAIL", "ERROR", "FATAL")
    }


def shaped(
    font: bytes, text: str, features: Any = None, **properties: str
) -> list[tuple[int, ...]]:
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
    # A blank letter counts as missing, and is meant to change.
    held = set(filter(Face(old).has_ink, map(chr, range(0x330))))
    letters = [char for char in string.printable[:94] if char in held]
    text = " ".join(a + b for a in letters for b in letters)
    text += " " + " ".join(word for word in _WORDS.split() if set(word) <= held)
    optional = dict.fromkeys(("smcp", "onum", "dlig", "ss01"), True)
    for features, language in ((None, "en"), (optional, "en"), (None, "tr")):
        if shaped(old, text, features, language=language) != shaped(
            new, text, features, language=language
        ):
            found.append(f"shaping in {language}{' with features' * bool(features)}")
    same_kind = ("glyf" in before) == ("glyf" in after)
    old_glyphs, new_glyphs = before.getGlyphSet(), after.getGlyphSet()
    for a, b in zip(before.getGlyphOrder(), after.getGlyphOrder(), strict=False):
        if old_glyphs[a].width != new_glyphs[b].width:
            found.append(f"advance of {a}")
        if same_kind and _drawing(old_glyphs, a) != _drawing(new_glyphs, b):
            found.append(f"outline of {a}")
        if same_kind and "glyf" in before and _hints(before, a) != _hints(after, b):
            found.append(f"hints of {a}")
    if same_kind:
        hinting = (tag for tag in ("fpgm", "prep", "cvt ", "gasp") if tag in before)
        found += [tag for tag in hinting if before.reader[tag] != after.reader[tag]]
    return found


def _hints(font: TTFont, name: str) -> bytes:
    program = getattr(font["glyf"][name], "program", None)
    return program.getBytecode() if program else b""


def _drawing(glyphs: Any, name: str) -> list[Any]:
    glyphs[name].draw(pen := DecomposingRecordingPen(glyphs))
    return list(pen.value)
