"""Checks for chapter 6: the step, the trade of accuracy for time, and a larger window."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...detection.recipe import Recipe
from ...vision.boxes import iou
from .checking import attempt, close, exercise, expect


@exercise
def worst_overlap(function: Callable[[int, int, int], float]) -> None:
    for window, cell, step in (36, 6, 3), (36, 4, 1), (48, 8, 5), (36, 6, 6), (24, 8, 9):
        half, face = cell * step / 2, np.array([0, 0, window, window])
        shifts = [half] * 4, [half, 0, half, 0], [2 * half] * 4
        right, sideways, whole = iou(face, face + np.array(shifts))[0]
        answer, call = attempt(function, window, cell, step), f"({window}, {cell}, {step})"
        if close(answer, right):
            continue
        expect(right > 0, f"For {call} the face fits between the windows, so the IoU is 0.")
        expect(not close(answer, sideways), "A face can be out of place both across and down.")
        expect(not close(answer, whole), "The nearest window is never over half a stride away.")
        expect(False, f"For {call} you give {answer}, and the IoU is {right:.3f}.")


@exercise
def worth_keeping(function: Callable[..., Any]) -> None:
    cases = [
        ([3, 1, 2, 4, 2.5], [90, 70, 85, 88, 60], [1, 1, 1, 0, 0], "Compare each row with all."),
        ([1, 1, 2, 3], [80, 75, 80, 81], [1, 0, 0, 1], "A tie and a loss make a row beaten."),
        ([2, 2], [80, 80], [1, 1], "Of two equal rows, neither beats the other."),
    ]
    for seconds, ap, right, hint in cases:
        answer = np.asarray(attempt(function, np.array(seconds, float), np.array(ap, float)))
        expect(answer.shape == (len(ap),), "Return True or False for every row.")
        expect(answer.any(), "You keep no row. Does each row count as beating itself?")
        expect(
            np.array_equal(answer, right),
            f"For seconds {seconds} and AP {ap} you give {answer.tolist()}. {hint}",
        )


@exercise
def larger_window(recipe: Recipe) -> None:
    dense = Recipe()
    expect(isinstance(recipe, Recipe), "Give a recipe, such as hf.DENSE.but(...).")
    expect(recipe.size == (48, 48), "The window should be 48 px a side.")
    expect(
        recipe.shape == dense.shape,
        f"Your template has the shape {recipe.shape}, and dense's has {dense.shape}.",
    )
    found, wanted = (np.sort(one.size[0] / np.array(one.scales)) for one in (recipe, dense))
    expect(
        close(found[0], wanted[0], 0.5),
        f"The smallest face that you look for is {found[0]:.0f} px, and dense's is "
        f"{wanted[0]:.0f} px. At scale s, a window covers window / s pixels of the picture.",
    )
    expect(
        len(found) == len(wanted) and close(found / wanted, np.ones(len(wanted)), 0.03),
        f"You look for faces of {found.round()} px, and dense for {wanted.round()}.",
    )
