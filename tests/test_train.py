import csv
import subprocess
import sys
import time

import pytest
import torch

import glyphsmith
from glyphsmith.gan import modelfile
from glyphsmith.gan.device import choose_device
from glyphsmith.gan.generator import Generator


def results(run):
    return [
        (run / name).read_bytes()
        for name in ("model.safetensors", "checkpoint.safetensors", "losses.csv")
    ]


def test_a_killed_run_resumes_to_the_result_of_an_unbroken_one(data, tmp_path):
    def command(run, *more):
        options = ["--preset", "tiny", "--device", "cpu", "--checkpoint-steps", "4", *more]
        return [sys.executable, "-m", "glyphsmith", "train", data, "-o", tmp_path / run, *options]

    with subprocess.Popen(command("killed", "--steps", "100000")) as process:
        while process.poll() is None and not (tmp_path / "killed/samples/0000008.png").exists():
            time.sleep(0.01)
        process.kill()
    steps = max(int(path.stem) for path in (tmp_path / "killed/samples").glob("0*.png")) + 10
    subprocess.run(command("killed", "--steps", str(steps), "--resume"), check=True)
    subprocess.run(command("unbroken", "--steps", str(steps)), check=True)
    assert results(tmp_path / "killed") == results(tmp_path / "unbroken")


def test_a_run_writes_losses_a_sheet_and_the_averaged_model(data, tmp_path):
    result = glyphsmith.train(data, tmp_path, preset="tiny", steps=55)
    with (tmp_path / "losses.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["step"] for row in rows] == ["50", "55"]
    assert {"reconstruction", "adversarial", "content_critic", "style_critic"} <= set(rows[0])
    assert (tmp_path / "samples/0000055.png").exists()
    saved = modelfile.load_model(result.model, Generator).out.weight
    with modelfile.opened(tmp_path / "checkpoint.safetensors", "checkpoint", "") as (tensors, _):
        assert torch.equal(saved, tensors["average.out.weight"].half().float())
        assert not torch.equal(saved, tensors["network.out.weight"].half().float())


def test_minutes_end_a_run_with_a_model(data, tmp_path):
    result = glyphsmith.train(data, tmp_path, preset="tiny", minutes=1e-6)
    assert (result.steps, result.model.exists()) == (1, True)


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(1, 1, "cuda"), (0, 1, "mps"), (0, 0, "cpu")])
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == chosen


def test_a_run_can_start_from_a_model(data, tmp_path, refused):
    first = glyphsmith.train(data, tmp_path / "a", preset="tiny", steps=12, seed=1)
    second = glyphsmith.train(data, tmp_path / "b", preset="tiny", steps=1, start_from=first.run)
    before, after = (modelfile.load_model(run.model, Generator) for run in (first, second))
    assert all(
        torch.allclose(a, b, atol=2e-3)
        for a, b in zip(before.parameters(), after.parameters(), strict=True)
    )
    glyphsmith.train(data, second.run, steps=2, resume=True)
    with modelfile.opened(second.model, "model", "") as (_, header):
        assert header["training"]["start"]["steps"] == 12
    assert "same preset" in refused("train", data, "-o", "c", "--start-from", first.model)
