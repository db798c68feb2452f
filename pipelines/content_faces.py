"""Remake the packaged content faces from the corpus. Run pipelines.corpus first."""

import io
import json
import shutil
import string
import tomllib
import unicodedata
from collections.abc import Iterable

import numpy as np
import pathops
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampSinceEpoch
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTCollection, TTFont
from joblib import Parallel, delayed

from glyphsmith.charsets import (
    ASCII,
    GREEK,
    JAMO,
    NATIONAL_SETS,
    RUSSIAN,
    is_blank,
    is_mark,
    is_wide,
    span,
    training_scripts,
)
from glyphsmith.frame import IDEOGRAPH_MIDDLE_UNITS, UNITS_PER_EM, Box
from glyphsmith.language import languages, parse_languages
from glyphsmith.raster.face import Face
from pipelines import ASSETS, ROOT, packaged_font

FOLDER = ASSETS / "faces"
LATIN = ASCII + span(0xA1, 0xAC) + span(0xAE, 0x17F) + "‐–—‘’‚“”„†‡•…‰‹›€™−₽№"
ALPHABET = LATIN + span(0x1CD, 0x1DC) + span(0x386, 0x3CE) + GREEK + span(0x400, 0x45F) + "Ґґ"
KOREAN = training_scripts()["hangul"] + JAMO + GREEK
"""From KS X 1001. Its Greek is that of the fallback font in `evaluate`."""
CENTRED = "，。、．；：！？"
"""In Traditional Chinese."""

# Name: source file. The name's first word is the genre, which links alphabets to CJK faces.
# The sources' own names are not used, because some are reserved.
ALPHABETS = {
    "sans-humanist": "NotoSans-Regular.ttf",
    "sans-humanist-bold": "NotoSans-Bold.ttf",
    "sans-humanist-italic": "NotoSans-Italic.ttf",
    "sans-humanist-bold-italic": "NotoSans-BoldItalic.ttf",
    "sans-warm-light": "Lato-Light.ttf",
    "sans-warm": "Lato-Medium.ttf",
    "sans-warm-black": "Lato-Black.ttf",
    "sans-grotesque-light": "Inter-ExtraLight.otf",
    "sans-grotesque": "Inter-Regular.otf",
    "sans-grotesque-bold": "Inter-Bold.otf",
    "sans-grotesque-black": "Inter-Black.otf",
    "sans-humanist-light": "NotoSans-Light.ttf",
    "sans-condensed": "NotoSans-Condensed.ttf",
    "sans-condensed-bold": "NotoSans-ExtraCondensedBold.ttf",
    "sans-square": "Jura-Bold.otf",
    "sans-flared": "LinBiolinum_R.otf",
    "sans-school": "Andika-Regular.ttf",
    "sans-school-bold": "Andika-Bold.ttf",
    "sans-typewriter": "FantasqueSansMono-Regular.otf",
    "serif-text": "NotoSerif-Regular.ttf",
    "serif-text-bold": "NotoSerif-Bold.ttf",
    "serif-text-italic": "NotoSerif-Italic.ttf",
    "serif-text-bold-italic": "NotoSerif-BoldItalic.ttf",
    "serif-condensed": "NotoSerif-Condensed.ttf",
    "serif-display": "NotoSerifDisplay-Regular.ttf",
    "serif-display-bold": "NotoSerifDisplay-Bold.ttf",
    "serif-modern": "cmunrm.ttf",
    "serif-modern-bold": "cmunbx.ttf",
    "serif-modern-italic": "cmunti.ttf",
    "serif-slab": "cmunorm.ttf",
    "serif-typewriter": "cmuntt.ttf",
    "serif-old-style": "LinLibertine_R.otf",
    "serif-old-style-italic": "LinLibertine_RI.otf",
    "serif-black": "Vollkorn-Black.ttf",
    "hand-pen": "LXGWWenKai-Bold.ttf",
    "hand-sign": "lobster.otf",
}
LATIN_ONLY = {
    "sans-geometric": "LeagueSpartan-Medium.otf",
    "sans-round": "Quicksand-Medium.ttf",
    "sans-round-narrow": "Dosis-Medium.otf",
    "hand-comic": "ComicNeue-Bold.otf",
    "hand-marker": "NanumPen.ttf",
    "hand-note": "YOzBSP.ttf",
    "hand-brush": "KaushanScript-Regular.otf",
    "hand-script": "DancingScript-Bold.otf",
}
# Name: the sources of its Chinese and its Japanese forms.
CJK = {
    "sans-cjk": ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Regular.ttc"),
    "sans-cjk-light": ("NotoSansCJK-Thin.ttc", "NotoSansCJK-Thin.ttc"),
    "sans-cjk-black": ("NotoSansCJK-Black.ttc", "NotoSansCJK-Black.ttc"),
    "serif-cjk": ("NotoSerifCJK-Regular.ttc", "NotoSerifCJK-Regular.ttc"),
    "serif-cjk-bold": ("NotoSerifCJK-Bold.ttc", "NotoSerifCJK-Bold.ttc"),
    "hand-cjk": ("LXGWWenKai-Regular.ttf", "KleeOne-SemiBold.ttf"),
}

QUIRKY = ("square", "flared", "typewriter", "slab", "sign")
FLOATING = ("hand-marker", "hand-brush", "hand-script")
"""Their letters do not stand on the baseline."""
STANDING = "ABCDEFHIKLMNOPRSTUVWXabcdehiklmnorstuvwx0123456789.!?:&"
HAND_CJK_ZOOM = 1.06
NOTICES = tomllib.loads((ROOT / "fonts/notices.toml").read_text("utf-8"))
_DATE = timestampSinceEpoch(1_767_225_600)


def source_font(file: str, region: str = "") -> tuple[TTFont, Face]:
    path, index = packaged_font(file), 0
    if path.suffix == ".ttc":
        families = [font["name"].getBestFamilyName() for font in TTCollection(path, lazy=True)]
        index = next(n for n, family in enumerate(families) if family.endswith(f"CJK {region}"))
    return TTFont(path, fontNumber=index, lazy=True), Face(path.read_bytes(), index)


def family(file: str) -> str:
    return str(source_font(file, "SC")[0]["name"].getBestFamilyName())


def notice(file: str) -> str:
    listed = next((text for start, text in NOTICES.items() if file.startswith(start)), None)
    return listed or " ".join(source_font(file, "SC")[0]["name"].getDebugName(0).split())


def adjustment(name: str, char: str, box: Box, baseline: float) -> tuple[float, ...]:
    """An affine map that gives a handwritten face the size and baseline that fitting expects."""
    if name == "hand-cjk-zh-Hant" and char in CENTRED:
        return (1, 0, 0, 1, UNITS_PER_EM / 2 - box.centre_x, IDEOGRAPH_MIDDLE_UNITS - box.centre_y)
    if name.startswith("hand-cjk") and is_wide(char):
        grown = HAND_CJK_ZOOM - 1
        return (
            HAND_CJK_ZOOM,
            0,
            0,
            HAND_CJK_ZOOM,
            -grown * UNITS_PER_EM / 2,
            -grown * IDEOGRAPH_MIDDLE_UNITS,
        )
    if name in FLOATING:
        return (1, 0, 0, 1, 0, -8 - (box.bottom if char in STANDING else baseline))
    return (1, 0, 0, 1, 0, 0)


def write_subset(file: str, region: str, chars: set[str], name: str) -> str:
    """Write bare outlines on a 1000-unit em, without overlaps, under a new name."""
    font, face = source_font(file, region)
    scale = UNITS_PER_EM / font["head"].unitsPerEm
    glyphs, names = font.getGlyphSet(), font.getBestCmap()
    charstrings, metrics = (
        {".notdef": T2CharStringPen(None, None).getCharString()},
        {".notdef": (0, 0)},
    )
    cmap = {}
    baseline = np.median([face.shape(face.glyph_id(char)).box.bottom for char in STANDING])
    for code in sorted(ord(char) for char in chars if ord(char) in names and not is_blank(char)):
        path = pathops.Path()
        glyphs[names[code]].draw(
            TransformPen(path.getPen(glyphSet=glyphs), (scale, 0, 0, scale, 0, 0))
        )
        path.simplify(clockwise=False)
        if path.area > 0:
            path = path.transform(*adjustment(name, chr(code), Box(*path.bounds), baseline))
            pen = T2CharStringPen(None, None)
            path.draw(pen)
            cmap[code] = glyph = f"u{code:04X}"
            charstrings[glyph] = pen.getCharString()
            metrics[glyph] = (round(glyphs[names[code]].width * scale), round(path.bounds[0]))
    builder = FontBuilder(UNITS_PER_EM, isTTF=False)
    builder.updateHead(created=_DATE, modified=_DATE)
    builder.setupGlyphOrder(list(charstrings))
    builder.setupCharacterMap(cmap)
    builder.setupCFF(f"glyphsmith-{name}", {}, charstrings, {})
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable(
        {
            "familyName": f"glyphsmith {name}",
            "styleName": "Regular",
            "copyright": notice(file),
            "licenseDescription": "SIL Open Font License, Version 1.1",
        },
        mac=False,
    )
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.font.flavor, builder.font.recalcTimestamp = "woff2", False
    data = io.BytesIO()
    builder.save(data)
    (FOLDER / f"{name}.woff2").write_bytes(data.getvalue())
    return f"{name}.woff2"


def differs(char: str, first: Face, second: Face) -> bool:
    """Whether the second face draws the character visibly otherwise than the first."""
    if not first.glyph_id(char):
        return True
    a, b = (face.framed(face.glyph_id(char)).astype(int) for face in (first, second))
    return bool((np.abs(a - b) > 200).sum() > 0.01 * (a > 127).sum())


def wanted(cjk: bool) -> set[str]:
    """What the languages need, apart from letters that are built from a base and marks."""
    chosen = [language for language in languages() if language.is_cjk == cjk]
    listed = "".join(char for language in chosen for char in language.characters)
    return {
        part
        for char in set(listed)
        for part in (char if is_wide(char) else unicodedata.normalize("NFD", char))
    }


def alphabet_entry(name: str, file: str, chars: Iterable[str]) -> dict[str, object]:
    files = {"": write_subset(file, "", set(chars), name)}
    return {
        "name": name,
        "files": files,
        "families": [family(file)],
        "notices": [notice(file)],
        "quirky": name.endswith(QUIRKY),
    }


def cjk_entry(name: str, chinese_file: str, japanese_file: str) -> dict[str, object]:
    _, chinese_face = source_font(chinese_file, "SC")
    _, japanese_face = source_font(japanese_file, "JP")
    zh, ja = (set(NATIONAL_SETS[region]()) - set(ALPHABET) for region in ("zh", "ja"))
    own = {
        char
        for char in ja
        if japanese_face.glyph_id(char)
        and (char not in zh or differs(char, chinese_face, japanese_face))
    }
    # The face's own letters are what samples are compared with.
    base = set(zh | (ja - own)) | set(string.ascii_letters + string.digits + RUSSIAN)
    # The last file holds the Traditional forms that differ, and all that the others lack.
    _, traditional_face = source_font(chinese_file, "TC")
    (traditional,) = parse_languages("zh-Hant")
    held = dict.fromkeys(own, japanese_face)
    held |= {char: chinese_face for char in base if chinese_face.glyph_id(char)}
    rest = (wanted(True) - held.keys() - set(KOREAN)) | set(CENTRED)
    rest |= {
        char
        for char in traditional.characters & held.keys()
        if is_wide(char) and differs(char, held[char], traditional_face)
    }
    files = {
        "zh": write_subset(chinese_file, "SC", base, f"{name}-zh"),
        "ja": write_subset(japanese_file, "JP", own, f"{name}-ja"),
        "ko": write_subset(chinese_file, "KR", set(KOREAN), f"{name}-ko"),
        "zh-Hant": write_subset(chinese_file, "TC", rest - set(ALPHABET), f"{name}-zh-Hant"),
    }
    return {
        "name": name,
        "files": files,
        "families": sorted({family(chinese_file), family(japanese_file)}),
        "notices": sorted({notice(chinese_file), notice(japanese_file)}),
    }


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    alphabet = set(ALPHABET) | wanted(False) | set(span(0x300, 0x315))
    latin = set(LATIN) | {char for char in alphabet if is_mark(char)}
    jobs = [delayed(alphabet_entry)(name, file, alphabet) for name, file in ALPHABETS.items()]
    jobs += [delayed(alphabet_entry)(name, file, latin) for name, file in LATIN_ONLY.items()]
    jobs += [delayed(cjk_entry)(name, *files) for name, files in CJK.items()]
    entries = Parallel(n_jobs=-1)(jobs)
    (FOLDER / "faces.json").write_text(
        json.dumps(entries, indent=1, ensure_ascii=False) + "\n", "utf-8"
    )
    size = sum(path.stat().st_size for path in FOLDER.iterdir())
    print(f"{len(entries)} faces, {size / 2**20:.1f} MiB, in {FOLDER}")


if __name__ == "__main__":
    main()
