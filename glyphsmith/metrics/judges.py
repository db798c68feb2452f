"""The two pretrained networks that judge a font, neither of which had a part in making it."""

from difflib import SequenceMatcher

import numpy as np
import torch

from glyphsmith.errors import GlyphsmithError
from glyphsmith.gan.layers import as_photographs
from glyphsmith.metrics.extra import from_the_extra

with from_the_extra():
    import onnxruntime  # noqa: F401  RapidOCR asks for it only when it first reads
    from rapidocr import RapidOCR
    from transformers import Dinov2Model
    from transformers.utils import logging

_GRID, _LINE = 4, 8


class StyleJudge:
    def __init__(self, name: str) -> None:
        logging.disable_progress_bar()
        try:
            self._dino = Dinov2Model.from_pretrained(name, use_safetensors=True).eval()
        except (OSError, ValueError) as error:
            raise GlyphsmithError(
                f"Cannot load DINOv2 from {name} ({str(error).splitlines()[0]}). "
                "Connect to the model hub, or give --dino a folder with the model."
            ) from error

    @torch.inference_mode()
    def tokens(self, cells: np.ndarray) -> np.ndarray:
        """A unit class token for each 4x4 grid. The last grid is filled up from the first cells."""
        side = cells.shape[1]
        filled = np.resize(cells, (-(-len(cells) // _GRID**2), _GRID, _GRID, side, side))
        grids = torch.from_numpy(filled.swapaxes(2, 3).reshape(-1, 1, _GRID * side, _GRID * side))
        found = self._dino(as_photographs(1 - grids)).pooler_output
        return torch.nn.functional.normalize(found).numpy()


def style_distance(made: np.ndarray, truth: np.ndarray) -> float:
    return float(1 - (made * truth).sum(axis=1).mean())


class Reader:
    def __init__(self) -> None:
        self._ocr = RapidOCR(params={"Global.log_level": "error"})

    def share_read(self, cells: np.ndarray, chars: str) -> float:
        """The share of the characters that are found, in order, in lines of eight."""
        read = 0
        for start in range(0, len(chars), _LINE):
            line = np.rint(255 - 255 * np.hstack(list(cells[start : start + _LINE])))
            found = self._ocr(line.astype(np.uint8), use_det=False, use_cls=False)
            text = "".join(getattr(found, "txts", None) or ())
            matcher = SequenceMatcher(None, chars[start : start + _LINE], text)
            read += sum(block.size for block in matcher.get_matching_blocks())
        return read / len(chars)
