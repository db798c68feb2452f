"""Scripts that remake each committed binary and each published figure."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "glyphsmith" / "assets"
DOWNLOADS = ROOT / "fonts" / "downloads"
PACKAGES = DOWNLOADS / "packages"
WORK = ROOT / "work"

# One face of each validation family, by the script that it is judged on.
FAMILIES = {
    "Han": [
        "SmileySans-Oblique.ttf",
        "DotGothic16-Regular.ttf",
        "RocknRollOne-Regular.ttf",
        "MTLmr3m.ttf",
        "BIZUDPMincho-Regular.ttf",
        "TrainOne-Regular.ttf",
        "YuseiMagic-Regular.ttf",
        "ReggaeOne-Regular.ttf",
    ],
    "Cyrillic": [
        "OldStandard-Italic.ttf",
        "Play-Regular.ttf",
        "YanoneKaffeesatz-Bold.otf",
        "RobotoSlab-Regular.*tf",
        "Comfortaa-Regular.ttf",
    ],
    # No validation family has Hangul. These were not trained on either.
    "Hangul": ["UnBatang.ttf", "UnDinaru.ttf", "UnDotum.ttf", "UnGraphicBold.ttf", "UnPilgi.ttf"],
}


def packaged_font(name: str) -> Path:
    """The downloaded font file with this name."""
    return min(path for path in PACKAGES.rglob(name) if not path.is_symlink())
