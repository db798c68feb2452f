"""Getting a glyph's shape back from its bitmap."""

import cv2
import numpy as np

from glyphsmith.dataset.store import Dataset
from glyphsmith.field import shape_of
from glyphsmith.outline.trace import fitted_outline
from glyphsmith.shape import Shape


def restored_shape(dataset: Dataset, row: int) -> Shape:
    """Tracing takes the stairs out of the fine bitmap and gives its corners back."""
    bitmap = dataset.fine_bitmap(row).astype(np.float32)
    outline = fitted_outline(shape_of(cv2.GaussianBlur(bitmap, (0, 0), 0.6), 0.5), 9.0, 3.2)
    return outline.flattened() or shape_of(bitmap, 0.49)
