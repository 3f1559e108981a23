"""Checks for chapter 7: mining in bounded memory, mining among faces, and a test of chance."""

import itertools
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..._support.arrays import Floats
from .checking import attempt, close, exercise, expect


@exercise
def hardest_scores(function: Callable[..., Any]) -> None:
    batches = [np.array(batch, float) for batch in ([1, 9, 8, 7], [], [2, 3], [10, -1])]
    for limit, right in (3, [10, 9, 8]), (20, [10, 9, 8, 7, 3, 2, 1, -1]):
        answer = np.asarray(attempt(function, iter(batches), limit))
        expect(
            close(answer, right),
            f"From {[batch.tolist() for batch in batches]} with a limit of {limit}, you give "
            f"{answer.tolist()}. The highest, in falling order, are {right}.",
        )

    def many() -> Iterator[Floats]:
        random = np.random.default_rng(0)
        return (random.normal(size=1000) for _ in range(500))  # 4 MB in all

    tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        function(many(), 500)
        held = tracemalloc.get_traced_memory()[1] - before
    finally:
        if not tracing:
            tracemalloc.stop()
    expect(
        held < 1.5e6,
        f"The scores are right, but you held {held / 1e6:.0f} MB at once to keep 500 of them. "
        "Drop the weak ones after each batch.",
    )


@exercise
def mine_among_faces(function: Callable[..., Any]) -> None:
    faces = np.array([[0, 0, 60, 60], [200, 0, 260, 60]], float)
    cases = {
        "is far from both faces": ([100, 100, 140, 140], 0.4),
        "is on the second face, though far from the first": ([205, 0, 265, 60], 3.0),
        "overlaps a face with an IoU of 0.33, and so would be a hit": ([30, 0, 90, 60], 2.0),
        "overlaps a face with an IoU of only 0.2": ([40, 0, 100, 60], 0.9),
        "scores under 0, and so is no mistake": ([300, 100, 340, 140], -0.5),
        "is a small part of a face, and so would be a false positive": ([5, 5, 25, 25], 1.5),
    }
    boxes, scores = (np.array(part, float) for part in zip(*cases.values(), strict=True))

    def mined(labelled: Floats, top: int) -> list[int]:
        indices = np.asarray(attempt(function, boxes.copy(), scores.copy(), labelled, top))
        expect(indices.ndim == 1 and indices.dtype != bool, "Return a list of indices.")
        return list(indices)

    given, right = mined(faces, 10), [5, 3, 0]
    for index, kind in enumerate(cases):
        verb = "leave out" if index in right else "take"
        expect((index in given) == (index in right), f"You {verb} a box that {kind}.")
    expect(given == right, "Those are the right boxes. Put the highest score first.")
    expect(
        mined(faces, 2) == right[:2],
        "With top=2 you should give two boxes. Set the faces aside first, and then count.",
    )
    try:
        without_faces = mined(faces[:0], 2)
    except ValueError:
        without_faces = []
    expect(without_faces == [1, 2], "In a picture with no faces, every box is safe.")


@exercise
def chance_of(function: Callable[..., float]) -> None:
    before = np.array([40, 3, 12, 0, 25, 7, 60, 2, 9, 31])
    for drop in [3, 1, 2, 0, -2, 1, 4, -1, -3, 2], [-2, -1, -3, 0, 1, -2, -4, -1, 1, -2]:
        totals = np.array(list(itertools.product([-1, 1], repeat=len(drop)))) @ drop
        right, larger = (
            (abs(totals) >= abs(sum(drop))).mean(),
            (abs(totals) > abs(sum(drop))).mean(),
        )
        answer = attempt(function, before.copy(), before - drop)
        if close(answer, right, 0.025):
            continue
        expect(not close(answer, right / 2, 0.025), "Count large differences of either sign.")
        expect(not close(answer, larger, 0.025), "Count a difference that is just as large, too.")
        expect(
            False,
            f"For {before.tolist()} and {(before - drop).tolist()} you give {answer}, and the "
            f"share is about {right:.2f}. Toss a coin for each picture in each draw.",
        )
