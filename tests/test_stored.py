"""What a released glyphsmith wrote opens whole. Never remake tests/stored: add a folder to it."""

import shutil
from pathlib import Path

import pytest

import glyphsmith
from glyphsmith.dataset.store import SPLITS, Dataset
from tests.shapes import Inspected

FORMATS = sorted((Path(__file__).parent / "stored").iterdir())
pytestmark = pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)


def test_a_dataset_opens_whole(stored):
    dataset = Dataset(stored / "data")
    assert [font.family for font in dataset.fonts] == ["Alpha", "Beta", "Gamma"]
    assert sum(len(dataset.split(name)) for name in SPLITS) == len(dataset) == 60
    assert all(dataset.bitmap(row).any() and dataset.fine_bitmap(row).any() for row in range(60))


def test_a_run_resumes(stored, tmp_path):
    run = shutil.copytree(stored / "run", tmp_path / "run")
    assert glyphsmith.train(stored / "data", run, resume=True, steps=52).steps == 52
    assert [line.split(",")[0] for line in (run / "losses.csv").read_text().split()] == [
        "step",
        "50",
        "52",
    ]


def test_a_model_makes_a_font(stored, style, tmp_path):
    result = glyphsmith.make_font(style, output=tmp_path / "a.otf", text="永", model=stored / "run")
    assert Inspected(result.font).area("永") > 50_000
