"""The scan: which windows a picture has, and where each one lies.

1. `search_scales` chooses the levels of the picture's pyramid.
2. `bands` cuts each level into horizontal bands, which threads can work on side by side.
3. `Band.planes` computes a band's feature map, which the detector scores.
4. `Band.pick` turns the windows that score high enough into boxes in the picture.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from .._support.arrays import Boxes, Floats, Integers, Pixels
from .._support.compiling import contiguous, kernel
from .._support.errors import HogfaceError, require_number
from .._support.threads import in_threads
from ..vision.boxes import Detections
from ..vision.hog import HALO
from ..vision.pyramid import Pyramid, check_enlargement
from .recipe import Recipe

Item = TypeVar("Item")

#: A band holds about so many windows, or about so many rows of them if that is more. This bounds
#: the memory of a large picture, and does not depend on the threads, so neither do the results.
BAND_WINDOWS = 40_000
BAND_ROWS = 64


def search_scales(recipe: Recipe, shape: tuple[int, ...], min_size: float | None) -> list[float]:
    """The scales at which to scan a picture of ``(height, width)`` pixels.

    A small `min_size` adds larger levels to the recipe's, and a large one shrinks them all.
    """
    scales = list(recipe.scales)
    if min_size is not None:
        require_number("the minimum size", min_size)
        if not 1 <= min_size < math.inf:
            raise HogfaceError(f"the minimum size must be 1 px or more, not {min_size}")
        largest, *smaller = sorted(set(scales), reverse=True)
        factor = min(recipe.size) * recipe.box_scale / min_size / largest
        if factor <= 1:
            scales = [scale * factor for scale in scales]
        else:  # the new levels lie no further apart than the recipe's first two
            ratio = max(largest / smaller[0], 1.05) if smaller else 1.25
            added = math.ceil(math.log(factor, ratio) - 1e-6)
            scales = [largest * factor ** (k / added) for k in range(added, 0, -1)] + scales
    check_enlargement(shape, max(scales))
    # Padding lets a window overhang, but the picture must be at least half as large as it.
    overhang = 2 * recipe.padding * recipe.cell_size
    width, height = (max(side - overhang, side / 2) for side in recipe.size)
    return [scale for scale in scales if shape[0] * scale >= height and shape[1] * scale >= width]


def bands(
    recipe: Recipe,
    pyramid: Pyramid,
    scales: Sequence[float],
    threads: int = 1,
    stride: int = 1,
    squeeze: tuple[float, float] = (1, 1),
) -> list["Band"]:
    """Every band of every level. A proposal network has a `stride`, and may `squeeze` them."""
    found, levels = [], in_threads(lambda scale: pyramid.level(scale, squeeze), scales, threads)
    for scale, (level, pixel) in zip(scales, levels, strict=True):
        rows, columns = (  # of the places where a window fits
            recipe.descriptor.cells(pixels) + 2 * recipe.padding - window + 1
            for pixels, window in zip(level.shape, recipe.shape[:2], strict=True)
        )
        if min(rows, columns) < 1:
            continue
        count = max(min(rows * columns // BAND_WINDOWS, rows // BAND_ROWS), 1)
        if recipe.features is not None:  # they may depend on pixels that are far away
            count = 1
        step = stride * recipe.step_at(scale)
        each = math.ceil(rows / (count * step)) * step
        found += [
            Band(recipe, level, pixel, step, first, min(first + each, rows))
            for first in range(0, rows, each)
        ]
    return found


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
        """The band's map ``(channels, rows, columns)``, and the row of its first windows there.

        The map takes in a halo, so its cells equal those of the whole level's map.
        """
        cell, height = self.recipe.cell_size, len(self.level)
        pad = self.recipe.padding * cell
        above = min(math.ceil(HALO / self.step) * self.step, self.first)  # a whole number of steps
        top = (self.first - above) * cell - pad
        bottom = min((self.stop - 1 + HALO) * cell + self.recipe.size[1] - pad, height + pad)
        # A band may lie wholly in the padding, where the level's first or last row repeats.
        inside = self.level[min(max(top, 0), height - 1) : max(bottom, 1)]
        over = min(max(-top, 0), bottom - top - len(inside))
        borders = over, bottom - top - len(inside) - over, pad, pad
        padded = np.asarray(cv2.copyMakeBorder(inside, *borders, cv2.BORDER_REPLICATE), np.uint8)
        return contiguous(self.recipe.descriptor.map(padded).transpose(2, 0, 1)), above

    def pick(self, scores: Floats, above: int, threshold: float) -> tuple[Detections, Integers]:
        """The band's windows that score over `threshold`, and each one's column and row in its map.

        `scores` has every `step`-th window of that map, and `above` is the row that `planes` gave.
        """
        cell, padding = self.recipe.cell_size, self.recipe.padding
        own = scores[above // self.step : math.ceil((above + self.stop - self.first) / self.step)]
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
