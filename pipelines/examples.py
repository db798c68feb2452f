"""Remake the example styles in fonts/examples from validation faces. Run pipelines.corpus first."""

import shutil

from glyphsmith.raster.images import write_style
from glyphsmith.raster.sources import described_faces
from pipelines import ROOT, packaged_font

FOLDER = ROOT / "fonts" / "examples"
EXAMPLES = {
    "poster": "SmileySans-Oblique.ttf",
    "book": "BIZUDPMincho-Regular.ttf",
    "round": "Comfortaa-Regular.ttf",
}


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    for name, file in EXAMPLES.items():
        face, description = next(described_faces(packaged_font(file)))
        credit = (
            f"These images are drawn from {description['family']} {description['style']}.\n"
            f"{description['copyright']}\n"
            "They are under the SIL Open Font License 1.1: see glyphsmith/assets/OFL.txt.\n"
        )
        (write_style(face, FOLDER / name) / "CREDIT.txt").write_text(credit, "utf-8")


if __name__ == "__main__":
    main()
