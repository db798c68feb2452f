"""The CUDA paths. Training needs no font library: pytest --noconftest tests/test_cuda.py"""

import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import torch

import glyphsmith
from glyphsmith.dataset.store import Dataset
from glyphsmith.gan import modelfile
from glyphsmith.gan.bitmaps import Bitmaps
from glyphsmith.gan.device import CPU
from glyphsmith.gan.presets import PRESETS
from glyphsmith.gan.recipe import Recipe
from glyphsmith.gan.team import Team
from glyphsmith.gan.trainer import Trainer
from glyphsmith.workflows.evaluate_splits import evaluate_splits

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
DATA = Path(__file__).parent / "stored" / "2" / "data"
CUDA = torch.device("cuda")
TINY = [(arch, "tiny") for arch in PRESETS]


@pytest.mark.parametrize(("arch", "name"), TINY)
def test_a_step_is_in_bfloat16_and_channels_last_on_data_of_the_device(arch, name):
    dataset, team = Dataset(DATA), Team(CUDA)
    trainer = Trainer(Recipe(arch, name).for_new_run(dataset, team), dataset, 0, team)
    outputs = []
    for layer in (*trainer.network.modules(), *trainer.critics.modules()):
        if isinstance(layer, torch.nn.Conv2d) and min(layer.weight.shape[:2]) > 1:
            layer.register_forward_hook(lambda _, __, output: outputs.append(output))
    assert np.isfinite(list(trainer.train().values())).all()
    assert {output.dtype for output in outputs} == {torch.bfloat16}
    assert all(output.is_contiguous(memory_format=torch.channels_last) for output in outputs)
    assert all(tensor.is_cuda for tensor in trainer.task.batch(1))


def test_bitmaps_are_read_from_the_disk_only_once(monkeypatch):
    dataset, rows = Dataset(DATA), np.arange(60)
    read, held = Bitmaps(dataset, CPU)[rows], Bitmaps(dataset, CUDA)
    monkeypatch.delattr(Dataset, "packed_bitmap")
    assert torch.equal(held[rows].cpu(), read)


@pytest.mark.parametrize(("arch", "name"), [*TINY, ("ma-font", "upscaler")])
def test_a_run_moves_between_the_gpu_and_the_cpu(arch, name, tmp_path):
    options = {"arch": arch, "preset": name, "micro_batch": 1, "workers": 0, "resume": True}
    for steps, device in enumerate(("cuda", "cpu", "cuda"), 1):
        result = glyphsmith.train(DATA, tmp_path, steps=steps, device=device, **options)
        assert (result.steps, result.device) == (steps, device)


@pytest.mark.parametrize("arch", ["ma-font", "gas-next"])
def test_the_gpu_scores_as_the_cpu_does(arch, tmp_path):
    run = glyphsmith.train(DATA, tmp_path, arch=arch, preset="tiny", steps=20).run
    gpu, cpu = (evaluate_splits(DATA, run, 8, None, 1, where).scores for where in ("cuda", "cpu"))
    assert list(map(asdict, gpu)) == [pytest.approx(asdict(score), abs=0.02) for score in cpu]


def test_the_gpu_makes_the_glyphs_that_the_cpu_does(tmp_path):
    face = pytest.importorskip("glyphsmith.raster.face")
    style, areas = Path(__file__).parent.parent / "fonts" / "examples" / "poster", []
    for device in ("cuda", "cpu"):
        made = glyphsmith.make_font(style, None, tmp_path / "a.otf", text="永あЖ", device=device)
        font = face.Face(made.font.read_bytes())
        areas.append([font.shape(font.glyph_id(char)).areas.sum() for char in "永あЖ"])
    assert areas[0] == pytest.approx(areas[1], rel=0.01)


def test_torchrun_trains_through_nccl(tmp_path):
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node", "1", "--local-addr", "127.0.0.1"]
    address = ["--nnodes", "1", "--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0"]
    command = ["-m", "glyphsmith", "train", DATA, "-o", tmp_path, "--arch", "gas-next"]
    options = ["--preset", "tiny", "--steps", "3", "--minutes", "5", "--micro-batch", "1"]
    subprocess.run(
        [sys.executable, *torchrun, *address, *command, *options],
        check=True,
        timeout=300,
        env=os.environ | {"NCCL_SOCKET_IFNAME": "lo"},
    )
    assert modelfile.training_of(tmp_path)["steps"] == 3
