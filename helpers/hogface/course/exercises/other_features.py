"""Checks for chapter 14: a Haar-like feature, a round of AdaBoost, and HoG left unnormalised."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .checking import attempt, exercise, match, prediction, shown


@exercise
def chequerboard(answer: Callable[..., Any]) -> None:
    image = np.random.default_rng(0).integers(0, 256, (12, 16))
    table = np.pad(image.cumsum(axis=0).cumsum(axis=1), (1, 0))

    def value(x: int, y: int, side: int) -> float:
        square = image[y : y + 2 * side, x : x + 2 * side]
        signs = np.kron([[1, -1], [-1, 1]], np.ones((side, side)))
        return (square * signs).sum() if square.shape == signs.shape else np.nan

    for x, y, side in (3, 1, 2), (0, 0, 1), (6, 2, 5):
        given, right = attempt(answer, table, x, y, side), value(x, y, side)
        match(
            given,
            right,
            f"For x={x}, y={y} and side={side} on a test picture it is {right:g}, "
            f"not {shown(given)}.",
            {
                "The top-left and bottom-right squares are the ones that are added.": -right,
                "The table's first index is the row, which is y.": value(y, x, side),
                "Use sums, and not means.": right / side**2,
            },
        )


@exercise
def reweigh(answer: Callable[..., Any]) -> None:
    for weights, wrong in ([0.1, 0.2, 0.3, 0.4], [0, 1, 0, 0]), ([0.1, 0.7, 0.2], [1, 0, 1]):
        old, missed = np.array(weights), np.array(wrong, bool)
        error = old[missed].sum()
        factors = np.sqrt((1 - error) / error) ** np.where(missed, 1, -1)
        given, right = attempt(answer, old, missed), old * factors / (old @ factors)
        match(
            given,
            right,
            f"The weights {shown(old)}, with {missed.tolist()} wrong, become {shown(right)}, "
            f"not {shown(given)}.",
            {
                "The new weights must add up to 1.": old * factors,
                "It is the mistakes that gain weight.": old / factors / (old @ (1 / factors)),
                "The error is a sum of weights, not a count.": _by_count(old, missed),
            },
        )


def _by_count(weights: Any, wrong: Any) -> Any:
    changed = weights / np.where(wrong, wrong.mean(), 1 - wrong.mean())
    return changed / changed.sum()


@prediction("under 5", "5 to 20", "over 20")
def unnormalised(aps: Sequence[float]) -> tuple[str, str]:
    normalised, raw = aps
    loss = normalised - raw
    outcome = "under 5" if loss < 5 else "over 20" if loss > 20 else "5 to 20"
    return outcome, f"AP is {normalised:.1f} with normalisation, and {raw:.1f} without."
