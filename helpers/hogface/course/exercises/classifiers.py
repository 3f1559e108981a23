"""Checks for chapter 9: the distances of an RBF kernel, and what an MLP can express."""

import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._support.arrays import Floats
from ...training.classifiers import squared_distances
from .checking import Unanswered, attempt, close, exercise, expect


@exercise
def all_distances(answer: Callable[[Floats, Floats], Floats]) -> None:
    random = np.random.default_rng(0)
    first, second = random.random((60, 500)), random.random((80, 500))
    right = squared_distances(first, second)
    tracemalloc.start()
    try:
        given = attempt(answer, first, second)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    expect(
        np.shape(given) == right.shape,
        f"60 rows against 80 should give shape (60, 80), and yours is {np.shape(given)}.",
    )
    expect(not close(given, np.sqrt(right)), "These are the distances. Leave them squared.")
    expect(
        not close(given, right + first @ second.T),
        "Multiply out (a − b)·(a − b) again: the product a·b comes up twice.",
    )
    expect(close(given, right), "The values are not ‖a − b‖². Multiply out (a − b)·(a − b).")
    expect(
        peak < first.nbytes * len(second) / 2,
        "The values are right, but you built every difference, an array of (60, 80, 500). "
        "Get the part that depends on both rows from one matrix product.",
    )


@exercise
def network_by_hand(templates: Any, weights: Any, bias: Any) -> None:
    if weights is ... or bias is ...:
        raise Unanswered
    templates, weights = np.asarray(templates, float), np.asarray(weights, float)
    expect(
        weights.ndim == 1 and templates.shape == (len(weights), 2),
        "Give a row of two numbers for each template, and one weight for each row.",
    )
    points = np.random.default_rng(0).uniform(0, 3, (20, 2))
    for signs, hint in (
        ([0, 0], "Where both features are 0, only the bias is left."),
        ([1, 1], "Start with one template for each feature."),
        ([-1, 1], "A dark head needs a template of its own, since a negative score is set to 0."),
        ([1, -1], "Eyes that are lighter than the cheeks must lower the score."),
        ([-1, -1], "Treat the two features separately."),
    ):
        for x in points * signs + 0.0:
            given, right = np.maximum(templates @ x, 0) @ weights + bias, abs(x[0]) + x[1] - 1
            expect(
                close(given, right),
                f"At x = {x.round(2)} your network gives {given:.2f}, not {right:.2f}. {hint}",
            )
