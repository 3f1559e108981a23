"""The compiled loops behind `hog`: gradients, votes, histograms, normalisation.

They work on a *stack*: ``n`` pictures of one size, interleaved as ``(height, width, n)``. A whole
picture is a stack of one. Either way a row is one long run of numbers in which a pixel's
neighbour lies ``n`` places along, so the same loops vectorise for a scene and for small patches.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .._support.arrays import Floats, Integers, Pixels
from .._support.compiling import kernel

# A Python float would make numba do the arithmetic in float64, at half the speed.
CLIP = np.float32(0.2)
EPSILON = np.float32(1e-4)
HALF = np.float32(0.5)
ONE = np.float32(1)
TEXTURE = np.float32(1 / 18**0.5)

#: Cells that are normalised together: few enough to stay in the processor's first cache.
BLOCK = 512


@kernel
def planes_of(
    stack: Pixels,
    shape: tuple[int, int, int],
    cell: int,
    tangents: tuple[float, ...],
    channels: int,
    uoctti: bool,
) -> Floats:
    """All the stages in one call, since each return to Python may have to wait for the GIL."""
    histograms = histograms_of(stack, shape, cell, tangents)
    return normalised(histograms, normalisers_of(histograms), channels, uoctti)


@kernel
def histograms_of(
    stack: Pixels, shape: tuple[int, int, int], cell: int, tangents: tuple[float, ...]
) -> Floats:
    """The stack's histograms. `shape` counts their directions, rows and columns."""
    (height, width, n), (directions, rows, columns) = stack.shape, shape
    if min(height, width) < 3 or rows * columns == 0:  # no pixel has a gradient, or no cell a vote
        return np.zeros((directions, rows, columns, n), np.float32)
    histograms = np.empty((directions, rows, columns * n), np.float32)
    _cell_histograms(stack.reshape(height, width * n), n, cell, tangents, histograms)
    return histograms.reshape(directions, rows, columns, n)


@kernel
def normalisers_of(histograms: Floats) -> Floats:
    """Each cell's four normalisers: ``(4, cells)``."""
    directions, rows, columns, n = histograms.shape
    normalisers = np.empty((4, rows, columns * n), np.float32)
    if normalisers.size:
        _block_normalisers(histograms.reshape(directions, rows, columns * n), n, normalisers)
    return normalisers.reshape(4, rows * columns * n)


@kernel
def normalised(histograms: Floats, normalisers: Floats, channels: int, uoctti: bool) -> Floats:
    """The features: ``(channels, rows, columns, n)``."""
    directions, rows, columns, n = histograms.shape
    cells = rows * columns * n
    planes = np.empty((channels, cells), np.float32)
    if cells:
        _normalise(histograms.reshape(directions, cells), normalisers, uoctti, planes)
    return planes.reshape(channels, rows, columns, n)


@kernel
def _cell_histograms(
    rows: Pixels, n: int, cell: int, tangents: tuple[float, ...], histograms: Floats
) -> None:
    """Fill `histograms` ``(directions, cell rows, cell columns · n)`` from the stack's `rows`.

    A pixel lies in the square between four cell centres, and shares its vote among them. The
    votes are added up for each square, one strip of squares at a time, and only then handed to
    the cells. So a pixel costs one addition of four numbers that lie side by side.
    """
    directions, cell_rows, cell_run = histograms.shape
    height, run = len(rows), rows.shape[1] - 2 * n
    squares = cell_run + n
    votes = np.empty(directions * squares * 4, np.float32)
    corners = np.empty((4, directions * squares), np.float32)
    square, shares = np.empty(run, np.int32), np.empty(cell * run * 4, np.float32)
    _share_out(n, cell, square, shares)
    magnitude, slot = np.empty(run, np.float32), np.empty(run, np.int32)
    for strip in range(cell_rows + 1):
        for i in range(len(votes)):
            votes[i] = 0
        top = strip * cell - (cell + 1) // 2
        for y in range(max(top, 1), min(top + cell, height - 1)):
            _gradients(rows, y, n, tangents, directions, squares, square, magnitude, slot)
            first = (y - top) * run
            for i in range(run):
                _add_four(votes, slot[i], shares, first + i, magnitude[i])
        _hand_out(votes, n, strip, corners, histograms)


@kernel
def _hand_out(votes: Floats, n: int, strip: int, corners: Floats, histograms: Floats) -> None:
    """Give the squares' corner votes to the rows of cells along the strip's two edges."""
    directions, cell_rows, cell_run = histograms.shape
    top_left, top_right, bottom_left, bottom_right = corners[0], corners[1], corners[2], corners[3]
    for i in range(len(top_left)):
        top_left[i], top_right[i] = votes[4 * i], votes[4 * i + 1]
        bottom_left[i], bottom_right[i] = votes[4 * i + 2], votes[4 * i + 3]
    for direction in range(directions):
        start = direction * (cell_run + n)
        if strip > 0:
            cells = histograms[direction, strip - 1]
            before, after = top_right[start:], top_left[start + n :]
            for i in range(cell_run):
                cells[i] += before[i] + after[i]
        if strip < cell_rows:
            cells = histograms[direction, strip]
            before, after = bottom_right[start:], bottom_left[start + n :]
            for i in range(cell_run):
                cells[i] = before[i] + after[i]


@kernel
def _share_out(n: int, cell: int, square: Integers, shares: Floats) -> None:
    """For each interior pixel of a strip: its square, and the bilinear share of each corner."""
    run = len(square)
    for x in range(1, run // n + 1):
        column = (x + (cell + 1) // 2) // cell
        right = (x + 0.5) / cell + 0.5 - column
        for i in range((x - 1) * n, x * n):
            square[i] = i + (column - x + 1) * n
            for y in range(cell):
                down = (y + (0.5 if cell % 2 == 0 else 0.0)) / cell
                at = 4 * (y * run + i)
                shares[at], shares[at + 1] = (1 - down) * (1 - right), (1 - down) * right
                shares[at + 2], shares[at + 3] = down * (1 - right), down * right


@kernel
def _gradients(
    rows: Pixels,
    y: int,
    n: int,
    tangents: tuple[float, ...],
    directions: int,
    squares: int,
    square: Integers,
    magnitude: Floats,
    slot: Integers,
) -> None:
    """Each pixel's gradient in row `y`: its magnitude, and the slot that it votes in.

    `tangents` are the slopes of the borders between direction bins in the first quadrant.
    Counting those that a gradient is steeper than finds its bin with no ``atan2``.
    """
    left, right, up, down = rows[y], rows[y, 2 * n :], rows[y - 1, n:], rows[y + 1, n:]
    zero, half_turn, turn = np.float32(0), np.float32(directions // 2), np.float32(directions)
    for i in range(len(magnitude)):
        dx = np.float32(right[i]) - np.float32(left[i])
        dy = np.float32(down[i]) - np.float32(up[i])
        magnitude[i] = np.sqrt(dx * dx + dy * dy) * np.float32(1 / 255)
        steep = zero
        for tangent in tangents:
            steep += ONE if abs(dy) > tangent * abs(dx) else zero
        downwards = steep if dx >= zero else half_turn - steep
        upwards = half_turn + steep if dx <= zero else turn - steep
        direction = downwards if dy >= zero else upwards
        direction = zero if direction == turn else direction
        slot[i] = np.int32(np.int32(direction) * np.int32(squares)) + square[i]


@intrinsic
def _add_four(_: Any, target: Any, to: Any, source: Any, at: Any, factor: Any) -> Any:
    """``target[4*to : 4*to + 4] += factor * source[4*at : 4*at + 4]``, as one vector operation.

    numba vectorises only loops that are long, so this step is spelled out for it.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        four = ir.VectorType(ir.FloatType(), 4)

        def address(i: int) -> Any:
            array = context.make_array(signature.args[i])(context, builder, values[i])
            return builder.gep(builder.bitcast(array.data, four.as_pointer()), [values[i + 1]])

        factors = ir.Constant(four, None)
        for lane in range(4):
            factors = builder.insert_element(factors, values[4], ir.IntType(32)(lane))
        product = builder.fmul(factors, builder.load(address(2), align=4))
        builder.store(builder.fadd(builder.load(address(0), align=4), product), address(0), align=4)

    return types.void(target, to, source, at, factor), generate


@kernel
def _block_normalisers(histograms: Floats, n: int, normalisers: Floats) -> None:
    """Fill `normalisers` ``(4, cell rows, cell columns · n)``: one for each 2×2 block of a cell."""
    orientations, (_, rows, run) = len(histograms) // 2, histograms.shape
    energy = np.zeros((rows, run + 2 * n), np.float32)  # the border cells repeat at either end
    for row in range(rows):
        line, inner, end = energy[row], energy[row, n:], energy[row, run + n :]
        for o in range(orientations):
            one_way, other_way = histograms[o, row], histograms[o + orientations, row]
            for i in range(run):
                inner[i] += (one_way[i] + other_way[i]) * (one_way[i] + other_way[i])
        for i in range(n):
            line[i], end[i] = inner[i], line[run + i]
    block = np.empty(run + n, np.float32)
    for row in range(rows + 1):
        a, b = energy[max(row - 1, 0)], energy[min(row, rows - 1)]
        c, d = a[n:], b[n:]
        for i in range(run + n):
            block[i] = ONE / np.sqrt(a[i] + b[i] + c[i] + d[i] + EPSILON)
        for corner in range(4):  # top-left, top-right, bottom-left, bottom-right
            cell_row = row - corner // 2
            if 0 <= cell_row < rows:
                source, target = block[corner % 2 * n :], normalisers[corner, cell_row]
                for i in range(run):
                    target[i] = source[i]


@kernel
def _normalise(histograms: Floats, normalisers: Floats, uoctti: bool, channels: Floats) -> None:
    """Fill `channels`, which like the other two arrays has one flat row of cells a channel."""
    orientations, cells = len(histograms) // 2, histograms.shape[1]
    undirected = np.empty(BLOCK, np.float32)
    for start in range(0, cells, BLOCK):
        count = min(BLOCK, cells - start)
        for o in range(orientations):
            one_way, other_way = histograms[o, start:], histograms[o + orientations, start:]
            for i in range(count):
                undirected[i] = one_way[i] + other_way[i]
            if uoctti:
                _half_sum(one_way, normalisers, start, count, channels[o, start:])
                _half_sum(other_way, normalisers, start, count, channels[orientations + o, start:])
                both_ways = channels[2 * orientations + o, start:]
                _half_sum(undirected, normalisers, start, count, both_ways)
            for corner in range(4):
                # UoCTTI sums over the orientations here; Dalal-Triggs keeps them apart.
                channel = 3 * orientations + corner if uoctti else corner * orientations + o
                factor, target = normalisers[corner, start:], channels[channel, start:]
                weight = TEXTURE if uoctti else ONE
                for i in range(count):
                    so_far = target[i] if uoctti and o > 0 else np.float32(0)
                    target[i] = so_far + weight * min(undirected[i] * factor[i], CLIP)


@kernel
def _half_sum(bins: Floats, normalisers: Floats, start: int, count: int, target: Floats) -> None:
    a, b = normalisers[0, start:], normalisers[1, start:]
    c, d = normalisers[2, start:], normalisers[3, start:]
    for i in range(count):
        top = min(bins[i] * a[i], CLIP) + min(bins[i] * b[i], CLIP)
        target[i] = HALF * (top + min(bins[i] * c[i], CLIP) + min(bins[i] * d[i], CLIP))
