"""Histograms of oriented gradients (HoG): for one picture, and for many patches at once."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._support.arrays import Floats, Pixels
from .._support.compiling import contiguous
from .._support.errors import HogfaceError, as_count, require_whole
from . import hog_kernels
from .images import as_grey

VARIANTS = ("uoctti", "dalaltriggs")

#: A cell's features depend on the pixels up to this many cells away.
HALO = 2

#: Patches in one stack: enough for long loops, few enough to stay in the processor's cache.
STACK = 32


def hog(
    image: ArrayLike, cell_size: int = 6, orientations: int = 9, variant: str = "uoctti"
) -> Floats:
    """The HoG map of a picture: ``(rows, columns, channels)`` float32, a row for each row of cells.

    This is the HoG of Felzenszwalb et al. 2010, as VLFeat defines it. Chapter 1 builds each step
    in plain numpy, and ``hog_kernels.py`` has the compiled loops. Unlike the papers, it works on
    grey pictures and keeps the border cells. Unlike Dalal and Triggs, a vote goes to one
    direction, and a block is not normalised again after clipping.

    There are ``3 · orientations + 4`` channels for ``"uoctti"``, and ``4 · orientations`` for
    ``"dalaltriggs"``.

    >>> hf.hog(np.zeros((36, 48), np.uint8)).shape
    (6, 8, 31)
    """
    settings = Hog(cell_size, orientations, variant)
    stack = as_grey(image)[:, :, None]  # the loops take a stack of pictures, here of one

    # 1. Gradients: at each interior pixel, dx = right − left and dy = below − above, with
    #    intensities from 0 to 1.
    # 2. Histograms: the pixel votes with its magnitude, sqrt(dx² + dy²), for the nearest of
    #    2 · orientations directions. The four nearest cells share the vote, bilinearly.
    histograms = settings.histograms(stack)

    # 3. Normalisers: a cell's energy is the sum of the squares of its undirected bins, in which
    #    opposite directions are added. It lies in four blocks of 2×2 cells, and each gives it one
    #    normaliser: 1 / sqrt(the block's energy + 0.0001).
    normalisers = hog_kernels.normalisers_of(histograms)

    # 4. Channels: multiply each bin by each normaliser, and clip at 0.2. "dalaltriggs" keeps all
    #    four results for each undirected bin. "uoctti" keeps half their sum for each directed and
    #    undirected bin, and then each normaliser's sum over the bins, as a measure of texture.
    planes = hog_kernels.normalised(histograms, normalisers, settings.channels, variant == "uoctti")

    return planes[..., 0].transpose(1, 2, 0)


def cell_histograms(image: ArrayLike, cell_size: int = 6, orientations: int = 9) -> Floats:
    """`hog`'s histograms before normalisation: ``(rows, columns, 2 · orientations)`` float32.

    Directions run clockwise from +x, with y down. So a picture that brightens to the right votes
    for the first:

    >>> ramp = np.tile(np.arange(12, dtype=np.uint8), (12, 1))
    >>> hf.cell_histograms(ramp).argmax(axis=2).tolist()
    [[0, 0], [0, 0]]
    """
    histograms = Hog(cell_size, orientations).histograms(as_grey(image)[:, :, None])
    return histograms[..., 0].transpose(1, 2, 0)


@dataclass(frozen=True)
class Hog:
    """One choice of HoG: the side of a cell in pixels, the orientations, and the variant.

    >>> hf.Hog(cell_size=6).describe(hf.load_faces()[:5]).shape
    (5, 1116)
    """

    cell_size: int = 6
    orientations: int = 9
    variant: str = "uoctti"

    def __post_init__(self) -> None:
        for name, most in ("cell_size", 256), ("orientations", 90):
            object.__setattr__(self, name, as_count(getattr(self, name)))
            require_whole(name, getattr(self, name), 1, most)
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
        """Steps 1 and 2: ``(height, width, n)`` pixels to ``(directions, rows, columns, n)``."""
        return hog_kernels.histograms_of(contiguous(stack), *self._settings(stack))

    def planes(self, stack: Pixels) -> Floats:
        """All four steps: ``(height, width, n)`` pixels to ``(channels, rows, columns, n)``."""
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
        patches = as_patches(patches)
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


def as_patches(patches: ArrayLike) -> Pixels:
    """An array or a list of grey patches of one size, as ``(n, height, width)`` uint8."""
    wanted = "patches must be (n, height, width) uint8"
    try:
        array = np.asarray(patches)
    except ValueError:
        raise HogfaceError(f"{wanted}, all of one size: cut them with crop") from None
    if array.ndim != 3 or array.dtype != np.uint8:
        raise HogfaceError(f"{wanted}, not {array.shape} {array.dtype}")
    return array


@cache
def _tangents(orientations: int) -> tuple[np.float32, ...]:
    borders = (np.arange(max(orientations // 2, 1)) + 0.5) * np.pi / orientations
    return tuple(np.tan(borders).astype(np.float32))
