import json

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import Dinov2Config, Dinov2Model

import glyphsmith
from glyphsmith.charsets import training_scripts
from glyphsmith.metrics import classifiers, published
from glyphsmith.metrics.cells import cells
from glyphsmith.metrics.judges import Reader
from glyphsmith.metrics.report import FontScore, summarised
from glyphsmith.metrics.subjects import fallback_face
from tests.conftest import SIX, copy_style
from tests.shapes import Inspected, built_font


@pytest.fixture(scope="module")
def dino(tmp_path_factory):
    """A small untrained one, so that the tests need no download."""
    folder = tmp_path_factory.mktemp("dino")
    torch.manual_seed(0)
    config = Dinov2Config(
        hidden_size=32, num_hidden_layers=2, num_attention_heads=2, initializer_range=0.3
    )
    Dinov2Model(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unseen")
    text = training_scripts()["han"][:16] + "БГДЖЗИЛПФЦЧШЩЭЮЯ"
    style = copy_style(folder / "style", "book")
    return glyphsmith.make_font(style, "zh", folder / "a.otf", text=text, name="Un|seen").font


def test_a_font_is_remade_and_scored_beside_both_baselines(cli, unseen, dino, tmp_path):
    (tmp_path / "broken.ttf").write_bytes(b"no font")
    result = cli("evaluate", unseen, "broken.ttf", "-o", "report", "--samples", SIX, "--dino", dino)
    assert result.exit_code == 0
    assert "Skipped broken.ttf" in result.output
    report = json.loads((tmp_path / "report/scores.json").read_bytes())
    scores = {(row["script"], row["method"]): row for row in report["summaries"]}
    assert {script for script, _ in scores} == {"han", "cyrillic"}
    for script in ("han", "cyrillic"):
        fallback, fitted, made = (
            scores[script, m] for m in ("fallback", "fitting alone", "with the network")
        )
        assert fallback["style_ratio"] == 1
        assert fitted["style_ratio"] != made["style_ratio"] < 0.7
        assert made["ink_error"] < 0.1
    assert scores["han", "fallback"]["ink_error"] > 0.12
    assert scores["han", "with the network"]["read"] > 0.8
    assert "Un\\|seen Regular" in (tmp_path / "report/scores.md").read_text("utf-8")
    assert Image.open(tmp_path / "report/comparison.png").getextrema() == (0, 255)
    (font,) = (tmp_path / "report/fonts").iterdir()
    assert Inspected(font).area("Ж") > 0


def test_the_ocr_reads_glyphs_and_not_mush():
    chars = "永和九年岁在暮春之初会于山阴亭也"
    ink = cells([fallback_face().holder(char, "zh") for char in chars])
    reader = Reader()
    assert reader.share_read(ink, chars) == 1
    assert reader.share_read(np.maximum(ink, ink[::-1]), chars) < 0.6


def test_the_style_ratio_is_a_ratio_of_means():
    rows = [
        ("a", "fallback", 0.1, 0),
        ("b", "fallback", 0.3, 0),
        ("a", "x", 0.1, 0.2),
        ("b", "x", 0.1, -0.4),
    ]
    scores = [
        FontScore(font, "han", method, "永", d, ink, None, 0) for font, method, d, ink in rows
    ]
    _, summary = summarised(scores)
    assert (summary.style_ratio, summary.ink_error) == pytest.approx((0.5, 0.3))


def test_fonts_that_would_flatter_or_cannot_be_scored_are_refused(refused, unseen, dino, tmp_path):
    built_font("Lato Light").save(tmp_path / "seen.ttf")
    assert "was trained on" in refused("evaluate", "seen.ttf", "-o", "report")
    assert "lacks the sample b" in refused("evaluate", unseen, "-o", "report")
    six = ("evaluate", unseen, "-o", "report", "--samples", SIX)
    assert "too few other characters" in refused(*six, "--scripts", "kana")
    assert "Choose from latin" in refused(*six, "--scripts", "runic")
    assert "Cannot load DINOv2" in refused(*six, "--dino", unseen.parent)


def test_each_split_gets_the_papers_measures(cli, refused, data, corpus, tmp_path, monkeypatch):
    layout = {"embedding_size": 8, "hidden_sizes": [16, 32], "depths": [1, 1]}
    monkeypatch.setattr(classifiers, "LAYOUT", layout)
    monkeypatch.setattr(classifiers, "_RATE", 1e-2)
    cli("train", data, "-o", "run", "--preset", "tiny", "--steps", 1)
    command = ("evaluate", data, "-o", "report", "--model", "run", "--classifiers", "judges")
    assert "Style FID" in cli(*command, "--classifier-epochs", 50).output
    report = json.loads((tmp_path / "report/scores.json").read_bytes())
    scores = {(row["split"], row["method"]): row for row in report["splits"]}
    assert len(scores) == 12
    content, made, real = (
        scores["unseen-fonts-seen-characters", method]
        for method in ("content font", "with the network", "designer")
    )
    assert real["style_accuracy"] > content["style_accuracy"]
    # Chance is 0.07. Twins have one drawing here, so the most is 0.27.
    read = [row["content_accuracy"] for row in report["splits"] if row["method"] == "designer"]
    assert np.mean(read) > 0.15
    assert 0 < made["l1"] < 0.1
    assert made["style_fid"] > 0
    for name in ("losses", "attention", "splits"):
        assert Image.open(tmp_path / f"report/{name}.png").convert("L").getextrema()[0] < 50

    trained = (tmp_path / "judges/style.safetensors").read_bytes()
    assert cli(*command, "--split-glyphs", 1).exit_code == 0
    assert (tmp_path / "judges/style.safetensors").read_bytes() == trained
    glyphsmith.build_dataset(corpus, tmp_path / "other", unseen=corpus / "Beta.ttf", per_script=2)
    assert "another dataset" in refused("evaluate", "other", *command[2:])
    assert "needs a dataset" in refused("evaluate", corpus, *command[2:])
    assert "second dataset" in refused("evaluate", data, "other", "-o", "report")


def test_the_papers_measures_on_known_answers():
    real = torch.ones(3, 64, 64)
    real[:, 16:48, 16:48] = 0
    same = {"l1": 0, "ssim": 1, "ms_ssim": 1, "pixel_accuracy": 1}
    assert published.pixel_measures(real, real) == pytest.approx(same, abs=1e-3)
    moved = published.pixel_measures(real.roll(8, 2), real)
    assert (moved["l1"], moved["pixel_accuracy"]) == (0.125, 0.875)
    assert moved["ms_ssim"] < 0.8 > moved["ssim"]
    features = torch.randn(50, 4)
    assert published.frechet_distance(features + 3, features) == pytest.approx(36, rel=1e-3)
