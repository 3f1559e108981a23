"""Checks for chapter 0: boxes, and how many windows a picture holds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checking import attempt, close, exercise, expect


@exercise
def cut_out(answer: Callable[..., Any]) -> None:
    image = np.arange(600).reshape(20, 30)
    cut = attempt(answer, image, [4, 2, 11, 7])
    expect(not close(cut, image[4:11, 2:7]), "An array's first index is the row, which is y.")
    expect(not close(cut, image[2:8, 4:12]), "Column x1 and row y1 lie outside the box.")
    expect(close(cut, image[2:7, 4:11]), "The box [4, 2, 11, 7] is rows 2 to 6, columns 4 to 10.")
    cut = attempt(answer, image, [-3, -1, 5, 25])
    expect(close(cut, image[:, :5]), "A negative index counts from the far edge: raise it to 0.")


@exercise
def count_windows(answer: Callable[..., Any]) -> None:
    for height, width, window, stride in (36, 36, 36, 6), (50, 83, 36, 6), (10, 12, 36, 4):
        right = len(range(window, height + 1, stride)) * len(range(window, width + 1, stride))
        given = attempt(answer, height, width, window, stride)
        expect(
            given == right,
            f"A {width}×{height} picture has room for {right} at window={window} and "
            f"stride={stride}, not {given}. The first window needs no step, and each must fit.",
        )
