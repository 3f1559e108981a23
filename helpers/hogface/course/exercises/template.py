"""Checks for chapter 3: reading a template, and rewriting one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checking import attempt, exercise, expect, match, shown


@exercise
def cells_to_cover(answer: Callable[..., Any]) -> None:
    votes = np.array([[0.5, -3.0, 2.0], [1.0, 3.0, 0.25]])  # they add up to 3.75
    strengths = np.array([[0.125, 0.5, 0.25], [0.125, 0.5, 0.25]])
    cells = strengths[..., None] * [1, 2, 1]
    template = np.dstack([votes + 2, votes - 3, votes + 4]) / (4 * strengths[..., None])
    for bias, right, slips in (
        (-1.5, 1, {}),
        (-0.5, 2, {}),
        (-0.75, 1, {"A score of exactly 0 is low enough.": 2}),
        (-4.0, 0, {"With the bias, the score is low enough already.": 1}),
    ):
        given = attempt(answer, template, bias, cells)
        expect(np.ndim(given) == 0, "Return one number: how many cells.")
        case = f"The cells add {shown(votes)} and the bias is {bias}"
        match(given, right, f"{case}, so it takes {right}, not {shown(given)}.", slips)


@exercise
def fold_in(answer: Callable[..., Any]) -> None:
    random = np.random.default_rng(0)
    w, mean, spread = random.normal(size=6), random.random(6), random.uniform(0.5, 2, 6)
    weights, bias = attempt(answer, w, 0.7, mean, spread)
    match(
        weights,
        w / spread,
        "The weights are not what multiplies each raw feature.",
        {"The features are divided by the spread, so the weights are too.": w * spread},
    )
    shift = w @ (mean / spread)
    match(
        bias,
        0.7 - shift,
        "The weights are right, and the bias is not.",
        {
            "It must take in every term without x.": 0.7,
            "The mean is divided by the spread too.": 0.7 - w @ mean,
            "The mean is subtracted.": 0.7 + shift,
            "The old bias is still part of the score.": -shift,
        },
    )
