"""The windows of a HoG map: scoring all of them at once, and reading out the features of some.

A map is kept as *planes*, ``(channels, rows, columns)``. Once that is flattened, each of a
window's features lies at a fixed offset from the window's first cell, wherever the window is.
"""

import math

import numpy as np

from .._support.arrays import Floats, Integers
from .._support.compiling import contiguous, kernel

#: Windows that are scored together: few enough to stay in the processor's first cache.
BLOCK = 1024

#: Weights that `_correlate` applies in one pass.
UNROLLED = 6


def window_counts(planes: Floats, shape: tuple[int, ...]) -> tuple[int, int]:
    """The rows and columns of places where a window of ``(rows, columns, …)`` cells fits."""
    return max(planes.shape[1] - shape[0] + 1, 0), max(planes.shape[2] - shape[1] + 1, 0)


def score_windows(planes: Floats, template: Floats, bias: float, step: int = 1) -> Floats:
    """``template · window + bias`` for every `step`-th window each way, as a 2-D map.

    `template` is ``(rows, columns, channels)``. Weights that are zero cost nothing.
    """
    rows, columns = window_counts(planes, template.shape)
    weights = contiguous(np.asarray(template, np.float32))
    return _score(contiguous(planes), weights, float(bias), rows, columns, step)


def window_features(planes: Floats, shape: tuple[int, int, int], places: Integers) -> Floats:
    """One row of features for each window, given the column and row of its first cell."""
    features = np.empty((len(places), math.prod(shape)), np.float32)
    _gather(planes, shape, places, features)
    return features


@kernel
def _offsets(planes: Floats, shape: tuple[int, int, int]) -> Integers:
    """How far each of a window's features, in order, lies from its first in the flat planes."""
    offsets, (_, height, width) = np.empty(shape, np.uint64), planes.shape
    for row in range(shape[0]):
        for column in range(shape[1]):
            for channel in range(shape[2]):
                offsets[row, column, channel] = (channel * height + row) * width + column
    return offsets


@kernel
def _score(
    planes: Floats, template: Floats, bias: float, rows: int, columns: int, step: int
) -> Floats:
    width, kept = planes.shape[2], np.empty((-(-rows // step), -(-columns // step)), np.float32)
    if kept.size:
        # With no step, the rows run on into each other: the few windows that wrap round the
        # edge are wasted, but the loops are long.
        length, stride = (BLOCK, BLOCK) if step == 1 else (columns, step * width)
        scores = np.full((rows - 1) * width + columns, bias, np.float32)
        _correlate(planes, template, length, stride, scores)
        for row in range(len(kept)):
            for column in range(kept.shape[1]):
                kept[row, column] = scores[(row * width + column) * step]
    return kept


@kernel
def _correlate(planes: Floats, template: Floats, length: int, stride: int, scores: Floats) -> None:
    """Add each weight times the shifted planes to runs of `length` scores, `stride` apart.

    Six neighbouring weights go in one pass, so that a score is loaded and stored a sixth as often.
    """
    rows, columns, channels = template.shape
    offsets, flat = _offsets(planes, (rows, columns, channels)), planes.ravel()
    # Taking the weights a plane at a time suits the cache. Zeros round their number up.
    count = -(-template.size // UNROLLED) * UNROLLED
    at, w, k = np.zeros(count, np.int64), np.zeros(count, np.float32), 0
    for channel in range(channels):
        for row in range(rows):
            for column in range(columns):
                if template[row, column, channel] != 0:
                    at[k], w[k] = offsets[row, column, channel], template[row, column, channel]
                    k += 1
    used = k
    for start in range(0, len(scores), stride):
        run, here = scores[start : start + length], flat[start:]
        for k in range(0, used, UNROLLED):
            a, b, c = here[at[k] :], here[at[k + 1] :], here[at[k + 2] :]
            d, e, f = here[at[k + 3] :], here[at[k + 4] :], here[at[k + 5] :]
            wa, wb, wc, wd, we, wf = w[k], w[k + 1], w[k + 2], w[k + 3], w[k + 4], w[k + 5]
            for i in range(len(run)):
                run[i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i] + we * e[i] + wf * f[i]


@kernel
def _gather(
    planes: Floats, shape: tuple[int, int, int], places: Integers, features: Floats
) -> None:
    offsets, flat = _offsets(planes, shape).ravel(), planes.ravel()
    for window in range(len(places)):
        here = flat[places[window, 1] * planes.shape[2] + places[window, 0] :]
        row = features[window]
        for k in range(len(offsets)):
            row[k] = here[offsets[k]]
