"""Scripts that remake each committed binary and each published figure."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "glyphsmith" / "assets"
DOWNLOADS = ROOT / "fonts" / "downloads"
PACKAGES = DOWNLOADS / "packages"
WORK = ROOT / "work"


def packaged_font(name: str) -> Path:
    """The downloaded font file with this name."""
    return min(path for path in PACKAGES.rglob(name) if not path.is_symlink())
