"""Checks for chapter 11: box regression, a cascade's cost, and pooling."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...detection.layers import pool
from ...vision.boxes import moved
from .checking import Unanswered, attempt, close, exercise, expect


@exercise
def moves_between(answer: Callable[..., Any]) -> None:
    windows = np.array([[10.0, 20, 50, 60], [0, 0, 100, 100]])
    moves = np.array([[0.25, -0.1, 0.4], [-0.05, 0.2, -0.3]])
    given = np.asarray(attempt(answer, windows, moved(windows, moves)))
    expect(given.shape == (2, 3), f"Two windows need moves of shape (2, 3), not {given.shape}.")
    expect(close(given[:, 2], moves[:, 2]), "The growth is the log of face side over window side.")
    expect(
        close(given[:, :2], moves[:, :2]),
        "The shift runs from centre to centre, and is a share of the window's side.",
    )


@exercise
def cascade_budget(answer: Mapping[str, Any]) -> None:
    if ... in answer.values():
        raise Unanswered
    windows = 20_000
    for name, microseconds, hint in (
        ("a", windows * (0.1 + 0.03 * (1.5 + 0.08 * 25)), "The verifier sees 8% of the 3%."),
        ("b", windows * (0.1 + 0.03 * 25), "The verifier now sees all that the template passes."),
        ("c", windows * 25, "There is no template now, and a millisecond is 1,000 µs."),
    ):
        expect(close(answer[name], microseconds / 1000, 0.11), f"Look again at ({name}). {hint}")


@exercise
def max_pool(answer: Callable[..., Any]) -> None:
    responses = np.random.default_rng(0).normal(size=(4, 6, 5))
    given = attempt(answer, responses.copy())
    expect(
        np.shape(given) == (2, 3, 5), f"(4, 6, 5) should become (2, 3, 5), not {np.shape(given)}."
    )
    expect(
        close(given, pool(responses, 2)),
        "The shape is right. Each value must be the largest of four cells that touch each other.",
    )
