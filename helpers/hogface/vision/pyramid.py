"""A picture at any scale, and patches cut from it at any size."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from .._support.arrays import Boxes, Floats, Integers, Pixels
from .._support.compiling import kernel
from .._support.errors import HogfaceError, as_count, require_whole
from .boxes import as_boxes, sizes
from .images import MAX_PIXELS, as_grey


def geometric_scales(ratio: float, levels: int, first: float = 1.0) -> tuple[float, ...]:
    """``first · ratio^k`` for ``k = 0 … levels − 1``.

    >>> hf.geometric_scales(0.5, 3)
    (1.0, 0.5, 0.25)
    """
    require_whole("levels", levels := as_count(levels), 1)
    return tuple(first * ratio**k for k in range(levels))


def as_size(size: int | Sequence[int]) -> tuple[int, int]:
    """One side or two, as a patch's ``(width, height)``."""
    sides = [as_count(side) for side in (size if isinstance(size, Iterable) else (size, size))]
    if len(sides) != 2:
        raise HogfaceError(f"a patch's size must be one side or (width, height), not {size!r}")
    for side in sides:
        require_whole("a patch's side", side, 1)
    return sides[0], sides[1]


def check_enlargement(shape: tuple[int, ...], scale: float) -> None:
    """Refuse to enlarge a picture of ``(height, width)`` pixels past the limit."""
    pixels = shape[0] * shape[1] * scale * scale
    if pixels > MAX_PIXELS:
        raise HogfaceError(
            f"looking for objects that small would enlarge this {shape[1]}×{shape[0]} picture "
            f"{scale:.3g} times, to {pixels / 1e6:,.0f} MP; the limit is {MAX_PIXELS / 1e6:.0f} MP"
        )


class Pyramid:
    """A picture and its halvings, the *octaves*, from which every other scale is made.

    Interpolating straight down to a small scale would skip pixels and alias, and averaging over
    areas is slow except when halving. So we average down to the nearest octave that is large
    enough, and interpolate from there.

    >>> hf.Pyramid(np.zeros((100, 200), np.uint8)).level(0.3)[0].shape
    (30, 60)
    """

    def __init__(self, image: ArrayLike) -> None:
        self.octaves = [as_grey(image)]
        while min((last := self.octaves[-1]).shape) >= 16:
            height, width = last.shape[0] // 2, last.shape[1] // 2
            even = last[: 2 * height, : 2 * width]
            half = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
            self.octaves.append(np.asarray(half, np.uint8))

    def octave_for(self, scale: float) -> int:
        """The smallest octave that is no smaller than the picture at `scale`."""
        return min(max(int(1e-9 - math.log2(scale)), 0), len(self.octaves) - 1)

    def level(self, scale: float, squeeze: tuple[float, float] = (1, 1)) -> tuple[Pixels, Floats]:
        """The picture at `scale`, and the width and height of its pixels in the original's.

        The two differ a little from ``1 / scale``, since the sides are rounded to whole pixels.
        `squeeze` multiplies the level's width and height once more.
        """
        if not scale > 0:
            raise HogfaceError(f"a scale must be above 0, not {scale}")
        check_enlargement(self.octaves[0].shape, scale)
        octave = self.octave_for(scale)
        source = self.octaves[octave]
        covered = source.shape[1] << octave, source.shape[0] << octave
        size = tuple(max(round(covered[i] * scale * squeeze[i]), 1) for i in (0, 1))
        level = source if size == source.shape[::-1] else cv2.resize(source, size)
        return np.asarray(level, np.uint8), np.array([covered[0] / size[0], covered[1] / size[1]])

    def crop(self, boxes: ArrayLike, size: tuple[int, int]) -> Pixels:
        """Each box as a patch of ``(width, height)`` pixels. Past the picture, its edge repeats."""
        array = as_boxes(boxes)
        sides = sizes(array)
        if not (np.isfinite(sides).all() and (sides > 0).all()):
            raise HogfaceError("a box to crop must be finite, with x0 < x1 and y0 < y1")
        patches = np.empty((len(array), size[1], size[0]), np.uint8)
        halvings = 1e-9 - np.log2((size / sides).max(axis=1))  # `octave_for`, for all at once
        octaves = halvings.clip(0, len(self.octaves) - 1).astype(int)
        for octave in set(octaves.tolist()):
            source = self.octaves[octave].view()
            source.flags.writeable = False  # as shared pictures are, so one compilation serves
            _interpolate(source, array / 2**octave, (octaves == octave).nonzero()[0], patches)
        return patches


def crop(image: ArrayLike, boxes: ArrayLike, size: int | tuple[int, int] = 36) -> Pixels:
    """Cut the boxes out of a picture, as ``(n, height, width)`` patches of one `size`.

    >>> hf.crop(image, [[10, 10, 70, 130]], size=(24, 48)).shape
    (1, 48, 24)
    """
    return Pyramid(image).crop(boxes, as_size(size))


@kernel
def _interpolate(image: Pixels, boxes: Boxes, which: Integers, patches: Pixels) -> None:
    """Bilinear sampling, with weights in 256ths so that the arithmetic is on integers."""
    _, height, width = patches.shape
    across, down = np.empty((3, width), np.uint32), np.empty((3, height), np.uint32)
    for index in which:
        _neighbours(boxes[index, 0], boxes[index, 2], image.shape[1], across)
        _neighbours(boxes[index, 1], boxes[index, 3], image.shape[0], down)
        for y in range(height):
            upper, lower, v = image[down[0, y]], image[down[1, y]], np.int64(down[2, y])
            for x in range(width):
                left, right, u = across[0, x], across[1, x], np.int64(across[2, x])
                top = np.int64(upper[left]) * (256 - u) + np.int64(upper[right]) * u
                bottom = np.int64(lower[left]) * (256 - u) + np.int64(lower[right]) * u
                patches[index, y, x] = (top * (256 - v) + bottom * v + 32768) >> 16


@kernel
def _neighbours(start: float, stop: float, limit: int, table: Integers) -> None:
    """For samples spread from `start` to `stop`: the pixel before, the pixel after, its weight."""
    pitch = (stop - start) / table.shape[1]
    for i in range(table.shape[1]):
        at = min(max(start + (i + 0.5) * pitch - 0.5, 0.0), limit - 1.0)
        table[0, i], table[1, i] = int(at), min(int(at) + 1, limit - 1)
        table[2, i] = int((at - int(at)) * 256 + 0.5)
