"""Checks for chapter 2: another loss, the support vectors, and rare faces."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checking import attempt, close, exercise, expect


@exercise
def squared_hinge(answer: Callable[..., Any]) -> None:
    random = np.random.default_rng(0)
    w, x, y = random.normal(size=4), random.normal(size=(30, 4)), random.choice([-1, 1], 30)
    slope = -2 * (y * np.maximum(0, 1 - y * (x @ w))) @ x / len(x)
    given = attempt(answer, w, x, y, 0.0)
    expect(np.shape(given) == w.shape, "The gradient has one number for each weight.")
    expect(not close(given, slope / 2), "The derivative of a square brings a factor of 2.")
    expect(not close(given, slope * len(x)), "The loss is a mean over the examples, not a sum.")
    expect(not close(given, -slope), "That points downhill. The gradient points uphill.")
    expect(close(given, slope), "An example pulls in proportion to max(0, 1 − y·score).")
    expect(close(attempt(answer, w, x, y, 0.5), slope + 0.5 * w), "The penalty adds lam * w.")


@exercise
def same_line(answer: float) -> None:
    lam, total, kept = 0.002, 30_000, 1_500
    expect(
        not close(answer, lam, 1e-9),
        "The losses add up to the same, but their mean is now over fewer examples.",
    )
    expect(answer > lam, "The mean loss has grown, so the penalty must grow to balance it.")
    expect(close(answer, lam * total / kept), "Multiply both terms by the same factor.")


@exercise
def rare_faces(answer: float) -> None:
    faces, others, found, precision = 5, 100_000, 0.9, 0.9
    allowed = faces * found * (1 - precision) / precision
    expect(
        not close(answer, 1 - precision),
        "That is the share of the boxes that are false. Divide by the non-face windows instead.",
    )
    expect(
        close(answer / (allowed / others), 1, 0.02),
        "Count the faces found, then the false boxes that make a tenth of all boxes, and give "
        "those as a fraction of the non-face windows.",
    )
