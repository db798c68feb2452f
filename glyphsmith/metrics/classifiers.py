"""The papers' two ResNet-50s, which tell a glyph's character and its font."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from glyphsmith.dataset.store import Dataset
from glyphsmith.errors import GlyphsmithError
from glyphsmith.files import check_writable, write_files
from glyphsmith.gan import modelfile
from glyphsmith.gan.bitmaps import Bitmaps
from glyphsmith.gan.device import fast_precision, seeded, training_on
from glyphsmith.metrics.extra import from_the_extra
from glyphsmith.progress import Progress

with from_the_extra():
    from transformers import ResNetConfig, ResNetForImageClassification

COLUMNS = {"content": "codepoint", "style": "font"}
"""What each classifier predicts, as a column of the dataset's index."""
LAYOUT: dict[str, Any] = {"depths": [3, 4, 6, 3], "hidden_sizes": [256, 512, 1024, 2048]}
_BATCH, _RATE, _BETAS = 512, 1e-3, (0.5, 0.999)
_REMEDY = "Give --classifiers a new folder, to train them again."


class Classifier:
    """Read from the folder, or else trained on all the dataset's glyphs and written there."""

    def __init__(
        self,
        name: str,
        dataset: Dataset,
        folder: Path,
        epochs: int,
        device: torch.device,
        progress: Progress,
    ) -> None:
        classes, self.labels = np.unique(dataset.index[COLUMNS[name]], return_inverse=True)
        self._device, self._classes = device, len(classes)
        path = folder / f"{name}.safetensors"
        if not path.exists():
            check_writable(path)
            with training_on(device):
                weights = self._trained(Bitmaps(dataset, device), epochs, name, progress)
            about = {"dataset": dataset.fingerprint(), "layout": LAYOUT, "epochs": epochs}
            write_files({path: modelfile.encoded("classifier", weights, about)})
        with modelfile.opened(path, "classifier", _REMEDY) as (weights, header):
            if header["dataset"] != dataset.fingerprint():
                raise GlyphsmithError(f"{path} was trained on another dataset. {_REMEDY}")
            self._network = self._new(header["layout"]).eval()
            self._network.load_state_dict(weights)
            self.epochs = header["epochs"]

    def _new(self, layout: dict[str, Any]) -> Any:
        config = ResNetConfig(**{"num_channels": 1, "num_labels": self._classes, **layout})
        with seeded(0, self._device):
            return modelfile.channels_last(ResNetForImageClassification(config)).to(self._device)

    def _trained(
        self, bitmaps: Bitmaps, epochs: int, name: str, progress: Progress
    ) -> dict[str, Tensor]:
        network, rng = self._new(LAYOUT).train(), np.random.default_rng(0)
        per_epoch = math.ceil(len(self.labels) / _BATCH)
        steps = epochs * per_epoch
        optimiser = torch.optim.Adam(network.parameters(), _RATE, _BETAS)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min(1, 2 - 2 * n / steps))
        for _ in range(epochs):
            for rows in np.array_split(rng.permutation(len(self.labels)), per_epoch):
                progress(f"Training the {name} classifier", schedule.last_epoch, steps)
                with fast_precision(self._device):
                    logits = network(bitmaps[rows][:, None]).logits
                labels = torch.from_numpy(self.labels[rows]).to(self._device)
                optimiser.zero_grad()
                functional.cross_entropy(logits.float(), labels).backward()
                optimiser.step()
                schedule.step()
        return network.state_dict()

    @torch.inference_mode()
    def read(self, images: Tensor) -> tuple[Tensor, np.ndarray]:
        """The pooled features and the likeliest label of (n, 64, 64) brightness from 0 to 1."""
        batches = (2 * images[:, None].to(self._device) - 1).split(_BATCH)
        features = torch.cat([self._network.resnet(batch).pooler_output for batch in batches])
        labels = self._network.classifier(features).argmax(1)
        return features.flatten(1).cpu(), labels.cpu().numpy()
