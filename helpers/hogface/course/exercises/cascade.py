"""Checks for chapter 10: setting a cascade's cuts, and ordering its stages."""

from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np

from ..._support.arrays import Floats
from .checking import attempt, exercise, expect


@exercise
def cascade_cuts(answer: Callable[[Floats, float], Floats]) -> None:
    random, keep = np.random.default_rng(0), 0.6
    scores = random.normal(size=(4, 20_000)) + random.normal(size=20_000)  # stages that agree
    cuts = np.asarray(attempt(answer, scores.copy(), keep))
    expect(cuts.shape == (4,), f"Return one cut for each of the 4 stages, not shape {cuts.shape}.")
    left = np.logical_and.accumulate(scores > cuts[:, None]).mean(axis=1)
    expect(
        np.ptp((scores > cuts[:, None]).mean(axis=1)) > 0.002,
        "Every cut was set on all the faces. A stage sees only those that the ones before passed.",
    )
    expect(
        abs(left[-1] - keep) < 0.005,
        f"Asked to keep {keep:.0%}, your cuts keep {left[-1]:.1%}. The stages' shares multiply.",
    )
    passed = left / np.append(1, left[:-1])
    expect(np.ptp(passed) < 0.005, f"The stages pass unequal shares: {passed.round(3)}.")


@exercise
def stage_order(answer: Callable[[Floats, Floats], Sequence[int]]) -> None:
    def work(order: Sequence[int]) -> float:
        return float(costs[list(order)] @ np.cumprod([1, *passes[list(order)][:-1]]))

    random = np.random.default_rng(0)
    for _ in range(10):
        costs, passes = random.integers(10, 200, 4).astype(float), random.integers(1, 20, 4) / 20
        given = list(attempt(answer, costs.copy(), passes.copy()))
        expect(sorted(given) == [0, 1, 2, 3], "Return the stages' indices, each of them once.")
        best = min(map(work, permutations(range(4))))
        expect(
            work(given) < best + 1e-6,
            f"With costs {costs} and passes {passes}, your order costs {work(given):.1f} a window "
            f"and the best {best:.1f}. Weigh what a stage costs against what it rejects.",
        )
