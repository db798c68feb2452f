"""Continue the shipped generator on another machine, such as one with a GPU.

The first call builds work/small-data, 33 MiB, and needs pipelines.corpus. Copy that folder
with the checkout. Each further call trains work/continued for 8 more minutes.
"""

from collections import defaultdict

import glyphsmith
from glyphsmith import assets
from glyphsmith.dataset.splits import family_key
from glyphsmith.gan.device import choose_device
from pipelines import DOWNLOADS, WORK

DATA, RUN = WORK / "small-data", WORK / "continued"
_FONTS_PER_FAMILY, _GLYPHS_PER_SCRIPT, _MINUTES = 4, 300, 8


def build_data() -> None:
    from glyphsmith.raster.sources import described_faces, find_fonts  # training needs no FreeType

    families = defaultdict(list)
    for path in find_fonts([DOWNLOADS / "training"]):
        families[family_key(next(described_faces(path))[1]["family"])].append(path)
    fonts = [
        p for paths in families.values() for p in paths[:: -(-len(paths) // _FONTS_PER_FAMILY)]
    ]
    result = glyphsmith.build_dataset(
        fonts, DATA, unseen=DOWNLOADS / "validation", per_script=_GLYPHS_PER_SCRIPT
    )
    size = sum(path.stat().st_size for path in DATA.iterdir())
    print(f"{result.glyphs:,} glyphs of {result.fonts} fonts, {size / 2**20:.1f} MiB, in {DATA}")


def main() -> None:
    if not DATA.exists():
        return build_data()
    preset = "gpu" if choose_device("auto").type == "cuda" else "compact"
    result = glyphsmith.train(
        DATA, RUN, minutes=_MINUTES, resume=True, preset=preset, start_from=assets.GENERATOR
    )
    print(f"{result.steps:,} steps on {result.device}, in {result.model}")


if __name__ == "__main__":
    main()
