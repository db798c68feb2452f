"""Simulated handwriting, and simulated phone photos of it, for the tests and the trials."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from PIL import Image
from skimage.morphology import skeletonize

from glyphsmith.charsets import is_wide
from glyphsmith.raster.face import Face
from glyphsmith.samples import sheet

PX_PER_MM = 12


def mottle(rng: np.random.Generator, shape: tuple[int, ...], size_px: float) -> np.ndarray:
    """Noise of deviation 1, with features of about this size."""
    few = rng.standard_normal([int(side / size_px) + 2 for side in shape[:2]], np.float32)
    return cv2.resize(few, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def pencilled(ink: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Grey and grainy, and pressed harder here than there."""
    tone = 0.5 + 0.09 * mottle(rng, ink.shape, 1.5) + 0.06 * mottle(rng, ink.shape, 50)
    return ink * tone.clip(0, 1)


def shadowed(light: np.ndarray, rng: np.random.Generator, depth: float) -> np.ndarray:
    """Light that falls off to one side, and the edge of a hand's shadow."""
    y, x = np.ogrid[-1 : 1 : len(light) * 1j, -1 : 1 : light.shape[1] * 1j]
    one, other = (np.float32(np.cos(a) * x + np.sin(a) * y) for a in rng.uniform(0, 7, 2))
    edge = other + 0.08 * mottle(rng, light.shape, len(light) / 4) - rng.uniform(0, 0.4)
    shade = 0.5 + 0.5 * np.tanh(edge / rng.uniform(0.02, 0.15))
    return light * (0.8 + 0.25 * depth * one) * (1 - depth * shade)


def snapped(light: np.ndarray, rng: np.random.Generator, blur_px: float = 1.0) -> Image.Image:
    """Through a lens, a sensor and a phone's sharpening, under a warm lamp."""
    seen = cv2.GaussianBlur(light.astype(np.float32), (0, 0), blur_px)
    seen = seen + 0.012 * rng.standard_normal(seen.shape, np.float32)
    seen = 1.4 * seen - 0.4 * cv2.GaussianBlur(seen, (0, 0), 2)
    return Image.merge("RGB", [as_image(seen * tint) for tint in (1.0, 0.96, 0.86)])


def as_image(light: np.ndarray) -> Image.Image:
    return Image.fromarray(np.rint(light.clip(0, 1) * 255).astype(np.uint8))


def overlap(ink: np.ndarray, other: np.ndarray) -> float:
    """The intersection over union of two pictures of ink, laid on each other as well as can be."""
    first, second = ((image > 0.5).astype(np.float32) for image in (ink, other))
    padded = np.pad(first, [(side, side) for side in second.shape])
    shared = cv2.matchTemplate(padded, second, cv2.TM_CCORR).max()
    return float(shared / (first.sum() + second.sum() - shared))


@dataclass(frozen=True)
class Hand:
    face: Face
    capitals_mm: float = 10.0
    pen_mm: float | None = None
    """Draws the face's middle lines with a round pen. Without it, the face's own strokes."""
    pencil: bool = False
    wander_mm: float = 0.4

    def ink(self, char: str) -> tuple[np.ndarray, int]:
        """The ink, and how far its top is above the baseline."""
        if is_wide(char):
            em_px = 1.5 * self.capitals_mm * PX_PER_MM
        else:
            height = self.face.shape(self.face.glyph_id("H")).box.height
            em_px = self.capitals_mm * PX_PER_MM * 1000 / height
        large, _, top = self.face.render(self.face.glyph_id(char), 3 * em_px)
        large = np.pad(large, 30)
        if self.pen_mm:
            away = cv2.distanceTransform((~skeletonize(large > 127)).astype("B"), cv2.DIST_L2, 5)
            large = (away <= 1.5 * self.pen_mm * PX_PER_MM) * np.uint8(255)
        small = cv2.resize(large, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
        return small / np.float32(255), top // 3 + 10


def filled_in(
    pdf: Path, page: int, hand: Hand, chars: Mapping[int, str], rng: np.random.Generator
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The page from 0 to 1, with each character in the box of its number, and each one's ink."""
    picture = pypdfium2.PdfDocument(pdf)[page].render(PX_PER_MM * 25.4 / 72, grayscale=True)
    light = np.asarray(picture.to_pil().convert("L"), np.float32) / 255
    margin = (np.array(light.shape[::-1]) / PX_PER_MM - sheet.AREA[2:]) / 2
    boxes, inks = [cell.box for cell in sheet.cells_for("x" * sheet.CELLS)], {}
    for number, char in chars.items():
        (ink, top), box = hand.ink(char), boxes[number]
        origin = ((box.left + box.right) / 2, box.top + (18.5 if is_wide(char) else 17.5))
        place = (origin + margin + rng.normal(0, hand.wander_mm, 2) * (3, 1)) * PX_PER_MM
        x, y = np.rint(place - (ink.shape[1] / 2, top)).astype(int)
        inks[char] = ink
        drawn = pencilled(ink, rng) if hand.pencil else 0.82 * ink
        light[y : y + len(ink), x : x + ink.shape[1]] *= 1 - drawn
    return light, inks


@dataclass(frozen=True)
class Camera:
    longest_px: int = 4000
    turn_degrees: float = 4.0
    tilt_degrees: float = 15.0
    curl_mm: float = 4.0
    """How far the paper lifts off the table."""
    shadow: float = 0.4
    blur_px: float = 1.0
    filled: float = 0.85
    """How much of the photo's height the page takes."""

    def photo(self, page: np.ndarray, rng: np.random.Generator) -> Image.Image:
        """Of the page on a table."""
        size = (self.longest_px * 3 // 4, self.longest_px)
        sides = np.array(page.shape[::-1])
        axis, turn = rng.uniform(0, 7), np.radians(self.turn_degrees)
        tilt = np.radians(self.tilt_degrees) * np.array([np.cos(axis), np.sin(axis), 0])
        rotation = cv2.Rodrigues(np.array([0, 0, turn]))[0] @ cv2.Rodrigues(tilt)[0]
        eye = rotation.T @ (0, 0, -1.2 * sides[1])
        y, x = np.mgrid[-0.5:0.5:161j, -0.375:0.375:121j] * sides[1] / self.filled
        rays = np.dstack([x, y, np.full_like(x, 1.2 * sides[1])]) @ rotation
        lift, phase = np.zeros_like(x), rng.uniform(0, 7, 2)
        for _ in range(4):  # where each ray meets the bent paper
            hits = (eye + rays * ((-lift - eye[2]) / rays[..., 2])[..., None])[..., :2] / sides
            lift = np.sin(5 * hits + phase).mean(axis=2) * self.curl_mm * PX_PER_MM / 2
        knots = ((hits + 0.5) * sides).astype(np.float32)
        source = cv2.resize(knots, size)
        page = cv2.GaussianBlur(page, (0, 0), max(0.3, 0.4 * sides[1] / self.filled / size[1]))
        paper = cv2.remap(0.08 + 0.92 * page, source, None, cv2.INTER_LINEAR, borderValue=-1)
        table = 0.35 + 0.06 * mottle(rng, paper.shape, 15)
        light = shadowed(np.where(paper < 0, table, paper), rng, self.shadow)
        return snapped(light, rng, self.blur_px)
