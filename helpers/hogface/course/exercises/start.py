"""Checks for chapter 0: boxes, and how many windows a picture holds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...vision.pyramid import crop
from .checking import attempt, exercise, match, shown


@exercise
def cut_out(answer: Callable[..., Any]) -> None:
    image = np.arange(20 * 30).reshape(20, 30)
    inside = [4, 2, 11, 7], [22, 15, 30, 20]
    across = [-3, 2, 5, 7], [4, -1, 11, 7], [25, 12, 40, 33], [-9, 2, -2, 7], [4, -9, 11, -2]
    for box in *inside, *across:
        x0, y0, x1, y1 = box
        right = image[max(y0, 0) : max(y1, 0), max(x0, 0) : max(x1, 0)]
        given = attempt(answer, image, box, without=[crop])
        slips = {
            "A negative index counts from the far edge: raise it to 0.": image[y0:y1, x0:x1],
            "The box's far sides can be negative too.": image[max(y0, 0) : y1, max(x0, 0) : x1],
            "An array's first index is the row, which is y.": image[x0:x1, y0:y1],
            "Column x1 and row y1 lie outside the box.": image[y0 : y1 + 1, x0 : x1 + 1],
            "You lose the picture's last row and column.": image[:-1, :-1][y0:y1, x0:x1],
        }
        wanted = f"{len(right)} rows and {right.shape[1]} columns" if right.size else "no pixels"
        yours = "other pixels" if np.shape(given) == right.shape else f"the shape {np.shape(given)}"
        case = f"In a picture 30 wide and 20 high, the box {box} holds {wanted}. You give {yours}."
        match(given, right, case, slips)


@exercise
def count_windows(answer: Callable[..., Any]) -> None:
    for case in (50, 83, 36, 6), (36, 36, 36, 6), (40, 60, 24, 5), (10, 12, 36, 4), (10, 90, 36, 4):
        *sides, window, stride = case
        steps = (np.array(sides) - window) / stride
        right, given = np.prod(np.floor(steps + 1).clip(0)), attempt(answer, *case)
        match(
            given,
            right,
            f"A picture {sides[1]} wide and {sides[0]} high has room for {right:g} at "
            f"window={window} and stride={stride}, not {shown(given)}.",
            {
                "The first window needs no step.": np.prod(np.floor(steps)),
                "Part of a step makes no window: divide with //.": np.prod(steps + 1),
                "The whole window must fit.": np.prod(np.array(sides) // stride),
                "A side cannot hold fewer than no windows.": np.prod(np.floor(steps + 1)),
            },
        )
