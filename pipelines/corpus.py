"""Download the fonts of fonts/corpus.toml and record their checksums. Needs apt and npm."""

import hashlib
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

from fontTools.ttLib import TTCollection

from pipelines import DOWNLOADS, PACKAGES, ROOT


def unpack(package: str) -> Path:
    folder = PACKAGES / Path(package).name
    if folder.exists():
        return folder
    PACKAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=PACKAGES) as scratch:
        tree = Path(scratch, "tree")
        if package.startswith("@"):
            subprocess.run(["npm", "pack", "--silent", package], cwd=scratch, check=True)
            shutil.unpack_archive(next(Path(scratch).glob("*.tgz")), tree)
        else:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", next(Path(scratch).glob("*.deb")), tree], check=True)
        tree.rename(folder)
    return folder


def extract_face(collection: Path, family_end: str, folder: Path) -> None:
    for font in TTCollection(collection, lazy=True, recalcTimestamp=False, recalcBBoxes=False):
        if font["name"].getBestFamilyName().endswith(family_end):
            font.save(folder / f"{collection.stem}{'.otf' if 'CFF ' in font else '.ttf'}")
            return


def main() -> None:
    checksums = []
    for role, packages in tomllib.loads((ROOT / "fonts/corpus.toml").read_text("utf-8")).items():
        shutil.rmtree(DOWNLOADS / role, ignore_errors=True)
        for package, entry in packages.items():
            tree = unpack(package)
            folder = DOWNLOADS / role / tree.name
            folder.mkdir(parents=True)
            (folder / "LICENSE.txt").write_text(entry["licence"] + "\n", "utf-8")
            found = [path for pattern in entry["files"] for path in sorted(tree.rglob(pattern))]
            for name, path in sorted({p.name: p for p in found if not p.is_symlink()}.items()):
                if "face" in entry:
                    extract_face(path, entry["face"], folder)
                else:
                    shutil.copy(path, folder)
                digest = hashlib.sha256(path.read_bytes()).hexdigest()
                checksums.append(f"{digest}  {package}/{name}\n")
    (ROOT / "fonts/corpus.sha256").write_text("".join(checksums), "utf-8")
    print(f"{len(checksums)} fonts in {DOWNLOADS}")


if __name__ == "__main__":
    main()
