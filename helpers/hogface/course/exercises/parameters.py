"""Checks for chapter 6: the step, accuracy against time, a larger window, and half a pyramid."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...detection.recipe import Recipe
from ...vision.boxes import iou
from .checking import attempt, close, exercise, expect, match, prediction, shown


@exercise
def worst_overlap(function: Callable[[int, int, int], float]) -> None:
    for window, cell, step in (36, 6, 3), (36, 4, 1), (48, 8, 5), (35, 5, 1), (24, 8, 9):
        half, face = cell * step / 2, np.array([0, 0, window, window])
        shifts = [half] * 4, [half, 0, half, 0], [2 * half] * 4, [half // 1] * 4
        right, sideways, whole, rounded = iou(face, face + np.array(shifts))[0]
        unclipped = (window - half) ** 2
        slips = {
            "A face can be out of place both across and down.": sideways,
            "The nearest window is never over half a stride away.": whole,
            "Half a stride need not be a whole number of pixels.": rounded,
            "Divide by the joint area, and not by one box's.": unclipped / window**2,
            "The face fits between the windows.": unclipped / (2 * window**2 - unclipped),
        }
        answer = attempt(function, window, cell, step)
        case = f"For ({window}, {cell}, {step}) the IoU is {right:.3f}, not {shown(answer)}."
        match(answer, right, case, slips, 1e-3)


@exercise
def worth_keeping(function: Callable[..., Any]) -> None:
    cases = [
        ([3, 1, 2, 4, 2.5], [90, 70, 85, 88, 60]),
        ([1, 1, 2, 3], [75, 80, 80, 81]),
        ([2, 2, 1], [80, 80, 70]),
    ]
    for seconds, ap in cases:
        costs = np.array([seconds, ap]).T * [1, -1]
        no_worse: Any = (costs <= costs[:, None]).all(axis=2)
        better: Any = costs < costs[:, None]
        right = ~(no_worse & better.any(axis=2)).any(axis=1)
        slips = {
            "Those are the rows that are beaten.": ~right,
            "Does each row count as beating itself?": np.zeros(len(ap)),
            "A tie and a loss make a row beaten.": ~better.all(axis=2).any(axis=1),
            "Of two equal rows, neither beats the other.": no_worse.sum(axis=1) == 1,
        }
        answer = attempt(function, np.array(seconds, float), np.array(ap, float))
        expect(np.shape(answer) == right.shape, "Return True or False for every row.")
        case = f"For seconds {seconds} and AP {ap} you give {np.asarray(answer).tolist()}"
        match(answer, right, f"{case}, and it should be {right.tolist()}.", slips)


@exercise
def larger_window(recipe: Recipe) -> None:
    base = Recipe()
    expect(isinstance(recipe, Recipe), "Give a recipe, such as `hf.DENSE.but(...)`.")
    expect(recipe.size == (48, 48), "The window should be 48 px a side.")
    expect(
        recipe.shape == base.shape,
        f"Your template has the shape {recipe.shape}, and the baseline's has {base.shape}.",
    )
    found, wanted = (np.sort(one.size[0] / np.array(one.scales)) for one in (recipe, base))
    expect(
        len(found) == len(wanted) and close(found / wanted, np.ones(len(wanted)), 0.03),
        f"You look for faces of {shown(found.round())} px, and the baseline for "
        f"{shown(wanted.round())}. At scale s, a window covers window / s pixels of the picture.",
    )
    rest = recipe.but(window=base.window, cell_size=base.cell_size, scales=base.scales)
    changed = [name for name, value in vars(rest).items() if value != getattr(base, name)]
    expect(not changed, f"A fair trial changes nothing else, and you change {', '.join(changed)}.")


@prediction("first five", "last five")
def half_a_pyramid(table: pd.DataFrame) -> tuple[str, str]:
    scores = table.set_index("scales")["AP"]
    figures = " and ".join(f"the {name} score {ap:.1f}" for name, ap in scores.items())
    return str(scores.idxmax()), f"In AP, {figures}."
