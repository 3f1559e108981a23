"""Checks for chapter 2: another loss, the support vectors, and rare faces."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checking import attempt, exercise, expect, match, shown


@exercise
def squared_hinge(answer: Callable[..., Any]) -> None:
    random = np.random.default_rng(0)
    w, x, y = random.normal(size=4), random.normal(size=(30, 4)), random.choice([-1, 1], 30)
    shortfall = 1 - y * (x @ w)

    def of_loss(pull: Any) -> Any:
        return -(y * pull) @ x / len(x)

    right, given = of_loss(2 * shortfall.clip(0)), attempt(answer, w, x, y, 0.0)
    expect(np.shape(given) == w.shape, "The gradient has one number for each weight.")
    match(
        given,
        right,
        f"On a test with lam=0, the gradient is {shown(right)}, not {shown(given)}.",
        {
            "The derivative of a square brings a factor of 2.": right / 2,
            "The loss is a mean over the examples, not a sum.": right * len(x),
            "That points downhill. The gradient points uphill.": -right,
            "An example beyond the margin has no loss, and no gradient.": of_loss(2 * shortfall),
            "That is the gradient of the plain hinge.": of_loss(shortfall > 0),
        },
    )
    match(
        attempt(answer, w, x, y, 0.3),
        right + 0.3 * w,
        "It is right with lam=0, but not with lam=0.3.",
        {
            "The penalty has a gradient too.": right,
            "The penalty's 1/2 cancels the square's 2.": right + 0.6 * w,
            "The penalty's square brings a factor of 2.": right + 0.15 * w,
        },
    )


@exercise
def same_line(answer: float) -> None:
    lam, total, kept = 0.002, 30_000, 1_500
    match(
        answer,
        lam * total / kept,
        f"With λ = {shown(answer)} the two terms are not in their old balance.",
        {
            "The losses add up to the same, but their mean is now over fewer examples.": lam,
            "The mean loss has grown, so the penalty must grow too.": lam * kept / total,
        },
        tolerance=1e-6,
    )


@exercise
def rare_faces(answer: float) -> None:
    faces, others, found = 5, 100_000, 0.9
    allowed = faces * found / 9
    match(
        answer,
        allowed / others,
        f"At a rate of {shown(answer)}, the faces would not be nine in ten of the boxes.",
        {
            "That is the share of the boxes that are false.": 0.1,
            "That is the number of false boxes. Give it as a fraction of the windows.": allowed,
            "Give a fraction, and not a percentage.": 100 * allowed / others,
            "False boxes are a tenth of all boxes, so a ninth of the true ones.": 0.45 / others,
            "Only 90% of the faces are found.": faces / 9 / others,
        },
        tolerance=1e-7,
    )
