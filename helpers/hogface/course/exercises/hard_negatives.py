"""Checks for chapter 7: bounded memory, mining among faces, chance, and the easy negatives."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..._support.arrays import Floats
from .checking import WrongAnswer, attempt, exercise, expect, match, prediction, shown
from .memory import peak_bytes


@exercise
def hardest_scores(function: Callable[..., Any]) -> None:
    scenes: list[list[int]] = [[1, 9, 8, 7], [], [2, 9], [10, -1]]
    every = sorted(itertools.chain(*scenes), reverse=True)
    for limit in 4, 20:
        answer = attempt(function, (np.array(batch, float) for batch in scenes), limit)
        slips = {
            "Put the highest first.": every[:limit][::-1],
            "Those are the lowest.": every[::-1][:limit],
            "Two windows may have the same score.": sorted(set(every), reverse=True)[:limit],
        }
        case = f"From {scenes} with a limit of {limit} you give {shown(answer)}"
        match(answer, every[:limit], f"{case}, and it should be {every[:limit]}.", slips)

    random = np.random.default_rng(0)
    held = peak_bytes(function, (random.normal(size=1000) for _ in range(500)), 500)  # of 4 MB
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
        indices = np.asarray(attempt(function, boxes, scores, labelled, top))
        expect(indices.ndim == 1 and indices.dtype != bool, "Return a list of indices.")
        return list(indices)

    given, right = mined(faces, 10), [5, 3, 0]
    for index, kind in enumerate(cases):
        verb = "leave out" if index in right else "take"
        expect((index in given) == (index in right), f"You {verb} a box that {kind}.")
    expect(given == right, "Those are the right boxes. Put the highest score first.")
    two, counted_first = mined(faces, 2), {"Set the faces aside first, then count.": np.empty(0)}
    match(two, right[:2], f"With top=2 you give {shown(two)}, not {right[:2]}.", counted_first)
    try:
        alone = mined(faces[:0], 2)
    except ValueError as error:
        raise WrongAnswer(f"In a picture with no faces, your function fails: {error}") from None
    match(alone, [1, 2], f"With no faces and top=2 you give {shown(alone)}, not [1, 2].")


@exercise
def chance_of(function: Callable[..., float]) -> None:
    before = np.array([40, 3, 12, 0, 25, 7, 60, 2, 9, 31])
    for drop in [3, 1, 2, 0, -2, 1, 4, -1, -3, 2], [-2, -1, -3, 0, 1, -2, -4, -1, 1, -2]:
        totals = np.array(list(itertools.product([-1, 1], repeat=len(drop)))) @ drop
        real = abs(sum(drop))
        right, answer = np.mean(abs(totals) >= real), attempt(function, before, before - drop)
        slips = {
            "Count large differences of either sign.": np.mean(totals >= real),
            "Count a difference that is just as large, too.": np.mean(abs(totals) > real),
            "Take the size of the real difference too.": np.mean(abs(totals) >= sum(drop)),
        }
        case = f"For {shown(before)} and {shown(before - drop)} the share is about {right:.2f}"
        match(answer, right, f"{case}, not {shown(answer)}.", slips, 0.025)


@prediction("falls", "stays", "rises")
def without_easy_negatives(figures: Mapping[str, float]) -> tuple[str, str]:
    change = figures["after"] - figures["before"]
    outcome = "stays" if abs(change) <= 2 else "rises" if change > 0 else "falls"
    return outcome, (
        f"With {figures['kept']:.0%} of the negatives left, AP goes from "
        f"{figures['before']:.1f} to {figures['after']:.1f}."
    )
