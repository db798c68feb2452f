"""The command line: options, progress and messages. Nothing else prints."""

import atexit
import gc
import io
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import click
from rich import progress as bars
from rich.console import Console

import glyphsmith
from glyphsmith.errors import GlyphsmithError
from glyphsmith.progress import Progress

_PATH = click.Path(path_type=Path)
_SEED = click.IntRange(0, 2**63 - 1)
_LOG_SECONDS = 10

_output_option = click.option(
    "-o",
    "--output",
    multiple=True,
    type=_PATH,
    help="A .otf, .ttf, .woff2 or .ufo to write. May be repeated.  [default: a .otf and a .ttf]",
)
_name_option = click.option("--name", help="The family name.  [default: the output's stem]")
_style_name_option = click.option(
    "--style-name", help="Its place in the family, such as Bold or Italic.  [default: Regular]"
)
_tracer_option = click.option(
    "--tracer",
    type=click.Choice(["glyphsmith", "potrace"]),
    default="glyphsmith",
    help="potrace needs the [potrace] extra.",
)


@contextmanager
def _working() -> Iterator[Progress]:
    """Shows a bar on a terminal and occasional lines in a log, and errors as one message."""
    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    logged = time.monotonic()
    with bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def report(description: str, done: float, total: float) -> None:
            nonlocal logged
            bar.update(task, description=description, completed=done, total=total)
            if not console.is_terminal and time.monotonic() - logged > _LOG_SECONDS:
                logged = time.monotonic()
                left = bar.tasks[0].time_remaining
                ending = f", {timedelta(seconds=left)} left" if left else ""
                click.echo(f"{description} ({done / total:.0%}{ending})", err=True)

        # A polite kill cleans up as Ctrl-C does.
        earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            yield report
        except GlyphsmithError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:  # libraries keep caches and scratch files of their own
            raise click.ClickException(f"Cannot go on: {error}.") from error
        finally:
            signal.signal(signal.SIGTERM, earlier)


def _summarise(result: "glyphsmith.FontResult") -> None:
    for note in result.notes:
        click.echo(note, err=True)
    own = (
        f"{len(result.kept):,} of them kept"
        if result.kept
        else f"{len(result.drawn):,} of them from images"
    )
    click.echo(f"Wrote {_and(result.fonts)}: {len(result.characters):,} characters, {own}.")
    click.echo(f"Wrote {_and([result.specimen, *result.licences])}.")
    click.echo(f"Open {result.proof} to try the font.")


def _and(paths: Sequence[Path]) -> str:
    return " and ".join(map(str, paths))


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="glyphsmith")
def main() -> None:
    """Make an installable multilingual OpenType font from a few sample glyphs."""
    # Collecting garbage among torch's objects takes a second on import, and another on exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every character
        sys.stdout.reconfigure(errors="backslashreplace")


@main.command("make-font")
@click.argument("style", type=_PATH)
@click.option(
    "--langs", help="Such as zh,ja,ru: see `glyphsmith languages`. The first sets the Han forms."
)
@_output_option
@_name_option
@_style_name_option
@click.option("--text", help="Make only these characters, for a quick look.")
@click.option("--text-file", type=_PATH, help="The same, from a UTF-8 file.")
@click.option("--face", help="The name or number of the face to extend, in a collection.")
@click.option("--instance", help="The instance of a variable font, such as Bold or wght=650.")
@click.option("--model", type=_PATH, help="A run folder or model file to use as the generator.")
@click.option(
    "--content-font",
    "content_fonts",
    multiple=True,
    type=_PATH,
    help="Take the skeletons of made glyphs from this font, where it has them.",
)
@click.option("--weight", default=1.0, help="Multiplies the stroke width of made glyphs.")
@click.option("--slant", default=0.0, help="Leans made glyphs by this many more degrees.")
@click.option("--width", default=1.0, help="Multiplies the width of made glyphs.")
@click.option(
    "--strength", default=1.0, help="Multiplies the generator's change. 0 is fitting alone."
)
@click.option("--seed", type=_SEED, default=0, help="Seeds the fine-tuning and the style noise.")
@_tracer_option
@click.option("--device", default="auto", help="auto (CUDA for a large font), cpu or cuda.")
def make_font(**options: Any) -> None:
    """Make a font in the style of STYLE: a folder of glyph images, or a font to extend.

    Name the images A.png or U+0041.png. Six letters are enough, and more help. Every drawing goes
    into the font as it is, so adding one mends a made glyph. A font keeps all that it has, and
    gains only what it lacks.
    """
    with _working() as progress:
        result = glyphsmith.make_font(**options, progress=progress)
    _summarise(result)


@main.command()
@click.option("-o", "--output", type=_PATH, default="sheet.pdf", help="The PDF to write.")
@click.option("--text", help="The characters to have a box for.  [default: all of ASCII]")
@click.option("--text-file", type=_PATH, help="The same, from a UTF-8 file.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4")
def template(**options: Any) -> None:
    """Make a sheet to print and write on. make-font reads photos and scans of it."""
    with _working() as progress:
        result = glyphsmith.template(**options, progress=progress)
    pages = f"{len(result.pages)} pages" if result.pages[1:] else "1 page"
    click.echo(f"Wrote {result.path}: {pages}. Fill it in, and give make-font a photo of each.")


@main.command()
def languages() -> None:
    """List the languages that --langs takes, and how many characters each needs."""
    for language in glyphsmith.languages():
        click.echo(f"{language.code:<16}{len(language.characters):>6,}  {language.name}")


@main.command()
@click.argument("images", type=_PATH)
@_output_option
@_name_option
@_style_name_option
@_tracer_option
def assemble(**options: Any) -> None:
    """Make a font of just the glyph images in the folder IMAGES.

    Name the images 永.png or U+6C38.png. An image is one em high, with the baseline 88% down.
    """
    with _working() as progress:
        result = glyphsmith.assemble(**options, progress=progress)
    _summarise(result)


@main.command()
@click.argument("sources", metavar="FONT_OR_FOLDER...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", required=True, type=_PATH, help="The report folder to write.")
@click.option("--model", type=_PATH, help="A run folder or model file to use as the generator.")
@click.option("--samples", help="The characters to give as samples.  [default: A-Z and a-z]")
@click.option("--scripts", help="Any of han,kana,hangul,cyrillic,greek,latin.  [default: all]")
@click.option(
    "--glyphs", type=click.IntRange(1), default=128, help="Glyphs to score in each script."
)
@click.option("--dino", default="facebook/dinov2-small", help="The hub name or folder of DINOv2.")
@click.option(
    "--split-glyphs", type=click.IntRange(1), default=2048, help="Glyphs to score in each split."
)
@click.option(
    "--classifiers",
    type=_PATH,
    help="Add accuracy and FID, from the two ResNet-50s in this folder. Missing ones are trained.",
)
@click.option(
    "--classifier-epochs", type=click.IntRange(1), default=10, help="How long they train."
)
@click.option("--device", default="auto", help="For a dataset: auto, cuda, cuda:N, mps or cpu.")
def evaluate(**options: Any) -> None:
    """Remake fonts that the model never saw from their Latin, and score the result.

    Given a dataset, score each of its splits by the papers' measures. Needs the [evaluate] extra.
    """
    with _working() as progress:
        result = glyphsmith.evaluate(**options, progress=progress)
    for name, reason in result.skipped.items():
        click.echo(f"Skipped {name}: it {reason}.", err=True)
    click.echo(result.table)
    click.echo(f"Wrote {result.path}.")


@main.command("build-dataset")
@click.argument("sources", metavar="FONT_OR_FOLDER...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", required=True, type=_PATH, help="The dataset folder to write.")
@click.option(
    "--unseen",
    multiple=True,
    type=_PATH,
    help="Add these fonts, and never train on their families.  [default: a tenth of all families]",
)
@click.option(
    "--per-script", type=click.IntRange(1), default=1000, help="Glyphs of one script from one font."
)
def build_dataset(**options: Any) -> None:
    """Rasterise TTF, OTF, TTC, WOFF, WOFF2 and variable fonts into a dataset."""
    with _working() as progress:
        result = glyphsmith.build_dataset(**options, progress=progress)
    for name, reason in result.skipped.items():
        click.echo(f"Skipped {name}: it {reason}.", err=True)
    for reason, count in result.left_out.items():
        click.echo(f"Glyphs left out as {reason}: {count:,}", err=True)
    click.echo(f"Wrote {result.path}: {result.glyphs:,} glyphs of {result.fonts:,} fonts.")
    for name, size in result.splits.items():
        click.echo(f"{size:>10,} {name}")


@main.command()
@click.argument("data", type=_PATH)
@click.option("-o", "--output", required=True, type=_PATH, help="The run folder to write.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Stop after this long.")
@click.option(
    "--steps", type=click.IntRange(1), help="Stop when the run has this many steps in all."
)
@click.option("--device", default="auto", help="auto, cuda, cuda:N, mps or cpu.")
@click.option("--resume", is_flag=True, help="Continue the run from its last checkpoint.")
@click.option("--arch", help="ma-font, gas-next, ftransgan or agis-net.  [default: ma-font]")
@click.option(
    "--preset",
    help="compact, paper or tiny (for trying things). For ma-font also gpu, narrow or upscaler.  "
    "[default: compact]",
)
@click.option("--without", help="Leave out any of self-adaptation,co-adaptation,attention.")
@click.option("--l1-weight", type=click.FloatRange(0), help="The weight of the L1 loss.")
@click.option("--adversarial-weight", type=click.FloatRange(0), help="0 drops the critics.")
@click.option("--batch", type=click.IntRange(1), help="Styles in a step, over all processes.")
@click.option(
    "--micro-batch", type=click.IntRange(1), help="Styles in one pass.  [default: what fits]"
)
@click.option("--epochs", type=click.IntRange(1), help="The length of a pixel generator's run.")
@click.option("--content-font", help="The font of DATA that a pixel generator redraws, by name.")
@click.option(
    "--contextual-weights",
    help="For agis-net: a path or hub name of VGG19, or microsoft/resnet-50 as a stand-in.",
)
@click.option(
    "--few-shot", help="For agis-net: fine-tune --start-from on the letters of this font of DATA."
)
@click.option(
    "--workers", type=click.IntRange(0), help="Processes that draw pairs.  [default: spare cores]"
)
@click.option("--start-from", type=_PATH, help="Begin a new run with this model's weights.")
@click.option("--seed", type=_SEED, help="[default: 0]")
@click.option(
    "--checkpoint-steps", type=click.IntRange(1), default=200, help="Steps between checkpoints."
)
def train(**options: Any) -> None:
    """Train a generator on the dataset DATA. Under torchrun, on several GPUs or machines."""
    with _working() as progress:
        result = glyphsmith.train(**options, progress=progress)
    if result.rank == 0:
        for note in result.notes:
            click.echo(note, err=True)
        click.echo(f"Wrote {result.model}: {result.steps:,} steps, on {result.device}.")
