"""Checks for chapter 5: what moves AP, and choosing a threshold."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...detection.evaluation import average_precision
from .checking import Unanswered, attempt, close, exercise, expect


def _ap(hits: list[int]) -> float:
    found = np.cumsum(hits)
    return float(average_precision(found / np.arange(1, len(hits) + 1), found / 4))


@exercise
def moves_ap(answer: Mapping[str, Any]) -> None:
    if ... in answer.values():
        raise Unanswered
    expect(max(answer.values()) <= 1, "Give each AP from 0 to 1, not in percent.")
    for name, hits, hint in (
        ("a", [1, 0, 1, 1], "Recall never reaches 1, and a false positive precedes two hits."),
        ("b", [1, 0, 1, 1, *[0] * 100], "Do the new detections add any recall, and so any area?"),
        ("c", [0, 1, 0, 1, 1], "Use the envelope: the best precision at that recall or beyond."),
    ):
        expect(close(answer[name], _ap(hits), 0.006), f"Look again at ({name}). {hint}")


@exercise
def cheapest_threshold(answer: Callable[..., Any]) -> None:
    scores = np.array([3.0, 2.5, 2.0, 1.5, 1.0, 0.5, 0.0, -0.5])
    hits = np.array([1, 1, 0, 1, 0, 0, 1, 0], bool)
    for miss_cost in 0.5, 1.5, 10.0:
        kept = scores > attempt(answer, scores, hits, 5, miss_cost)
        given = (kept & ~hits).sum() + miss_cost * (5 - (kept & hits).sum())
        least = (np.cumsum(~hits) + miss_cost * (5 - np.cumsum(hits))).min()
        expect(
            close(given, least),
            f"With miss_cost={miss_cost} your threshold costs {given}, and the best costs {least}. "
            "A detection is kept only if its score is above the threshold, not equal to it.",
        )
