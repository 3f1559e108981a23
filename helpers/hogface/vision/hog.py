"""Histograms of oriented gradients (HoG): Felzenszwalb et al. 2010, as VLFeat defines them.

1. *Gradients* are central differences on interior pixels, with intensities from 0 to 1.
2. *Histograms*: each pixel gives its magnitude to the nearest of ``2 · orientations`` directions
   (clockwise from +x, with y down) and, bilinearly, to the four nearest cell centres.
3. *Normalisers*: a cell has four, ``1 / sqrt(energy + 1e-4)`` for each 2×2 block that holds it.
4. *Channels*: normalised values are clipped at 0.2. ``"uoctti"`` stores half their sum over the
   normalisers for the directed and the undirected bins, then four texture sums.
   ``"dalaltriggs"`` stores the undirected bins under each normaliser.

Unlike the papers, this works on grey pictures and keeps the border cells. Unlike Dalal and
Triggs, a vote goes to one direction, and a block is not normalised again after clipping.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._support.arrays import Floats, Pixels
from .._support.compiling import contiguous
from .._support.errors import HogfaceError, require_whole
from . import hog_kernels
from .images import as_grey

VARIANTS = ("uoctti", "dalaltriggs")

#: A cell's features depend on the pixels up to this many cells away.
HALO = 2

#: Patches in one stack: enough for long loops, few enough to stay in the processor's cache.
STACK = 32


@dataclass(frozen=True)
class Hog:
    """One choice of HoG: the side of a cell in pixels, the orientations, and the variant."""

    cell_size: int = 6
    orientations: int = 9
    variant: str = "uoctti"

    def __post_init__(self) -> None:
        require_whole("cell_size", self.cell_size, 1, 256)
        require_whole("orientations", self.orientations, 1, 90)
        if self.variant not in VARIANTS:
            raise HogfaceError(f"variant must be one of {VARIANTS}, not {self.variant!r}")

    @property
    def channels(self) -> int:
        """The numbers that describe one cell."""
        return 3 * self.orientations + 4 if self.variant == "uoctti" else 4 * self.orientations

    def cells(self, pixels: int) -> int:
        """How many cells cover a side of so many pixels."""
        return (pixels + self.cell_size // 2) // self.cell_size

    def histograms(self, stack: Pixels) -> Floats:
        """Stages 1 and 2: ``(height, width, n)`` pixels to ``(directions, rows, columns, n)``."""
        return hog_kernels.histograms_of(contiguous(stack), *self._settings(stack))

    def planes(self, stack: Pixels) -> Floats:
        """All four stages: ``(height, width, n)`` pixels to ``(channels, rows, columns, n)``."""
        uoctti = self.variant == "uoctti"
        return hog_kernels.planes_of(
            contiguous(stack), *self._settings(stack), self.channels, uoctti
        )

    def map(self, image: Pixels) -> Floats:
        """One grey picture's ``(rows, columns, channels)``."""
        return self.planes(image[:, :, None])[..., 0].transpose(1, 2, 0)

    def _settings(self, stack: Pixels) -> tuple[tuple[int, int, int], int, tuple[np.float32, ...]]:
        shape = 2 * self.orientations, self.cells(len(stack)), self.cells(stack.shape[1])
        return shape, self.cell_size, _tangents(self.orientations)

    def describe(self, patches: Pixels, trim: int = 0, order: Literal["C", "F"] = "C") -> Floats:
        """One row of features for each of the ``(n, height, width)`` patches.

        A row is ``hog(patch).ravel()``, less `trim` cells on every side. `order` is the memory
        layout: ``"F"`` is quicker to fill, and ``"C"`` is quicker to read row by row.
        """
        if patches.ndim != 3 or patches.dtype != np.uint8:
            raise HogfaceError(
                f"patches must be (n, height, width) uint8, not {patches.shape} {patches.dtype}"
            )
        count, height, width = patches.shape
        if trim:
            require_whole("trim", trim, 0, self.cells(min(height, width)) // 2)
        rows, columns = self.cells(height) - 2 * trim, self.cells(width) - 2 * trim
        features = np.empty((count, rows * columns * self.channels), np.float32, order)
        by_cell = features.reshape(count, rows, columns, self.channels)
        for start in range(0, count, STACK):
            planes = self.planes(patches[start : start + STACK].transpose(1, 2, 0))
            inner = planes[:, trim : trim + rows, trim : trim + columns]
            by_cell[start : start + STACK] = inner.transpose(3, 1, 2, 0)
        return features


@cache
def _tangents(orientations: int) -> tuple[np.float32, ...]:
    borders = (np.arange(max(orientations // 2, 1)) + 0.5) * np.pi / orientations
    return tuple(np.tan(borders).astype(np.float32))


def hog(
    image: ArrayLike, cell_size: int = 6, orientations: int = 9, variant: str = "uoctti"
) -> Floats:
    """The HoG map of a picture: ``(rows, columns, channels)`` float32.

    There are ``3 · orientations + 4`` channels for ``"uoctti"`` (31 by default), and
    ``4 · orientations`` for ``"dalaltriggs"``.
    """
    return Hog(cell_size, orientations, variant).map(as_grey(image))


def cell_histograms(image: ArrayLike, cell_size: int = 6, orientations: int = 9) -> Floats:
    """The histograms before normalisation: ``(rows, columns, 2 · orientations)`` float32."""
    histograms = Hog(cell_size, orientations).histograms(as_grey(image)[:, :, None])
    return histograms[..., 0].transpose(1, 2, 0)
