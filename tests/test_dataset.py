import hashlib
import json

import numpy as np
import pytest
from fontTools import varLib
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.ttLib import TTCollection
from PIL import Image

import glyphsmith
from glyphsmith.dataset.episodes import Episodes
from glyphsmith.dataset.store import SPLITS, Dataset
from tests.shapes import block_letters, built_font, rectangle


def built(sources, folder, **options):
    return Dataset(glyphsmith.build_dataset(sources, folder / "data", **options).path)


def rows_of(dataset, font=0):
    return dataset.by_font(np.arange(len(dataset)))[font]


def variable_font():
    document = DesignSpaceDocument()
    document.addAxisDescriptor(name="Weight", tag="wght", minimum=100, default=100, maximum=900)
    for weight, stem, name in ((100, 33, "Thin"), (900, 150, "Black")):
        document.addSourceDescriptor(font=built_font("Varied", stem), location={"Weight": weight})
        document.addInstanceDescriptor(styleName=name, location={"Weight": weight})
    return varLib.build(document)[0]


def test_every_kind_of_font_file_is_read(tmp_path):
    (fonts := tmp_path / "fonts").mkdir()
    built_font("Plain", 50).save(fonts / "plain.TTF")
    built_font("Cubic", 60, truetype=False).save(fonts / "cubic.otf")
    for flavor, stem in (("woff", 70), ("woff2", 80)):
        font = built_font(flavor, stem)
        font.flavor = flavor
        font.save(fonts / f"web.{flavor}")
    collection = TTCollection()
    collection.fonts = [built_font("First", 90), built_font("Second", 100)]
    collection.save(fonts / "both.ttc")
    variable_font().save(fonts / "varied.ttf")
    dataset = built(fonts, tmp_path)
    ink = {
        (f.family, f.style): dataset.fine_bitmap(rows_of(dataset, n)["p"]).sum()
        for n, f in enumerate(dataset.fonts)
    }
    stems = {"Plain": 50, "Cubic": 60, "woff": 70, "woff2": 80, "First": 90, "Second": 100}
    wanted = {(family, "Regular"): stem for family, stem in stems.items()} | {
        ("Varied", "Thin"): 33,
        ("Varied", "Black"): 150,
    }
    assert {
        name: pixels * (1200 / 256) ** 2 / 700 for name, pixels in ink.items()
    } == pytest.approx(wanted, abs=4.7)


def test_glyphs_are_binary_upright_and_on_one_baseline(data):
    dataset = Dataset(data)
    rows = rows_of(dataset)
    assert set(rows) >= set("OОΟ口ロ가")
    ell, tail = dataset.bitmap(rows["L"]), dataset.bitmap(rows["p"])
    assert (ell.shape, set(ell.flat)) == ((64, 64), {0, 1})
    y, x = np.nonzero(ell)
    assert (y.min(), y.max()) == (13, 50)
    assert x.mean() < 30 < y.mean()
    assert np.nonzero(tail)[0].max() in (60, 61)


def test_the_manifest_credits_each_font(data, corpus):
    manifest = json.loads((data / "manifest.json").read_text())
    first = manifest["fonts"][0]
    assert (manifest["format"], first["source"], first["licence"]) == (
        1,
        str(corpus / "Alpha.ttf"),
        "Test licence",
    )
    assert first["sha256"] == hashlib.sha256((corpus / "Alpha.ttf").read_bytes()).hexdigest()
    assert Image.open(data / "contact-sheet.png").height == 3 * 64


def test_two_fonts_fill_all_four_splits_and_train(corpus, tmp_path, cli):
    assert (
        cli("build-dataset", corpus / "Alpha.ttf", corpus / "Beta.ttf", "-o", "data").exit_code == 0
    )
    dataset = Dataset(tmp_path / "data")
    splits = [dataset.split(name) for name in SPLITS]
    assert all(map(len, splits))
    assert sorted(np.concatenate(splits)) == list(range(len(dataset)))
    assert cli("train", "data", "-o", "run", "--steps", 2).exit_code == 0


def test_a_held_out_font_takes_its_family_with_it(tmp_path):
    for number, family in enumerate(["Kept", "Held Condensed", "Held Light"]):
        built_font(family, 50 + 20 * number).save(tmp_path / f"{number}.ttf")
    dataset = built(tmp_path, tmp_path, unseen=tmp_path / "1.ttf")
    assert {dataset.fonts[n].family for n in dataset.unseen_fonts} == {
        "Held Condensed",
        "Held Light",
    }


def test_training_reads_only_seen_fonts_and_characters(data, monkeypatch):
    dataset, read = Dataset(data), set()
    fine_bitmap = dataset.fine_bitmap
    monkeypatch.setattr(dataset, "fine_bitmap", lambda row: read.add(row) or fine_bitmap(row))
    batch = Episodes(dataset, 0, "seen-fonts-seen-characters").batch(0, 12, 3)
    assert (batch.references.shape, batch.targets.shape) == ((12, 6, 2, 64, 64), (12, 3, 2, 64, 64))
    assert len(read) > 10
    assert read <= set(dataset.split("seen-fonts-seen-characters"))


def test_what_is_unusable_is_left_out_with_its_reason(tmp_path):
    glyphs = block_letters(80) | {
        "A": [],
        "B": [rectangle(0, 0, 300, 300)],
        "W": [rectangle(0, -900, 3000, 900)],
    }
    for name in ("a", "copy"):
        built_font("Gappy", glyphs=glyphs).save(tmp_path / f"{name}.ttf")
    (tmp_path / "cut.ttf").write_bytes((tmp_path / "a.ttf").read_bytes()[:200])
    dataset = built(tmp_path, tmp_path)
    (font,) = dataset.fonts
    assert font.left_out == {
        "blank": 1,
        "same as the missing-glyph box": 1,
        "same as its capital": 1,
    }
    assert dataset.bitmap(rows_of(dataset)["W"]).any()
    assert [reason.split(" ")[:3] for reason in dataset.skipped.values()] == [
        ["has", "the", "same"],
        ["is", "not", "a"],
    ]


def test_building_again_gives_the_same_bytes(corpus, tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in built(corpus, tmp_path).folder.iterdir()}

    assert files() == files()
