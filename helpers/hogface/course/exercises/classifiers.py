"""Checks for chapter 9: an RBF kernel's distances, what an MLP can express, and units."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..._support.arrays import Floats
from .checking import Unanswered, attempt, exercise, expect, match, prediction
from .memory import peak_bytes


@exercise
def all_distances(answer: Callable[[Floats, Floats], Floats]) -> None:
    # Imported here, or every chapter would wait a second for scikit-learn.
    from scipy.spatial.distance import cdist
    from sklearn.metrics.pairwise import euclidean_distances

    from ...training.classifiers import squared_distances

    random = np.random.default_rng(0)
    first, second = random.random((60, 500)), random.random((80, 500))
    right, product = squared_distances(first, second), first @ second.T
    given = attempt(answer, first, second, without=[squared_distances, cdist, euclidean_distances])
    expect(
        np.shape(given) == right.shape,
        f"60 rows against 80 should give shape (60, 80), and yours is {np.shape(given)}.",
    )
    slips = {
        "These are the distances. Leave them squared.": np.sqrt(right),
        "In (a − b)·(a − b), the product a·b comes up twice.": right + product,
        "Look at the sign of a·b.": right + 4 * product,
    }
    match(given, right, "The values are not ‖a − b‖².", slips, 1e-2)
    expect(
        peak_bytes(answer, first, second) < first.nbytes * len(second) / 2,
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
    quarters = [points * signs + 0.0 for signs in ([0, 0], [1, 1], [-1, 1], [1, -1], [-1, -1])]
    x = np.vstack([*quarters, 1000 * np.vstack(quarters)])
    given = np.maximum(x @ templates.T, 0) @ weights + bias
    (head, eyes), (light_head, dark_eyes) = x.T, x.T.clip(0)
    right = abs(head) + eyes - 1
    worst = int(np.argmax(abs(given - right) > 1e-3))
    slips = {
        "A dark head needs a template of its own.": light_head + eyes - 1,
        "Eyes that are lighter than the cheeks must lower the score.": abs(head) + dark_eyes - 1,
        "The ReLU sets each negative response to 0.": light_head + dark_eyes - 1,
    }
    case = f"At x = {x[worst].round(2)} your network gives {given[worst]:.2f}"
    match(given, right, f"{case}, not {right[worst]:.2f}.", slips, 1e-3)


@prediction("the tree", "the svm", "both", "neither")
def other_units(changed: Mapping[str, float]) -> tuple[str, str]:
    tree, svm = (changed[name] > 0.01 for name in ("tree", "SVM"))
    outcome = "both" if tree and svm else "the tree" if tree else "the svm" if svm else "neither"
    figures = f"The tree changes {changed['tree']:.0%} of its answers"
    return outcome, f"{figures}, and the SVM {changed['SVM']:.0%}."
