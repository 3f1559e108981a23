"""A network's layers on a HoG map. Maps are ``(rows, columns, channels, n)``, for n windows.

With the windows last, the cells that one row of a filter covers form a matrix as they lie, so a
convolution is a few matrix products and copies nothing.
"""

from functools import reduce

import numpy as np

from .._support.arrays import Floats


def strips(maps: Floats, width: int) -> Floats:
    """A view of every run of `width` cells: ``(rows, places, width · channels, n)``."""
    rows, columns, channels, n = maps.shape
    maps, run = np.ascontiguousarray(maps), n * maps.itemsize
    shape = rows, columns - width + 1, width * channels, n
    strides = columns * channels * run, channels * run, run, maps.itemsize
    return np.ndarray(shape, maps.dtype, maps, strides=strides)


def convolve(maps: Floats, filters: Floats) -> Floats:
    """Slide ``(height, width, channels, count)`` filters over the maps, as small templates."""
    height, width, _, count = filters.shape
    runs, rows = strips(maps, width), len(maps) - height + 1
    responses = filters[0].reshape(-1, count).T @ runs[:rows]
    for row in range(1, height):
        responses += filters[row].reshape(-1, count).T @ runs[row : row + rows]
    return responses


def pool(maps: Floats, side: int) -> Floats:
    """The strongest response in each square of `side` cells, so that a small shift matters less."""
    if side == 1:
        return maps
    down = reduce(np.maximum, (maps[row::side] for row in range(side)))
    return reduce(np.maximum, (down[:, column::side] for column in range(side)))
