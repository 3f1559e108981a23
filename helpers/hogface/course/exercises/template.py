"""Checks for chapter 3: reading a template, and rewriting one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checking import attempt, close, exercise, expect


@exercise
def cells_to_cover(answer: Callable[..., Any]) -> None:
    votes = np.array([[0.5, -3.0, 2.0], [1.0, 3.0, 0.25]])  # they add up to 3.75
    template, cells = np.dstack([votes + 1, votes - 3, votes + 2]), np.full((2, 3, 3), 1 / 3)
    for bias, right, hint in (
        (-1.5, 1, "Cover the cell that adds most, with all its channels."),
        (-0.5, 2, "A cell that votes against the face is best left in view."),
        (-4.0, 0, "The bias is part of the score, which may be low enough already."),
    ):
        given = attempt(answer, template.copy(), bias, cells.copy())
        expect(np.ndim(given) == 0, "Return one number: how many cells.")
        expect(
            given == right,
            f"The cells add {votes.tolist()} and the bias is {bias}, so it takes {right}, "
            f"not {given}. {hint}",
        )


@exercise
def fold_in(answer: Callable[..., Any]) -> None:
    random = np.random.default_rng(0)
    w, mean, spread = random.normal(size=6), random.random(6), random.uniform(0.5, 2, 6)
    weights, bias = attempt(answer, w.copy(), 0.7, mean, spread)
    expect(close(weights, w / spread), "Expand the product: what multiplies each raw feature?")
    expect(
        close(bias, 0.7 - w @ (mean / spread)),
        "The weights are right. The bias must take in every term without x, spread included.",
    )
