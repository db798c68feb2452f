"""Bad input gets one message that names the file, and no file is made or changed."""

import errno
import os
import pickle
import shutil
import subprocess
import sys

import pytest
import torch
from PIL import Image

import glyphsmith
from glyphsmith import assets
from glyphsmith.gan import modelfile


@pytest.fixture
def full_disk(monkeypatch):
    """Call with the number of files that still fit."""

    def fill(room):
        files = iter(range(room))

        def fsync(_):
            if next(files, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", fsync)

    return fill


@pytest.mark.parametrize("command", ["make-font", "assemble"])
def test_folders_with_nothing_to_use(refused, tmp_path, command):
    assert "nowhere does not exist" in refused(command, "nowhere")
    (tmp_path / "empty").mkdir()
    assert "empty holds no images. Name each image" in refused(command, "empty")
    Image.new("L", (64, 64), 255).save(tmp_path / "empty/A.png")
    assert "empty" in refused(command, "empty", "-o", "new/folder/font.otf")


@pytest.mark.parametrize("cut", [0, 30, 300])
def test_an_unreadable_image(refused, style, cut):
    (style / "B.png").write_bytes((style / "U+0048.png").read_bytes()[:cut])
    assert "B.png is not a readable image" in refused("make-font", style)


def test_two_images_of_one_character(refused, style):
    shutil.copy(style / "U+0048.png", style / "H.png")
    message = refused("make-font", style)
    assert "H.png and" in message
    assert "U+0048.png" in message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--name", "Source Hand", "--text", "永"], "reserves 'Source'"),
        (["--face", "1"], "is not a font"),
        (["--text", " \n"], "--text holds no characters"),
        (["--text-file", "none.txt"], "Cannot read none.txt"),
        (["--name", " "], "cannot name a font"),
        (["-o", "font.eot"], "ends in .otf, .ttf, .woff2, .ufo"),
        (["-o", "style/U+0048.png/font.otf"], "Cannot write style/U+0048.png/font.otf"),
        (["--model", "style"], "model.safetensors does not exist"),
        (["--model", assets.UPSCALER], "holds no generator"),
    ],
)
def test_bad_options(refused, style, options, message):
    assert message in refused("make-font", style, *options)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_text_that_is_not_utf8(refused, style, tmp_path, encoding):
    (tmp_path / "text.txt").write_bytes("永 a".encode(encoding))
    assert "text.txt is not UTF-8" in refused("make-font", style, "--text-file", "text.txt")


BROKEN_MODELS = {
    "cut short": (lambda: assets.GENERATOR.read_bytes()[:-99], "is not a readable model"),
    "pickled": (lambda: pickle.dumps({"weights": [1]}), "is not a readable model"),
    "foreign": (
        lambda: modelfile.encoded("other", {"a": torch.ones(1)}, {}),
        "is not a glyphsmith model",
    ),
    "later": (
        lambda: modelfile.encoded("model", {"a": torch.ones(1)}, {"format": 99}),
        "is from a later",
    ),
    "not numbers": (
        lambda: modelfile.encoded("model", {"a": torch.ones(1) / 0}, {}),
        "is not a readable model",
    ),
}


@pytest.mark.parametrize("kind", BROKEN_MODELS)
def test_a_broken_model(refused, style, tmp_path, kind):
    content, message = BROKEN_MODELS[kind]
    (tmp_path / "model.bin").write_bytes(content())
    assert f"model.bin {message}" in refused("make-font", style, "--model", "model.bin")


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk_spares_the_earlier_font(refused, cli, style, full_disk, room):
    cli("make-font", style, "--text", "永")
    full_disk(room)
    assert "No space left on device. Free some" in refused("make-font", style, "--text", "Ж")


def test_a_full_disk_spares_the_checkpoint(refused, cli, data, full_disk):
    cli("train", data, "-o", "run", "--preset", "tiny", "--steps", 1)
    full_disk(1)
    assert "Cannot write run" in refused("train", data, "-o", "run", "--resume", "--steps", 2)


def test_fonts_that_give_no_dataset_spare_the_earlier_one(refused, data, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    (tmp_path / "fonts").mkdir()
    assert "fonts holds no fonts" in refused("build-dataset", "fonts", "-o", "data")
    assert "none.ttf does not exist" in refused("build-dataset", "none.ttf", "-o", "data")
    (tmp_path / "fonts/bad.ttf").write_text("not a font")
    assert "bad.ttf" in refused("build-dataset", "fonts", "-o", "data")


def test_other_peoples_folders_are_not_written_into(refused, corpus, data, style):
    assert "style exists and is not a dataset" in refused("build-dataset", corpus, "-o", style)
    shutil.copy(assets.GENERATOR, style / "model.safetensors")
    assert "style holds a model but no checkpoint" in refused("train", data, "-o", style)


def test_training_on_what_is_not_a_dataset(refused, data, style, tmp_path):
    assert "style is not a dataset" in refused("train", style, "-o", "run")
    shutil.copytree(data, tmp_path / "cut")
    (tmp_path / "cut/glyphs.bin").write_bytes(b"short")
    assert "cut is damaged" in refused("train", "cut", "-o", "run")
    assert "no device 'tpu'" in refused("train", data, "-o", "run", "--device", "tpu")


def test_a_run_is_never_overwritten_or_mixed(refused, data, corpus, tmp_path):
    glyphsmith.train(data, tmp_path / "run", preset="tiny", steps=1)
    glyphsmith.build_dataset(corpus / "Alpha.ttf", tmp_path / "other")
    assert "Continue it with --resume" in refused("train", data, "-o", "run")
    assert "another dataset" in refused("train", "other", "-o", "run", "--resume")
    assert "another seed" in refused("train", data, "-o", "run", "--resume", "--seed", 5)


def test_potrace_without_its_extra(refused, style, monkeypatch):
    monkeypatch.setitem(sys.modules, "potrace", None)
    monkeypatch.delitem(sys.modules, "glyphsmith.outline.potrace", raising=False)
    assert "pip install potracer" in refused("make-font", style, "--tracer", "potrace")


def test_help_imports_nothing_heavy():
    code = "import sys, glyphsmith.cli; print({'torch', 'numpy', 'potrace'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_name_that_the_terminal_cannot_show_is_no_error(tmp_path):
    command = [sys.executable, "-m", "glyphsmith", "template", "--text", "A", "-o", "永.pdf"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert rb"Wrote \u6c38.pdf" in subprocess.check_output(command, cwd=tmp_path, env=windows)
