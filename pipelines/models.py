"""Remake the shipped generator and upscaler. Run pipelines.corpus first.

It resumes where it was stopped. The new models land in work/; compare them with the shipped ones
(pipelines.scores, pipelines.trace_benchmark), and run again with --install to ship them.
"""

import os
import shutil
import subprocess
import sys

from glyphsmith import assets
from pipelines import DOWNLOADS, WORK

RUNS = {"compact": assets.GENERATOR, "upscaler": assets.UPSCALER}


def glyphsmith(*arguments: object, **environment: str) -> None:
    command = [sys.executable, "-m", "glyphsmith", *map(str, arguments)]
    subprocess.run(command, check=True, env=os.environ | environment)


def main() -> None:
    data = WORK / "data"
    if not data.exists():
        unseen = DOWNLOADS / "validation"
        glyphsmith("build-dataset", DOWNLOADS / "training", "--unseen", unseen, "-o", data)
    for preset, shipped in RUNS.items():
        run = WORK / preset
        glyphsmith("train", data, "-o", run, "--preset", preset, "--resume", OMP_NUM_THREADS="1")
        if "--install" in sys.argv:
            shutil.copy(run / "model.safetensors", shipped)


if __name__ == "__main__":
    main()
