"""Remake the figures and pictures of docs/model.md: python -m pipelines.scores [MODEL]

With a MODEL, it only prints that model's figures. Needs the [evaluate] extra and pipelines.corpus.
"""

import string
import sys

from PIL import Image

import glyphsmith
from pipelines import FAMILIES, ROOT, WORK, packaged_font

SIX, TWENTY = "HRagno", "永和九年在春之初会山也群至少天地有林水清"
# Name: the families, the samples and the scripts. The Han families' Cyrillic and Greek are
# full-width stand-ins, so they are not scored.
TRIALS = {
    "han": ("Han", string.ascii_letters, "han,kana"),
    "cyrillic": ("Cyrillic", string.ascii_letters, "cyrillic,greek"),
    "hangul": ("Hangul", string.ascii_letters, "hangul"),
    "han-from-six": ("Han", SIX, "han"),
    "cyrillic-from-six": ("Cyrillic", SIX, "cyrillic"),
    "from-han": ("Han", TWENTY, "han,latin"),
}
PICTURED = ("han", "cyrillic", "hangul")


def main() -> None:
    model = sys.argv[1] if sys.argv[1:] else None
    for name, (families, samples, scripts) in TRIALS.items():
        fonts = list(map(packaged_font, FAMILIES[families]))
        result = glyphsmith.evaluate(
            fonts, WORK / "scores" / name, model=model, samples=samples, scripts=scripts
        )
        print(f"{name}\n\n{result.table}", flush=True)
        if name in PICTURED and not model:
            picture = Image.open(result.path / "comparison.png")
            picture.quantize(8).save(ROOT / "docs" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
