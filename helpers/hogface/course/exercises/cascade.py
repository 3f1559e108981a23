"""Checks for chapter 10: setting a cascade's cuts, and ordering its stages."""

from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np

from ..._support.arrays import Floats
from .checking import attempt, close, exercise, expect, prediction, shown


@exercise
def cascade_cuts(answer: Callable[[Floats, float], Floats]) -> None:
    random = np.random.default_rng(0)
    for stages, keep in (4, 0.6), (2, 0.9):
        scores = random.normal(size=(stages, 20_000)) + random.normal(size=20_000)  # they agree
        cuts = np.asarray(attempt(answer, scores, keep))
        expect(cuts.shape == (stages,), f"Return {stages} cuts here, and not shape {cuts.shape}.")
        left = np.logical_and.accumulate(scores > cuts[:, None]).mean(axis=1)
        expect(left.all(), "Your cuts keep no face at all.")
        passed, each = left / np.append(1, left[:-1]), np.full(stages, keep ** (1 / stages))
        slips = {
            "Every cut was set on all the faces, but a stage sees only those that reach it.": close(
                (scores > cuts[:, None]).mean(axis=1), each, 0.002
            ),
            "The stages' shares multiply.": close(passed, [keep] * stages, 0.002)
            or close(passed, [1 - (1 - keep) / stages] * stages, 0.002),
        }
        case = (
            f"Asked to keep {keep:.0%}, you keep {left[-1]:.1%}: the stages pass {shown(passed)}."
        )
        hints = [hint for hint, made in slips.items() if made]
        expect(close(passed, each, 0.002), " ".join([case, *hints]))


@exercise
def stage_order(answer: Callable[[Floats, Floats], Sequence[int]]) -> None:
    def work(order: Sequence[int]) -> float:
        return float(costs[list(order)] @ np.cumprod([1, *passes[list(order)][:-1]]))

    random = np.random.default_rng(0)
    for _ in range(10):
        costs, passes = random.integers(10, 200, 4).astype(float), random.integers(1, 20, 4) / 20
        given = np.asarray(attempt(answer, costs, passes))
        expect(
            given.dtype.kind in "iu" and given.ndim == 1 and sorted(given) == [0, 1, 2, 3],
            "Return the stages' indices, each of them once.",
        )
        best = min(map(work, permutations(range(4))))
        expect(
            work(given.tolist()) < best + 1e-6,
            f"With costs {shown(costs)} and passes {shown(passes)}, your order costs "
            f"{work(given.tolist()):.1f} a window and the best {best:.1f}.",
        )


@prediction("fewer", "as many", "more")
def swapped_stages(left: Sequence[int]) -> tuple[str, str]:
    before, after = left
    same = abs(after - before) <= 0.01 * before  # rounding may tip a window that is on a cut
    outcome = "as many" if same else "more" if after > before else "fewer"
    return outcome, f"{before:,} windows survive the usual order, and {after:,} the swapped one."
