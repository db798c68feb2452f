"""Loss curves and attention maps: MA-Font's Figures 7 and 15."""

import csv
import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from glyphsmith.errors import GlyphsmithError
from glyphsmith.gan.layers import Painter, untokened
from glyphsmith.metrics.drawing import Draughtsman
from glyphsmith.metrics.extra import from_the_extra

with from_the_extra():
    from matplotlib.figure import Figure

_CELL_INCHES = 1.15


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=100)
    return buffer.getvalue()


def loss_curves(table: Path) -> bytes:
    """From a run's losses.csv: the losses against the target, the critics' verdict, their own."""
    try:
        rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
        columns = {name: [float(row[name]) for row in rows] for name in rows[0]}
        steps = columns.pop("step")
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise GlyphsmithError(
            f"{table} is damaged. Write it again with `train --resume`, or remove it."
        ) from error
    panels: dict[str, list[str]] = {}
    for name in columns:
        title = "Contextual" if "contextual" in name else "Reconstruction"
        title = "Adversarial" if name in ("adversarial", "local") else title
        panels.setdefault("Critics" if name.endswith("_critic") else title, []).append(name)
    figure = Figure((4.2 * len(panels), 3.4), layout="constrained")
    for place, (title, names) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), place, title=title, xlabel="step")
        for name in names:
            axes.plot(steps, columns[name], "." if len(steps) == 1 else "-", label=name)
        axes.legend()
    return _png(figure)


@contextmanager
def _watching(network: Painter) -> Iterator[dict[str, Tensor]]:
    """Fills in a square map for each attention module that runs, of its first image."""
    maps: dict[str, Tensor] = {}

    def keep(name: str, features: Tensor) -> None:
        maps[name] = untokened(features[:1].float())[0].norm(dim=0).cpu()

    def on_output(name: str, _: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        keep(name, output)
        if name == "co-adapted":
            keep("style added", output - inputs[0])

    levels = network.style_attention.levels if network.style_attention else ()
    watched: dict[str, Any] = {f"attention {n}": level.score for n, level in enumerate(levels, 1)}
    watched |= {"self-adapted": network.self_adaptation, "co-adapted": network.co_adaptation}
    with ExitStack() as hooks:
        for name, module in watched.items():
            if module is not None:
                hooks.enter_context(module.register_forward_hook(partial(on_output, name)))
        yield maps


def attention_maps(draughtsman: Draughtsman, targets: np.ndarray) -> bytes | None:
    """A row for each target, brighter where a region counts more. None without attention."""
    rows = []
    for target in targets:
        with _watching(draughtsman.network) as maps:
            drawn = draughtsman.draw(target[None])
        if not maps:
            return None
        of_style = {name: m for name, m in maps.items() if name.startswith("attention")}
        glyphs = {"made": drawn.made[0], "designer": drawn.real[0]}
        rows.append(
            {"reference": drawn.references[0], **of_style, "content": drawn.content[0]}
            | maps
            | glyphs
        )
    figure = Figure((_CELL_INCHES * len(rows[0]), _CELL_INCHES * len(rows) + 0.3), layout="tight")
    grid = figure.subplots(len(rows), len(rows[0]), squeeze=False)
    for number, row in enumerate(rows):
        for axes, (name, image) in zip(grid[number], row.items(), strict=True):
            options: dict[str, Any] = {"cmap": "gray", "vmin": 0, "vmax": 1}
            axes.imshow(image.numpy(), **({"cmap": "inferno"} if name in maps else options))
            axes.set_axis_off()
            axes.set_title("" if number else name, fontsize=9)
    return _png(figure)
