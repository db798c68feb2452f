"""Extend real Debian fonts, check each result, and picture some: pipelines.extensions [NAME...]

Needs apt, the [test] extra, and fontbakery (see pipelines.checks).
"""

import io
import sys
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image

import glyphsmith
from glyphsmith.charsets import KANA
from glyphsmith.language import parse_languages
from glyphsmith.opentype.opening import static_font
from glyphsmith.proof.specimen import Paragraph, typeset
from glyphsmith.raster.face import Face
from pipelines import ROOT, WORK, checks, packaged_font
from pipelines.corpus import unpack

# Package: a file in it. None of these families was trained on or is a content face.
FONTS = {
    "fonts-3270": "3270-Regular.ttf",
    "fonts-adf-accanthis": "AccanthisADFStd-Italic.otf",
    "fonts-adf-gillius": "GilliusADF-Bold.otf",
    "fonts-aenigma": "visitor2.ttf",
    "fonts-averia-serif-gwf": "AveriaSerifGWF-Regular.ttf",
    "fonts-b612": "B612Mono-Regular.otf",
    "fonts-cabin": "Cabin-Regular.otf",
    "fonts-cantarell": "Cantarell-Thin.otf",
    "fonts-cardo": "Cardo104s.ttf",
    "fonts-crosextra-caladea": "Caladea-Regular.ttf",
    "fonts-crosextra-carlito": "Carlito-Regular.ttf",
    "fonts-dustin": "Domestic_Manners.ttf",
    "fonts-eurofurence": "eurof55.ttf",
    "fonts-fanwood": "Fanwood.otf",
    "fonts-firacode": "FiraCode-Regular.woff2",
    "fonts-goudybookletter": "GoudyBookletter1911.otf",
    "fonts-hack": "hack-regular-subset.woff",
    "fonts-hermit": "Hermit-medium.otf",
    "fonts-inconsolata": "Inconsolata.otf",
    "fonts-isabella": "Isabella.ttf",
    "fonts-karla": "Karla[[]wght].ttf",
    "fonts-liberation2": "LiberationSerif-Italic.ttf",
    "fonts-lindenhill": "LindenHill.otf",
    "fonts-ocr-b": "OCRB.otf",
    "fonts-okolaks": "okolaksRegular.ttf",
    "fonts-opendin": "OSP-DIN.ttf",
    "fonts-opendyslexic": "OpenDyslexic-Regular.otf",
    "fonts-oxygen": "Oxygen-Sans.ttf",
    "fonts-prociono": "Prociono.otf",
    "fonts-quattrocento": "Quattrocento-Regular.otf",
    "fonts-rufscript": "Rufscript010.ttf",
    "fonts-sora": "Sora-Regular.otf",
    "fonts-staypuft": "StayPuft.ttf",
    "fonts-texgyre": "texgyrebonum-bold.otf",
    "fonts-tomsontalks": "TomsonTalks.ttf",
    "ttf-bitstream-vera": "Vera.ttf",
}
LANGUAGES = "ru,el,pl,vi,ja"
SHOWN = "Hamburg Съешь же ещё булок Ελλάδα Łódź Việt あア永国。"
PICTURED = ("cabin", "cardo", "crosextra-caladea", "hermit", "karla", "quattrocento", "rufscript")
FOLDER = WORK / "extensions"


def problems(source: Path, fonts: tuple[Path, ...]) -> list[str]:
    """Only those that the source does not have itself."""
    old = checks.plain_bytes(source)
    if "fvar" in TTFont(io.BytesIO(old)):
        old = static_font(source, None, None)[0]
    known = {*checks.sanitizer_messages(source), *checks.fontbakery_failures(old)}
    if any("failed-dependencies" in failure for failure in known):  # it could not open the file
        known |= checks.fontbakery_failures(static_font(source, None, None)[0])
    found = []
    for font in fonts:
        new = font.read_bytes()
        own = {*checks.sanitizer_messages(font), *checks.fontbakery_failures(new)} - known
        own |= set(checks.changes(old, new)[:3])
        found += [f"{font.suffix}: {problem}" for problem in sorted(own)]
    return found


def main() -> None:
    alphabets = (language for language in parse_languages(LANGUAGES) if not language.is_cjk)
    text = " ".join([*{c for language in alphabets for c in language.characters}, KANA, SHOWN])
    for package, file in FONTS.items():
        if sys.argv[1:] and not any(name in package for name in sys.argv[1:]):
            continue
        unpack(package)
        source, stem = packaged_font(file), package.partition("-")[2]
        outputs = [FOLDER / f"{stem}.{suffix}" for suffix in ("ttf", "otf")]
        result = glyphsmith.make_font(source, LANGUAGES, outputs, text=text, name="Trial")
        added = len(result.characters) - len(result.kept)
        print(
            f"{source.name}: {added} added.",
            *problems(source, result.fonts),
            sep="\n  ",
            flush=True,
        )
    made = sorted(FOLDER.glob("*.ttf"))
    _picture(made).save(FOLDER / "all.png")
    if pictured := [path for path in made if path.stem in PICTURED]:
        _picture(pictured).quantize(8).save(ROOT / "docs" / "extended.png", optimize=True)


def _picture(fonts: list[Path]) -> Image.Image:
    rows = (typeset(Face(path.read_bytes()), [Paragraph(SHOWN, 48)], 1700) for path in fonts)
    return Image.fromarray(np.vstack([np.asarray(row)[15:-15] for row in rows]))


if __name__ == "__main__":
    main()
