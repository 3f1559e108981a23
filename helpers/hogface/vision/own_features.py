"""The reader's own features, in the place of HoG."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._support.arrays import Floats, Pixels
from .._support.errors import HogfaceError, require_call
from .hog import Hog

#: ``features(image, cell_size)`` gives a map of ``(rows, columns, channels)``.
FeatureFunction = Callable[[Pixels, int], ArrayLike]

WANTED = "features(image, cell_size) must return an array of (rows, columns, channels)"


class OwnFeatures:
    """A feature function, with the methods of `Hog` that training and scanning use.

    The function always gets a grey uint8 picture of whole cells, and is tried at once on one of
    `size` ``(width, height)``. Like HoG in blocks, it may leave out a cell or two at the border.
    """

    def __init__(self, function: FeatureFunction, cell_size: int, size: tuple[int, int]) -> None:
        require_call("features", function, "image", "cell_size")
        self.function, self.cell_size, self._grid = function, cell_size, Hog(cell_size)
        width, height = size
        trial = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
        first = self._call(trial)
        self.channels = first.shape[2]
        self._lost = min(max(height // cell_size - len(first), 0), 2, min(size) // cell_size - 1)
        self.map(trial)
        self.map(np.pad(trial, [(0, cell_size), (0, 2 * cell_size)], "wrap"))

    def cells(self, pixels: int) -> int:
        """How many cells the map has along a side of so many pixels."""
        return self._grid.cells(pixels) - self._lost

    def map(self, image: Pixels) -> Floats:
        """The picture's ``(rows, columns, channels)``."""
        height, width = (self._grid.cells(side) * self.cell_size for side in image.shape)
        wanted = max(self.cells(height), 0), max(self.cells(width), 0), self.channels
        if 0 in wanted:
            return np.empty(wanted, np.float32)
        if (height, width) != image.shape:
            image = np.pad(image, (0, self.cell_size), "edge")[:height, :width]
        cells = self._call(image)
        if cells.shape != wanted:
            raise HogfaceError(
                f"{WANTED}, with a row and a column for each cell: for a picture of {image.shape} "
                f"and {self.cell_size} px cells that is {wanted}, not {cells.shape}"
            )
        return cells

    def describe(self, patches: Pixels, trim: int = 0, order: Literal["C", "F"] = "C") -> Floats:
        """One row of features for each patch, less `trim` cells on every side."""
        inner = slice(trim, -trim or None)
        return np.array([self.map(patch)[inner, inner].ravel() for patch in patches], order=order)

    def _call(self, image: Pixels) -> Floats:
        result = self.function(image.copy(), self.cell_size)  # it may write on its picture
        try:
            cells = np.asarray(result, np.float32)
        except (TypeError, ValueError):
            raise HogfaceError(f"{WANTED}, not a {type(result).__name__}") from None
        if cells.ndim != 3 or not cells.size:
            got = "None" if result is None else f"one of shape {cells.shape}"
            raise HogfaceError(f"{WANTED}, not {got}")
        if not np.isfinite(cells).all():
            raise HogfaceError("the features hold NaN or infinity: is a flat cell divided by 0?")
        return cells
