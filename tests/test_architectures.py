"""One contract for every architecture, and then what sets each apart."""

from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch
from transformers import ResNetConfig, ResNetModel

import glyphsmith
from glyphsmith.dataset.pixels import PixelPairs
from glyphsmith.dataset.store import TRAINING, UNSEEN_FONTS, Dataset
from glyphsmith.gan import contextual, modelfile
from glyphsmith.gan.critics import CRITICS, Shown
from glyphsmith.gan.device import CPU
from glyphsmith.gan.layers import Painter
from glyphsmith.gan.pixel_generators import Translator
from glyphsmith.gan.pixel_style import pixel_style
from glyphsmith.gan.presets import PRESETS
from glyphsmith.gan.recipe import Recipe
from glyphsmith.gan.run import Run
from glyphsmith.gan.settings import MODULES, NetworkSettings
from glyphsmith.gan.team import Team
from glyphsmith.gan.trainer import Trainer
from tests.shapes import Inspected

PAPER = PRESETS["ma-font"]["paper"]
NARROW = {
    arch: replace(
        row["tiny"],
        loss_weights={n: w for n, w in row["tiny"].loss_weights.items() if "contextual" not in n},
    )
    for arch, row in PRESETS.items()
} | {
    "ma-font as published": replace(
        PAPER,
        network=replace(PAPER.network, width=4, blocks=1),
        critic_width=4,
        styles=2,
        steps=200,
        learning_rate=1e-3,
    ),
    "upscaler": replace(
        PRESETS["ma-font"]["upscaler"],
        network=NetworkSettings(8, 1, "upscaler"),
        styles=2,
        warmup_steps=5,
        workers=0,
    ),
}
PIXELS = ["ma-font as published", "gas-next", "ftransgan", "agis-net"]


def trainer_for(preset, data):
    return Trainer(preset, Dataset(data), 0, Team(CPU))


def idle(module):
    names = [name for name, p in module.named_parameters() if not p.grad.any()]
    # Softmax ignores what is added to every key.
    return [name for name in names if not name.endswith("key.bias")]


@pytest.mark.parametrize("name", NARROW)
def test_contract(name, data, tmp_path):
    preset = NARROW[name]
    if name in PIXELS:
        preset = replace(preset, learning_rate=5e-3)
    first = trainer_for(preset, data)
    run = Run(tmp_path, first)
    for _ in range(3):
        run.record(first.train())
    run.save(b"")

    second = Run.resume(tmp_path, Dataset(data), Team(CPU)).trainer
    assert [first.train() for _ in range(2)] == [second.train() for _ in range(2)]
    assert all(torch.equal(a, second.state()[key]) for key, a in first.state().items())

    losses = []
    while len(losses) < 60 and not (losses and losses[-1] < 0.75 * losses[0]):
        first.step = 20  # the same batch again
        found = first.train()
        assert np.isfinite(list(found.values())).all()
        losses.append(found["reconstruction"])
    assert losses[-1] < 0.8 * losses[0]
    assert idle(first.network) == []
    # A hinge pulls the last bias up and down alike, while no score has passed its margin.
    assert [name for name in idle(first.critics) if not name.endswith("bias")] == []

    run.save(b"")
    loaded = modelfile.load_model(tmp_path, torch.nn.Module)
    with torch.no_grad():
        saved, read = (
            np.array([images for _, images in first.task.sheet(network)])
            for network in (first.average, loaded)
        )
    assert len(saved) == 10
    assert np.abs(saved - read).mean() < 0.002  # weights are stored in half precision


@pytest.mark.parametrize(
    ("name", "critic"), [(name, critic) for name in PRESETS for critic in NARROW[name].critics]
)
def test_each_critic_learns_and_its_loss_reaches_the_generator(name, critic, data):
    alone = {CRITICS[critic].term: 1.0}
    trainer = trainer_for(replace(NARROW[name], critics=[critic], loss_weights=alone), data)
    weight = trainer.critics[critic].patches[0].parametrizations.weight.original
    before = weight.clone()
    assert f"{critic}_critic" in trainer.train()
    assert not torch.equal(weight, before)
    assert any(p.grad is not None and p.grad.any() for p in trainer.network.parameters())


def test_the_local_critic_sees_the_same_places_real_made_and_blurred():
    real = torch.randn(3, 1, 64, 64).sign()
    view = CRITICS["patches"].view(Shown(real, -real, real, torch.ones(3, 6, 64, 64), -real))
    (blurred,) = view.spoiled
    assert view.real.shape == blurred.shape == (3, 8, 32, 32)
    assert torch.equal(view.real[:, :4], -view.made[:, :4])
    assert not torch.equal(view.real[:, 0], view.real[:, 1])
    assert blurred[:, :4].std() < 0.3 * view.real[:, :4].std()


def test_the_paper_preset_is_the_published_system(data):
    with torch.device("meta"):
        network = Translator(PAPER.network)
    encoder = [tuple(layer[0].weight.shape) for layer in network.content_encoder]
    assert encoder == [(64, 1, 7, 7), (128, 64, 3, 3), (256, 128, 3, 3)]
    assert [block[2].out_channels for block in network.decoder[:6]] == [512] * 6
    assert sum(p.numel() for p in network.parameters()) == pytest.approx(32.6e6, rel=0.01)
    dataset = Dataset(data)
    preset = Recipe(preset="paper", batch=1).for_new_run(dataset, Team(CPU))
    epoch = len(PixelPairs(dataset, 0).targets(TRAINING))
    shares = [preset.rate_share(n * epoch + 1) for n in (0, 9, 10, 15, 20)]
    assert (preset.steps, shares) == (20 * epoch, [1, 1, 1, 0.5, 0])


def test_pixel_batches_are_binarised_with_one_content_font_and_no_held_out_glyph(data):
    dataset = Dataset(data)
    pairs = PixelPairs(dataset, 0)
    rows = pairs.samples(pairs.targets(TRAINING), np.random.default_rng(0))
    glyphs = dataset.index[rows]
    assert np.isin(rows[:, 1:], dataset.split(TRAINING)).all()
    assert (glyphs["font"][:, 0] == 0).all()
    assert (glyphs["codepoint"][:, 0] == glyphs["codepoint"][:, 1]).all()
    assert (glyphs["font"][:, 2:] == glyphs["font"][:, 1:2]).all()
    assert all(chr(code).isascii() for code in glyphs["codepoint"][:, 2:].flat)
    moved, plain = (
        trainer_for(replace(NARROW["ma-font as published"], augmented=on), data).task.batch(0)[0]
        for on in (True, False)
    )
    assert moved.unique().tolist() == plain.unique().tolist() == [-1, 1]
    assert 0 < (moved != plain).float().mean() < 0.2


def test_co_adaptation_reads_the_positions_of_the_style():
    network = Translator(NARROW["ma-font as published"].network)
    _, regions = network.encode_style(torch.randn(1, 6, 64, 64).sign())
    assert regions.shape[1] == 6 * 16 * 16
    assert regions.std(1).min() > 0.1


@pytest.mark.parametrize("name", ["ma-font", "ma-font as published"])
@pytest.mark.parametrize("without", [[module] for module in MODULES] + [list(MODULES)])
def test_each_module_can_be_left_out(name, without, data):
    whole = NARROW[name]
    trainer = trainer_for(replace(whole, network=replace(whole.network, without=without)), data)
    assert np.isfinite(trainer.train()["reconstruction"])
    names = " ".join(trainer.network.state_dict())
    assert [module for module in MODULES if module.replace("-", "_") not in names] == without
    assert all(p.grad is not None for p in trainer.network.parameters())


def test_ablations_from_the_command_line(cli, refused, data, tmp_path):
    options = ("--without", "attention", "--l1-weight", 25, "--adversarial-weight", 0)
    tiny = ("train", data, "-o", "run", "--preset", "tiny")
    assert cli(*tiny, *options, "--steps", 1).exit_code == 0
    assert cli(*tiny, *options, "--steps", 2, "--resume").exit_code == 0
    preset = modelfile.training_of(tmp_path / "run")["preset"]
    assert (preset["network"]["without"], preset["critics"]) == (["attention"], [])
    assert preset["loss_weights"] == {"reconstruction": 25, "smoothness": 200}
    assert "other settings" in refused(*tiny, "--resume", "--l1-weight", 50)
    assert "other settings" in refused(*tiny, "--resume", "--arch", "gas-next")
    new = ("train", data, "-o", "new")
    (tmp_path / "empty.pth").touch()
    for wrong, message in (
        (("--arch", "dfs"), "Choose from ma-font, gas-next"),
        (("--without", "decoder"), "no module 'decoder'"),
        (("--epochs", 2), "--epochs does not apply"),
        (("--l1-weight", 0, "--adversarial-weight", 0), "No loss is left"),
        (("--arch", "ftransgan", "--content-font", "Delta"), "no one font named 'Delta'"),
        (("--arch", "agis-net", "--few-shot", "Beta"), "Give it as --start-from"),
        (("--arch", "gas-next", "--few-shot", "Beta"), "--few-shot does not apply"),
        (("--arch", "agis-net", "--contextual-weights", "vgg.pth"), "Cannot load vgg.pth"),
        (("--arch", "agis-net", "--contextual-weights", "empty.pth"), "cut short"),
    ):
        assert message in refused(*new, *wrong)


@pytest.fixture(params=["vgg", "resnet"])
def perceiver_weights(request, tmp_path):
    """Narrow and untrained, so that the tests need no download."""
    torch.manual_seed(0)
    if request.param == "resnet":
        config = ResNetConfig(embedding_size=8, hidden_sizes=[16, 16], depths=[1, 1])
        ResNetModel(config).save_pretrained(tmp_path / "resnet")
        return tmp_path / "resnet"
    weights = {}
    for place in (0, 2, 5, 7, 10, 12, 14, 16, 19, 21, 34):
        weights[f"features.{place}.weight"] = torch.randn(8, 8 if place else 3, 3, 3) / 6
        weights[f"features.{place}.bias"] = torch.zeros(8)
    safetensors.torch.save_file(weights, tmp_path / "vgg.safetensors")
    return tmp_path / "vgg.safetensors"


def test_the_contextual_loss_reaches_both_decoders(perceiver_weights, data):
    recipe = Recipe("agis-net", "tiny", contextual_weights=str(perceiver_weights))
    preset = recipe.for_new_run(Dataset(data), Team(CPU))
    weights = {n: w for n, w in preset.loss_weights.items() if "contextual" in n}
    assert weights == {"contextual": 25, "shape_contextual": 15}
    trainer = trainer_for(replace(preset, loss_weights=weights), data)
    assert trainer.train()["shape_contextual"] > 0
    assert idle(trainer.network) == []


def test_contextual_similarity_ignores_where_features_lie():
    features, others = torch.randn(2, 1, 50, 16, generator=torch.Generator().manual_seed(0))
    assert contextual.similarity(features.flip(1), features) == pytest.approx(1, abs=0.01)
    assert contextual.similarity(others, features) < 0.5


@pytest.fixture(scope="module")
def agis(data, tmp_path_factory):
    run = tmp_path_factory.mktemp("agis")
    return glyphsmith.train(data, run, arch="agis-net", preset="tiny", steps=2)


def test_agis_net_says_that_it_has_no_contextual_loss(agis, cli, data):
    assert "contextual" not in agis.losses
    result = cli("train", data, "-o", agis.run, "--resume", "--steps", 2)
    assert "The contextual loss is off" in result.output


def test_few_shot_training_sees_only_the_letters_of_its_font(agis, data, tmp_path):
    dataset = Dataset(data)
    (font,) = dataset.unseen_fonts
    family = dataset.fonts[font].family
    options = {"arch": "agis-net", "preset": "tiny", "batch": 8, "steps": 1}
    glyphsmith.train(data, tmp_path, few_shot=family, start_from=agis.run, **options)
    assert family in modelfile.trained_families(tmp_path)
    trainer = Run.resume(tmp_path, dataset, Team(CPU)).trainer
    images, known = trainer.task.batch(0)
    own = dataset.by_font(np.arange(len(dataset)))[font]
    letters = {dataset.bitmap(row).tobytes() for char, row in own.items() if char.isascii()}
    assert {(ink < 0).numpy().tobytes() for ink in images[:, 1:].flatten(0, 1)} <= letters
    assert 0 < known.sum() < len(known)
    assert trainer.preset.loss_weights["local"] == 0.1
    scores = glyphsmith.evaluate(data, tmp_path / "report", model=tmp_path, split_glyphs=1).splits
    assert UNSEEN_FONTS in {score.split for score in scores}


def test_agis_net_is_fine_tuned_on_a_users_samples(agis):
    network = modelfile.load_model(agis.run, Painter)
    fields = np.full((12, 2, 64, 64), -50, np.float32)
    fields[..., 20:44, 28:36] = 50
    plain, tuned = (pixel_style(network, fields, np.random.default_rng(0), n) for n in (0, 40))
    errors = [np.abs(s.ink(fields[:1, 0]) - (fields[0, 1] > 0)).mean() for s in (plain, tuned)]
    assert (plain.tuned, tuned.tuned) == (False, True)
    assert errors[1] < errors[0]


def test_gas_next_has_the_generator_of_ftransgan():
    assert PRESETS["gas-next"]["paper"].network == PRESETS["ftransgan"]["paper"].network


@pytest.mark.parametrize("name", [name for name in PIXELS if name != "ftransgan"])
def test_every_pixel_generator_makes_a_font_and_is_scored(name, data, style, tmp_path):
    trainer = trainer_for(NARROW[name], data)
    run = Run(tmp_path, trainer)
    run.record(trainer.train())
    run.save(b"")
    made = glyphsmith.make_font(style, output=tmp_path / "a.otf", text="永", model=tmp_path)
    assert Inspected(made.font).area("永") > 0
    scores = glyphsmith.evaluate(data, tmp_path / "report", model=tmp_path, split_glyphs=2).splits
    assert len(scores) == 8
    assert (tmp_path / "report/attention.png").exists() == (name != "agis-net")


def test_what_a_pixel_generator_draws_is_what_the_font_holds(agis, style, tmp_path, monkeypatch):
    def square(_, content, style):
        drawn = torch.ones_like(content)
        drawn[..., 20:44, 20:44] = -1
        return [drawn]

    monkeypatch.setattr("glyphsmith.gan.pixel_generators.ShapeAndTexture.stages", square)
    made = glyphsmith.make_font(style, output=tmp_path / "a.otf", text="永", model=agis.run)
    assert made.guarded == ""
    assert Inspected(made.font).area("永") == pytest.approx((24 * 1200 / 64) ** 2, rel=0.05)
