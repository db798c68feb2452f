"""A Latin font as a designer ships one, with hints, kerning, a ligature and a mark."""

import io
import string

from fontTools.cffLib import FDArrayIndex, FDSelect, FontDict
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from fontTools.ttLib.tables.ttProgram import Program
from fontTools.varLib import build

from glyphsmith import assets

CHARS = string.ascii_letters + string.digits + " .,-é\u0301"
KERNING = {("A", "T"): -90, ("T", "o"): -110}
OPEN = "Licensed under the SIL Open Font License, Version 1.1."


def _name(char):
    return f"u{ord(char):04X}"


def _program(assembly):
    (program := Program()).fromAssembly(assembly)
    return program


def latin_font(
    kind="glyf",
    em=1000,
    *,
    family="Harbour",
    style="Regular",
    width=0.9,
    cell=None,
    capitals=False,
    layout=True,
    notice="Copyright 2020 The Harbour Authors.",
    licence=OPEN,
):
    """Its letters are smaller and narrower than any content face's. `kind` is glyf, CFF or CID."""
    face = TTFont(assets.FACES / "sans-grotesque.woff2")
    glyphs, cmap = face.getGlyphSet(), face.getBestCmap()
    scale = 0.9 * em / face["head"].unitsPerEm
    shown = {".notdef": "O", **{_name(char): char for char in CHARS}, "f_i": "h"}
    if kind == "CID":
        shown = {f"cid{n:05}" if n else name: shown[name] for n, name in enumerate(shown)}
    names = dict(zip([".notdef", *CHARS, "fi"], shown, strict=True))
    drawn, metrics = {}, {}
    for name, char in shown.items():
        glyph = glyphs[cmap[ord((char.upper() if capitals else char).strip() or "-")]]
        across = scale * width
        if cell and glyph.width:
            across = min(across, cell / glyph.width)
        advance = cell if cell and glyph.width else round(glyph.width * across)
        glyph.draw(recording := DecomposingRecordingPen(glyphs))
        if char == " ":
            recording.value = []
        matrix = (across, 0, 0, scale, (advance - glyph.width * across) / 2, 0)
        recording.replay(TransformPen(bounds := BoundsPen(None), matrix))
        metrics[name] = (advance, round(bounds.bounds[0]) if bounds.bounds else 0)
        if kind == "glyf":
            pen = TTGlyphPen(None)
            recording.replay(TransformPen(Cu2QuPen(pen, 1, "glyf" not in face), matrix))
            drawn[name] = pen.glyph()
            drawn[name].program = _program("PUSHB[ ] 0 MDAP[1]" * (char != " "))
        else:
            pen = T2CharStringPen(advance - 400, None)
            recording.replay(TransformPen(pen, matrix))
            drawn[name] = pen.getCharString()

    builder = FontBuilder(em, isTTF=kind == "glyf")
    font = builder.font
    builder.setupGlyphOrder(list(shown))
    builder.setupCharacterMap({ord(char): names[char] for char in CHARS})
    if kind == "glyf":
        builder.setupGlyf(drawn)
        metrics = {name: (metrics[name][0], getattr(drawn[name], "xMin", 0)) for name in drawn}
        font["prep"] = newTable("prep")
        font["prep"].program = _program("PUSHB[ ] 4 SCANTYPE[ ]")
        font["maxp"].maxStackElements = font["maxp"].maxSizeOfInstructions = 8
    else:
        builder.setupCFF(family, {}, drawn, {"nominalWidthX": 400})
        if kind == "CID":
            _key_by_number(font)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=round(0.9 * em), descent=round(-0.25 * em))
    builder.setupNameTable(
        {
            "copyright": notice,
            "familyName": family,
            "styleName": style,
            "fullName": f"{family} {style}",
            "version": "Version 1.000",
            "licenseDescription": licence,
        },
        mac=False,
    )
    builder.setupOS2(
        version=4,
        fsType=0 if licence == OPEN else 4,
        fsSelection=64,
        sTypoAscender=round(0.9 * em),
        sTypoDescender=round(-0.25 * em),
        usWinAscent=round(0.9 * em),
        usWinDescent=round(0.25 * em),
    )
    builder.setupPost(isFixedPitch=bool(cell))
    pairs = {(names[a], names[b]): n * em // 1000 for (a, b), n in KERNING.items() if not cell}
    if layout:
        kerning = "".join(f"pos {a} {b} {amount};" for (a, b), amount in pairs.items())
        addOpenTypeFeaturesFromString(
            font,
            f"""languagesystem DFLT dflt; languagesystem latn dflt;
            markClass {names[CHARS[-1]]} <anchor -{em // 5} {em // 2}> @top;
            feature liga {{ sub {names["f"]} {names["i"]} by {names["fi"]}; }} liga;
            feature aalt {{ sub {names["a"]} by {names["b"]}; }} aalt;
            feature kern {{ {kerning} }} kern;
            feature mark {{ pos base {names["x"]} <anchor 123 {em // 2}> mark @top; }} mark;""",
        )
    else:
        font["kern"], table = newTable("kern"), KernTable_format_0()
        table.coverage, table.tupleIndex, table.kernTable = 1, None, pairs
        font["kern"].version, font["kern"].kernTables = 0, [table]
    return TTFont(io.BytesIO(saved(font)))


def _key_by_number(font):
    top = font["CFF "].cff[0]
    top.ROS, top.CIDCount = ("Adobe", "Identity", 0), len(top.charset)
    top.FDArray, top.FDSelect, entry = FDArrayIndex(), FDSelect(format=3), FontDict()
    top.FDSelect.gidArray, entry.Private = [0] * len(top.charset), top.Private
    top.FDArray.append(entry)
    del top.Private


def variable_font():
    """Its default is the narrowest, and is not the Regular."""
    space = DesignSpaceDocument()
    space.addAxisDescriptor(tag="wdth", name="width", minimum=60, default=60, maximum=120)
    for width in (60, 120):
        space.addSourceDescriptor(font=latin_font(width=width / 100), location={"width": width})
    for name, width in (("Narrow", 60), ("Regular", 90), ("Wide", 120)):
        space.addInstanceDescriptor(styleName=name, location={"width": width})
    return build(space)[0]


def saved(font):
    font.save(data := io.BytesIO())
    return data.getvalue()
