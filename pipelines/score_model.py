"""Score generators on the validation families: python -m pipelines.score_model [MODEL...]

Each family's 52 Latin letters go through make-font, and the font's glyphs are compared with the
designer's. docs/model.md defines the scores. Needs the [benchmark] extra and pipelines.corpus.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import Dinov2Model

from glyphsmith import assets, make_font
from glyphsmith.charsets import training_scripts
from glyphsmith.gan.generator import Generator
from glyphsmith.gan.modelfile import encoded_model
from glyphsmith.gan.settings import PRESETS
from glyphsmith.raster.face import Face
from pipelines import DOWNLOADS, FAMILIES, packaged_font
from pipelines.examples import write_style

_CYRILLIC = "БГДЖЗИЙЛПФЦЧШЩЭЮЯЪЫЬУКбгджзийлпфцчшщэюяъыьвкмнт"
"""None of these is copied from a Latin letter."""
_GRIDS, _CELL_PX = 3, 56


def grids(face: Face, chars: str) -> np.ndarray:
    """(grids, 224, 224) ink. One scale for the font makes the median glyph fill 80% of a cell."""
    ids = [face.glyph_id(char) for char in chars]
    em_px = 200 * 0.8 * _CELL_PX / np.median([max(face.render(i, 200)[0].shape) for i in ids])
    cells = []
    for glyph_id in ids:
        ink, cell = face.render(glyph_id, float(em_px))[0], Image.new("L", (_CELL_PX, _CELL_PX))
        cell.paste(
            Image.fromarray(ink), ((_CELL_PX - ink.shape[1]) // 2, (_CELL_PX - len(ink)) // 2)
        )
        cells.append(np.asarray(cell) / 255)
    return np.reshape(cells, (-1, 4, 4, _CELL_PX, _CELL_PX)).swapaxes(2, 3).reshape(-1, 224, 224)


@torch.inference_mode()
def tokens(dino: torch.nn.Module, ink: np.ndarray) -> torch.Tensor:
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return dino((1 - torch.from_numpy(ink).float()[:, None] - mean) / deviation).pooler_output


def main() -> None:
    dino = Dinov2Model.from_pretrained("facebook/dinov2-small").eval()
    fallback = Face((DOWNLOADS / "training/fonts-noto-cjk/NotoSansCJK-Regular.otf").read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        # A generator of zeros changes nothing, so it shows what fitting does alone.
        idle = Generator(PRESETS["tiny"].network).requires_grad_(False)
        idle.trait_gain.zero_()
        untrained = Path(scratch, "fitting alone")
        untrained.write_bytes(encoded_model(idle, "ma-font", {}))
        models = [untrained, *(map(Path, sys.argv[1:]) if sys.argv[1:] else [assets.GENERATOR])]
        for script, files in FAMILIES.items():
            faces = [Face(packaged_font(file).read_bytes()) for file in files]
            common = (c for c in training_scripts()["han"] if all(f.glyph_id(c) for f in faces))
            chars = (_CYRILLIC + "ё" if script == "Cyrillic" else "".join(common))[: 16 * _GRIDS]
            scores = np.zeros((1 + len(models), len(faces), 3))
            for column, face in enumerate(faces):
                style, truth = (
                    write_style(face, Path(scratch, f"{script}{column}")),
                    grids(face, chars),
                )
                wanted, fonts = tokens(dino, truth), [(fallback, "")]
                for model in models:
                    result = make_font(
                        style, "ja,ru", Path(scratch, "made.otf"), text=chars, model=model
                    )
                    fonts.append((Face(result.font.read_bytes()), result.guarded))
                for row, (font, guarded) in enumerate(fonts):
                    made = grids(font, chars)
                    distance = 1 - torch.cosine_similarity(tokens(dino, made), wanted).mean()
                    scores[row, column] = (
                        distance,
                        np.log(made.sum() / truth.sum()),
                        len(guarded) / len(chars),
                    )
            print(f"\n| {script} | Style ratio | Ink error | Guarded | Each: ratio/log ink |")
            print("|---|---|---|---|---|")
            for name, score in zip(["fallback", *(m.name for m in models)], scores, strict=True):
                each = " ".join(
                    f"{d / base:.2f}/{ink:+.2f}"
                    for (d, ink, _), base in zip(score, scores[0, :, 0], strict=True)
                )
                distance, ink, guarded = np.abs(score).mean(axis=0)
                ratio = distance / scores[0, :, 0].mean()
                print(f"| {name} | {ratio:.2f} | {ink:.3f} | {guarded:.1%} | {each} |")


if __name__ == "__main__":
    main()
