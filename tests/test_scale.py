"""Workers, accumulation, several processes and data on the device change nothing but the speed."""

import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import torch

import glyphsmith
from glyphsmith.dataset.store import Dataset
from glyphsmith.gan import modelfile
from glyphsmith.gan.bitmaps import Bitmaps
from glyphsmith.gan.device import CPU
from glyphsmith.gan.presets import PRESETS
from glyphsmith.gan.tasks import FieldTask
from glyphsmith.gan.team import Team

FONT_LIBRARIES = ("brotli", "fontTools", "freetype", "pathops", "potrace")
WORKER = f"""
import sys
sys.modules.update(dict.fromkeys({FONT_LIBRARIES}))  # importing any of them now fails
import torch, glyphsmith
from glyphsmith.gan.trainer import Trainer

torch.distributed.init_process_group("gloo")
data, folder = sys.argv[1:]
common = dict(preset="tiny", steps=2, device="cpu", minutes=10)
glyphsmith.train(data, folder + "/shared", arch="agis-net", adversarial_weight=0, **common)

step, trainers = Trainer.train, []
Trainer.train = lambda trainer: trainers.append(trainer) or step(trainer)
for arch in ("ma-font", "gas-next"):
    glyphsmith.train(data, f"{{folder}}/{{arch}}", arch=arch, batch=4, micro_batch=1, **common)
    trainer = trainers[-1]
    weights = [*trainer.network.parameters(), *trainer.critics.parameters()]
    kept = torch.cat([w.flatten() for w in weights]), trainer.task.batch(0)[0]
    torch.save(kept, f"{{folder}}/{{arch}}-{{trainer.team.rank}}.pt")
"""


def state(run):
    with modelfile.opened(run / "checkpoint.safetensors", "checkpoint", "") as (tensors, _):
        return tensors


def moments(run):
    """After a few steps, these are the gradients."""
    return torch.cat([t.flatten() for name, t in state(run).items() if name.endswith("exp_avg")])


def test_two_processes_train_as_one_without_the_font_libraries(data, tmp_path):
    (tmp_path / "worker.py").write_text(WORKER)
    address = ["--nnodes", "1", "--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0"]
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node", "2", "--local-addr", "127.0.0.1"]
    subprocess.run(
        [sys.executable, *torchrun, *address, tmp_path / "worker.py", data, tmp_path],
        check=True,
        timeout=300,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    for arch in ("ma-font", "gas-next"):
        weights, batches = zip(
            *(torch.load(tmp_path / f"{arch}-{n}.pt") for n in (0, 1)), strict=True
        )
        assert torch.equal(*weights)
        assert len(batches[0]) == 2
        assert not torch.equal(*batches)
    options = {"arch": "agis-net", "preset": "tiny", "adversarial_weight": 0, "steps": 2}
    for name, micro_batch in (("whole", 2), ("accumulated", 1)):
        run = glyphsmith.train(data, tmp_path / name, micro_batch=micro_batch, **options).run
        alone, shared = moments(run), moments(tmp_path / "shared")
        assert (alone - shared).norm() < 0.05 * alone.norm()  # bfloat16 rounds


def test_a_batch_that_processes_cannot_share_is_refused():
    with pytest.raises(glyphsmith.GlyphsmithError, match="4 processes cannot share a batch of 6"):
        Team(CPU, size=4).share(6)


def test_workers_draw_the_batches_that_one_process_does_as_the_window_moves(data):
    preset = replace(PRESETS["ma-font"]["tiny"], window=4, fresh_episodes=2)
    with closing(FieldTask(preset, Dataset(data), 0, Team(CPU))) as helped:
        helped.workers = 1
        batches = [helped.batch(step) for step in range(6)]
    resumed = FieldTask(preset, Dataset(data), 0, Team(CPU))
    for step in (4, 5):
        assert all(map(torch.equal, resumed.batch(step), batches[step]))
    assert not torch.equal(batches[4][0], batches[5][0])


def test_bitmaps_on_the_device_are_those_on_the_disk(data):
    dataset, rows = Dataset(data), np.array([[3, 0], [41, 3]])
    bitmaps = Bitmaps(dataset, CPU)
    read = bitmaps[rows]
    bitmaps.hold()
    assert torch.equal(bitmaps[rows], read)
    assert np.array_equal(read[1, 0] < 0, dataset.bitmap(41))


def test_a_run_whose_rate_has_reached_zero_is_not_extended(data, tmp_path, refused):
    options = ("--preset", "gpu", "--steps", 10**6, "--workers", 0)
    assert "reaches zero at step" in refused("train", data, "-o", "run", *options)
