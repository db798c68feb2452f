"""What ships with the package: the generator, the upscaler, the content faces and their licence."""

from importlib.resources import files
from pathlib import Path

FOLDER = Path(str(files(__name__)))
GENERATOR = FOLDER / "ma-font.safetensors"
UPSCALER = FOLDER / "upscaler.safetensors"
LICENCE = FOLDER / "OFL.txt"
FACES = FOLDER / "faces"
