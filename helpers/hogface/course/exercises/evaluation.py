"""Checks for chapter 5: what moves AP, and choosing a threshold."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...detection.evaluation import average_precision
from .checking import attempt, close, exercise, expect, match, shown


@exercise
def moves_ap(answer: Mapping[str, Any]) -> None:
    faces, first = 4, [1, 0, 1, 1]
    for name, hits in ("a", first), ("b", first + [0] * 100), ("c", [0, *first]):
        found = np.cumsum(hits)
        precision = found / np.arange(1, len(hits) + 1)
        right = average_precision(precision, found / faces)
        match(
            answer[name],
            right,
            f"The AP of ({name}) is not {shown(answer[name])}.",
            {
                "Give it from 0 to 1, not in percent.": 100 * right,
                "Use the envelope: the best precision from there on.": precision @ hits / faces,
                "The face that is never found counts too.": right * faces / found[-1],
                "That is the last precision, and AP is an area.": precision[-1],
            },
            tolerance=0.006,
        )


@exercise
def cheapest_threshold(answer: Callable[..., Any]) -> None:
    scores = np.array([3.0, 2.999, 2.0, 1.7, 1.699, 0.5, -0.25, -0.251, -4.0])
    for pattern in "110100100", "101100011", "011011001", "111111111":
        hits = np.array([digit == "1" for digit in pattern])
        for miss_cost in 1.5, 0.8, 10.0, 2.5:
            faces = int(hits.sum()) + 1
            # With 0, 1, 2, … detections kept.
            costs = np.cumsum([0, *~hits]) + miss_cost * (faces - np.cumsum([0, *hits]))
            given = attempt(answer, scores, hits, faces, miss_cost)
            expect(np.ndim(given) == 0, "Return one number: the threshold.")
            cost, cost_with_equal = costs[np.sum(scores > given)], costs[np.sum(scores >= given)]
            hint = " A detection is kept only if it is above the threshold, not equal to it."
            expect(
                close(cost, costs.min()),
                f"With scores {shown(scores)}, hits {shown(hits)}, {faces} faces and "
                f"miss_cost={miss_cost}, your threshold of {shown(given)} costs {cost:g}, and the "
                f"best costs {costs.min():g}.{hint if close(cost_with_equal, costs.min()) else ''}",
            )
