"""The matrix product in which a network spends its time, in training and in detection.

A convolution is a matrix product: a row for each place of the filter, holding the numbers under
it. Copying those rows out would take longer than multiplying them. So the left matrix is never
built, and its entry ``(i, k)`` is read where it lies, at ``values[starts[i] + offsets[k]]``.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .._support.arrays import Floats, Integers
from .._support.compiling import kernel

Four = tuple[int, ...]

#: The right matrix has a multiple of so many columns.
NARROW = 16

# A tile of the result stays in the processor's registers, of which AVX-512 has the most.
ROWS, WIDE = (8, 32) if binding.get_host_cpu_features().get("avx512f") else (6, NARROW)


def _tile(width: int) -> Any:
    """Machine code for `ROWS` rows and `width` columns of `product`, from `row` and `column` on.

    numba makes vector code only from long loops, so the short ones are spelled out for it.
    """

    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        values, starts, offsets, right, biases, result = arrays = [
            context.make_array(kind)(context, code, array)
            for kind, array in zip(signature.args[:6], arguments, strict=False)
        ]
        row, column, floor = arguments[len(arrays) :]
        vector, columns = ir.VectorType(ir.FloatType(), width), biases.nitems

        def part(matrix: Any, line: Any) -> Any:
            first = code.gep(matrix.data, [code.add(code.mul(line, columns), column)])
            return code.bitcast(first, vector.as_pointer())

        def repeated(number: Any) -> Any:
            one = code.insert_element(vector(None), number, ir.IntType(32)(0))
            return code.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), width)(None))

        last = code.sub(starts.nitems, row.type(1))  # a tile at the end repeats the last row
        lines = [code.add(row, row.type(i)) for i in range(ROWS)]
        lines = [code.select(code.icmp_signed("<", i, last), i, last) for i in lines]
        lefts = [code.gep(values.data, [code.load(code.gep(starts.data, [i]))]) for i in lines]
        bias = code.load(part(biases, row.type(0)), align=4)
        sums = [cgutils.alloca_once_value(code, bias) for _ in lines]
        with cgutils.for_range(code, offsets.nitems) as k:
            offset = code.load(code.gep(offsets.data, [k.index]))
            weights = code.load(part(right, k.index), align=4)
            for left, total in zip(lefts, sums, strict=True):
                factor = repeated(code.load(code.gep(left, [offset])))
                term = code.fmul(factor, weights, flags=["contract"])
                code.store(code.fadd(code.load(total), term, flags=["contract"]), total)
        for line, total in zip(lines, sums, strict=True):
            low, value = repeated(floor), code.load(total)
            value = code.select(code.fcmp_ordered("<", value, low), low, value)
            code.store(value, part(result, line), align=4)

    @intrinsic
    def tile(_: Any, values, starts, offsets, right, biases, result, row, column, floor):  # type: ignore[no-untyped-def]
        arrays = values, starts, offsets, right, biases, result
        return types.void(*arrays, types.intp, types.intp, types.float32), generate

    return tile


_wide_tile, _narrow_tile = _tile(WIDE), _tile(NARROW)


@kernel
def product(
    values: Floats, starts: Integers, offsets: Integers, right: Floats, biases: Floats, floor: float
) -> Floats:
    """``max(left @ right + biases, floor)``, where ``left[i, k] = values[starts[i] + offsets[k]]``.

    The arrays must be contiguous, and nothing checks the indices.
    """
    result, column = np.empty((len(starts), len(biases)), np.float32), 0
    while column < len(biases):
        wide = column + WIDE <= len(biases)
        for row in range(0, len(starts), ROWS):
            if wide:
                _wide_tile(values, starts, offsets, right, biases, result, row, column, floor)
            else:
                _narrow_tile(values, starts, offsets, right, biases, result, row, column, floor)
        column += WIDE if wide else NARROW
    return result


@kernel
def _grid(counts: tuple[int, int, int], steps: tuple[int, int, int]) -> Integers:
    """``i · steps[0] + j · steps[1] + k · steps[2]``, for every ``i, j, k`` below `counts`."""
    indices = np.empty(counts, np.int64)
    for i in range(counts[0]):
        for j in range(counts[1]):
            for k in range(counts[2]):
                indices[i, j, k] = i * steps[0] + j * steps[1] + k * steps[2]
    return indices.ravel()


@kernel
def under_filters(
    shape: Four, strides: Four, side: tuple[int, int], stride: int
) -> tuple[Integers, Integers, tuple[int, int, int]]:
    """For filters of that `side` on maps of that `shape` and `strides` in bytes: the `starts` and
    `offsets` that `product` needs, and the ``(rows, columns, n)`` of the places."""
    (rows, columns, n, channels), (height, width) = shape, side
    down, across, picture, channel = (
        strides[0] // 4,
        strides[1] // 4,
        strides[2] // 4,
        strides[3] // 4,
    )
    places = max((rows - height) // stride + 1, 0), max((columns - width) // stride + 1, 0), n
    starts = _grid(places, (down * stride, across * stride, picture))
    return starts, _grid((height, width, channels), (down, across, channel)), places


@kernel
def convolved(
    values: Floats,
    shape: Four,
    strides: Four,
    weights: Floats,
    biases: Floats,
    stride: int,
    floor: float,
) -> Floats:
    """A whole layer in one call, since each return to Python may have to wait for the GIL."""
    starts, offsets, (rows, columns, n) = under_filters(shape, strides, weights.shape[:2], stride)
    matrix = weights.reshape(len(offsets), len(biases))
    return product(values, starts, offsets, matrix, biases, floor).reshape(
        rows, columns, n, len(biases)
    )
