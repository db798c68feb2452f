"""What a generator draws for glyphs of a dataset, from the content font and six references."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glyphsmith.charsets import is_wide
from glyphsmith.dataset.pixels import PixelPairs
from glyphsmith.dataset.restore import restored_shape
from glyphsmith.dataset.store import Dataset
from glyphsmith.field import REACH_UNITS, coverage, field_of, resized
from glyphsmith.fit.align import PAIR_PX, aligned_pair
from glyphsmith.fit.match import fit_strokes, pen_for
from glyphsmith.fit.operators import redrawn
from glyphsmith.fit.profile import profile_of
from glyphsmith.frame import enclose
from glyphsmith.gan.bitmaps import Bitmaps
from glyphsmith.gan.device import fast_precision
from glyphsmith.gan.inference import tensor_of
from glyphsmith.gan.layers import Painter
from glyphsmith.gan.pixel_generators import PixelPainter

_BATCH = 32
_CACHED_SHAPES = 4096


class Drawn(NamedTuple):
    """(n, 64, 64) brightness on the CPU: 0 for ink and 1 for paper."""

    references: Tensor
    content: Tensor
    made: Tensor
    real: Tensor

    @staticmethod
    def joined(parts: Sequence["Drawn"]) -> "Drawn":
        return Drawn(*map(torch.cat, zip(*parts, strict=True)))

    def pictured(self, glyphs: int) -> list[np.ndarray]:
        """Ink: three references, then the content, made and real form of the last glyphs."""
        triples = torch.stack([self.content, self.made, self.real], 1)[-glyphs:].flatten(0, 1)
        return list(1 - torch.cat([self.references[:3], triples]).numpy())


class Draughtsman:
    def __init__(
        self, network: Painter, dataset: Dataset, pairs: PixelPairs, device: torch.device
    ) -> None:
        self.network, self.pairs = network.to(device), pairs
        self._dataset, self._device = dataset, device
        self._bitmaps = Bitmaps(dataset, torch.device("cpu"))
        self._shape = lru_cache(_CACHED_SHAPES)(partial(restored_shape, dataset))

    @torch.inference_mode()
    def draw(self, targets: np.ndarray) -> Drawn:
        """For rows of one font. Its references are the same whatever the generator."""
        font = int(self._dataset.index["font"][targets[0]])
        references = self.pairs.samples(targets[:1], np.random.default_rng(font))[0, 2:]
        contents = self.pairs.contents(targets)
        shown, content, real = (self._bitmaps[rows] for rows in (references, contents, targets))
        if isinstance(self.network, PixelPainter):
            made = (self._made(shown, content) + 1) / 2
        else:
            fields = self._made(*self._fitted(references, contents)).numpy() * REACH_UNITS
            made = torch.from_numpy(1 - coverage(fields))
        return Drawn((shown + 1) / 2, (content + 1) / 2, made, (real + 1) / 2)

    def _made(self, references: Tensor, content: Tensor) -> Tensor:
        with fast_precision(self._device):
            code = self.network.encode_style(references[None].to(self._device))
            batches = content[None].to(self._device).split(_BATCH, 1)
            return torch.cat([self.network(batch, code)[0] for batch in batches]).float().cpu()

    def _fitted(self, references: np.ndarray, contents: np.ndarray) -> tuple[Tensor, Tensor]:
        """A field generator expects content with the references' slant and stroke widths."""
        chars = [chr(code) for code in self._dataset.index["codepoint"][references]]
        # Where the content font lacks a reference's character, the reference stands for itself.
        plain = np.where((found := self.pairs.contents(references)) < 0, references, found)
        own, styled = (
            dict(zip(chars, map(self._shape, r), strict=True)) for r in (plain, references)
        )
        fit = fit_strokes(profile_of(styled), profile_of(own))
        pairs = [aligned_pair(own[char], styled[char], fit, is_wide(char)) for char in own]

        def field(row: int) -> np.ndarray:
            upright = self._shape(row).slanted(-fit.face.slope)
            wide = is_wide(chr(self._dataset.index["codepoint"][row]))
            shape = (
                redrawn(upright.slanted(fit.slope), pen_for(fit, upright, (1, 1), wide)) or upright
            )
            return resized(field_of(shape.placed(enclose(shape.box)), PAIR_PX))

        return tensor_of(np.stack(pairs)), tensor_of(np.stack(list(map(field, contents))))
