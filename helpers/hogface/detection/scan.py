"""The scan: a picture's pyramid, cut into bands that threads can work on side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from .._support.arrays import Boxes, Floats, Integers, Pixels
from .._support.compiling import contiguous, kernel
from .._support.threads import in_threads
from ..vision.boxes import Detections
from ..vision.hog import HALO
from ..vision.pyramid import Pyramid
from .recipe import Recipe

Item = TypeVar("Item")

#: A band holds about so many windows, or about so many rows of them if that is more. This bounds
#: the memory of a large picture, and does not depend on the threads, so neither do the results.
BAND_WINDOWS = 40_000
BAND_ROWS = 64


@dataclass(frozen=True, eq=False)
class Band:
    """The windows of one level whose first cell is in rows `first` to ``stop − 1``.

    Rows and columns count cells from the corner of the padded level. `pixel` is the width and
    height of one of the level's pixels in the picture's.
    """

    recipe: Recipe
    level: Pixels
    pixel: Floats
    step: int
    first: int
    stop: int

    def windows(self) -> float:
        """Roughly how many places a window has in the band."""
        return (self.stop - self.first) * self.level.shape[1] / self.recipe.cell_size

    def planes(self) -> tuple[Floats, int]:
        """The band's HoG map, and the row of that map in which its first windows lie.

        The map takes in a halo, so its cells equal those of the whole level's map.
        """
        cell, height = self.recipe.cell_size, len(self.level)
        pad = self.recipe.padding * cell
        above = min(-(-HALO // self.step) * self.step, self.first)  # a whole number of steps
        top = (self.first - above) * cell - pad
        bottom = min((self.stop - 1 + self.recipe.shape[0] + HALO) * cell - pad, height + pad)
        # A band may lie wholly in the padding, where the level's first or last row repeats.
        inside = self.level[min(max(top, 0), height - 1) : max(bottom, 1)]
        over = min(max(-top, 0), bottom - top - len(inside))
        borders = over, bottom - top - len(inside) - over, pad, pad
        padded = np.asarray(cv2.copyMakeBorder(inside, *borders, cv2.BORDER_REPLICATE), np.uint8)
        return self.recipe.hog.planes(padded[:, :, None])[..., 0], above

    def pick(self, scores: Floats, above: int, threshold: float) -> tuple[Detections, Integers]:
        """The band's windows that score over `threshold`, and each one's column and row in its map.

        `scores` has every `step`-th window of that map, and `above` is the row that `planes` gave.
        """
        cell, padding = self.recipe.cell_size, self.recipe.padding
        own = scores[above // self.step : -(-(above + self.stop - self.first) // self.step)]
        corner = -padding * cell, (self.first - padding) * cell
        places, boxes, picked = _pick(
            contiguous(own), threshold, self.step, above, cell, corner, self.recipe.size, self.pixel
        )
        return Detections(boxes, picked), places


@kernel
def _pick(
    scores: Floats,
    threshold: float,
    step: int,
    above: int,
    cell: int,
    corner: tuple[int, int],
    size: tuple[int, int],
    pixel: Floats,
) -> tuple[Integers, Boxes, Floats]:
    """In numpy this is a dozen calls, which for a small level cost more than its HoG does."""
    count = 0
    for score in scores.ravel():
        count += int(score > threshold)
    places, boxes = np.empty((count, 2), np.int64), np.empty((count, 4))
    picked, count = np.empty(count, np.float32), 0
    for row in range(len(scores)):
        for column in range(scores.shape[1]):
            if scores[row, column] > threshold:
                x, y = corner[0] + column * step * cell, corner[1] + row * step * cell
                boxes[count, 0], boxes[count, 2] = x * pixel[0], (x + size[0]) * pixel[0]
                boxes[count, 1], boxes[count, 3] = y * pixel[1], (y + size[1]) * pixel[1]
                places[count, 0], places[count, 1] = column * step, row * step + above
                picked[count] = scores[row, column]
                count += 1
    return places, boxes, picked


def usable_scales(recipe: Recipe, shape: tuple[int, ...], scales: Sequence[float]) -> list[float]:
    """Those of `scales` at which a window fits a padded picture of ``(height, width)`` pixels."""
    # Padding lets a window overhang, but the picture must be at least half as large as it.
    width, height = (
        max(side - 2 * recipe.padding * recipe.cell_size, side / 2) for side in recipe.size
    )
    return [scale for scale in scales if shape[0] * scale >= height and shape[1] * scale >= width]


def bands(
    recipe: Recipe, pyramid: Pyramid, scales: Sequence[float], threads: int = 1
) -> list[Band]:
    """Every band of every level in which a window fits."""
    scales = usable_scales(recipe, pyramid.octaves[0].shape, scales)
    found, cells = [], recipe.hog.cells
    spare = [2 * recipe.padding - side + 1 for side in recipe.shape]
    levels = in_threads(pyramid.level, scales, threads)
    for scale, (level, pixel) in zip(scales, levels, strict=True):
        rows, columns = cells(len(level)) + spare[0], cells(level.shape[1]) + spare[1]
        if min(rows, columns) < 1:
            continue
        step = recipe.step_at(scale)
        count = max(min(rows * columns // BAND_WINDOWS, rows // BAND_ROWS), 1)
        each = -(-rows // (count * step)) * step
        found += [
            Band(recipe, level, pixel, step, first, min(first + each, rows))
            for first in range(0, rows, each)
        ]
    return found


def batched(
    items: Iterable[Item], size: Callable[[Item], float], least: float
) -> Iterator[list[Item]]:
    """The items in order, in lists whose sizes add up to `least` or more, except for the last."""
    batch, total = [], 0.0
    for item in items:
        batch.append(item)
        if (total := total + size(item)) >= least:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch
