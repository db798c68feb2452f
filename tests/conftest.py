import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import glyphsmith
import glyphsmith.gan  # before any test module imports torch, as in the product
from glyphsmith.cli import main
from pipelines import checks
from tests.shapes import built_font

EXAMPLES = Path(__file__).parent.parent / "fonts" / "examples"
SIX = "HRagno"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLYPHSMITH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def needs(program):
    """Skips where the program is missing, but never in CI."""
    absent = not checks.program(program) and not os.environ.get("CI")
    return pytest.mark.skipif(absent, reason=f"{program} is not installed")


def copy_style(folder, example="book", chars=SIX):
    folder.mkdir(parents=True)
    for char in chars:
        shutil.copy(EXAMPLES / example / f"U+{ord(char):04X}.png", folder)
    return folder


@pytest.fixture
def style(tmp_path):
    return copy_style(tmp_path / "style")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for family, stem in (("Alpha", 60), ("Beta", 90), ("Gamma", 130)):
        built_font(family, stem).save(folder / f"{family}.ttf")
    return folder


@pytest.fixture(scope="session")
def data(corpus, tmp_path_factory):
    return glyphsmith.build_dataset(corpus, tmp_path_factory.mktemp("data")).path


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False
    )


@pytest.fixture
def refused(cli, tmp_path):
    """Runs a command that must fail with one line and leave every file as it was."""

    def tree():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(*arguments):
        before = tree()
        result = cli(*arguments)
        assert result.exit_code == 1
        assert tree() == before
        (line,) = result.output.splitlines()
        return line

    return run
