"""Checks for chapter 12: a picture on its side, where two models differ, and camera shake."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checking import attempt, close, exercise, expect


@exercise
def turn_back(answer: Callable[..., Any]) -> None:
    height, width = 60, 100
    turned = np.array([[5.0, 70, 25, 90], [30, 10, 40, 50]])
    right = np.array([[10.0, 5, 30, 25], [50, 30, 90, 40]])
    given = np.asarray(attempt(answer, turned.copy(), height, width))
    expect(given.shape == right.shape, "Return one row x0, y0, x1, y1 for each box.")
    expect(
        (given[:, :2] < given[:, 2:]).all(),
        "A box has its corners swapped. The turn reverses one axis, so its ends change places.",
    )
    expect(
        close(given, right),
        f"In a picture {width} px wide and {height} high, {turned[0].tolist()} goes back to "
        f"{right[0].tolist()}, not {given[0].tolist()}. Where does the top-right corner go?",
    )


@exercise
def only_in(answer: Callable[..., Any]) -> None:
    first = np.array([[0.0, 0, 40, 40], [100, 0, 140, 40], [200, 0, 240, 40]])
    for second, right, hint in (
        (first[::-1] + 3, first[:0], "Two boxes on one face are seldom equal, or in one order."),
        (first[[2, 0]] + 3, first[[1]], "A box goes if it matches any one box of the others."),
        (first + 25, first, "Boxes that touch, with an IoU under 0.3, do not match."),
        (first[:0], first, "If the other model finds nothing, every box stays."),
    ):
        given = np.reshape(attempt(answer, first, second), (-1, 4))
        expect(close(given, right), f"{len(right)} of 3 boxes should stay. {hint}")


@exercise
def shake(answer: Callable[..., Any]) -> None:
    edge = np.zeros((20, 20), np.uint8)
    edge[:, 10:] = 250
    for length in 3, 5:
        given = np.asarray(attempt(answer, edge.copy(), length))
        expect(given.shape == edge.shape, "The result must be as large as the close-up.")
        expect(given.dtype == np.uint8, f"Return uint8 grey levels, not {given.dtype}.")
        expect(not close(given[5:15, 5:15], edge[5:15, 5:15]), "Average along rows, not columns.")
        right = 250 * np.clip((np.arange(20) - 9 + length // 2) / length, 0, 1)
        expect(
            close(given[10, 5:15], right[5:15], 1),
            f"With length {length}, a step from 0 to 250 should become {right[7:13].round()}, not "
            f"{given[10, 7:13]}. Centre the average, and mind that a uint8 sum wraps round at 256.",
        )
        level = np.asarray(attempt(answer, edge.T.copy(), length))
        expect(close(level[5:15, 5:15], edge.T[5:15, 5:15], 1), "A level edge should stay sharp.")
