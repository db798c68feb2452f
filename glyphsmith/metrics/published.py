"""The papers' measures, on (n, 64, 64) brightness from 0 to 1. docs/research.md defines them."""

from torch import Tensor, nn

from glyphsmith.metrics.extra import from_the_extra

with from_the_extra():
    from torchmetrics.functional import image
    from torchmetrics.image.fid import FrechetInceptionDistance

_SCALE_WEIGHTS = (0.45, 0.3, 0.25)
"""FTransGAN's. The usual five scales do not fit into 64 px."""
_BATCH = 256


def pixel_measures(made: Tensor, real: Tensor) -> dict[str, float]:
    ssim = ms_ssim = 0.0
    for pair in zip(made[:, None].split(_BATCH), real[:, None].split(_BATCH), strict=True):
        options: dict = {"data_range": 1.0, "reduction": "sum"}
        ssim += float(image.structural_similarity_index_measure(*pair, **options))  # type: ignore[arg-type]
        ms_ssim += float(
            image.multiscale_structural_similarity_index_measure(
                *pair, betas=_SCALE_WEIGHTS, normalize="relu", **options
            )
        )
    return {
        "l1": float((made - real).abs().mean()),
        "ssim": ssim / len(made),
        "ms_ssim": ms_ssim / len(made),
        "pixel_accuracy": float(((made > 0.5) == (real > 0.5)).float().mean()),
    }


class _Given(nn.Identity):
    """Tells torchmetrics that its input is features already."""

    def __init__(self, num_features: int) -> None:
        super().__init__()
        self.num_features = num_features


def frechet_distance(made: Tensor, real: Tensor) -> float | None:
    """Between two sets of (n, channels) features. One glyph has no covariance."""
    if len(made) < 2:
        return None
    distance = FrechetInceptionDistance(_Given(made.shape[1]))
    distance.update(made, real=False)
    distance.update(real, real=True)
    return max(0.0, float(distance.compute()))
