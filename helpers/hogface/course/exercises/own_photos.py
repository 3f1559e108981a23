"""Checks for chapter 12: a picture on its side, where two models differ, shake, and a negative."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...vision.boxes import iou
from .checking import attempt, exercise, expect, match, prediction, shown


@exercise
def turn_back(answer: Callable[..., Any]) -> None:
    height, width = 60, 100
    turned = np.array([[5.0, 70, 25, 90], [30, 10, 40, 50], [0, 0, 60, 100]])
    x0, y0, x1, y1 = turned.T
    right = np.column_stack([width - y1, x0, width - y0, x1])
    given = attempt(answer, turned, height, width)
    expect(np.shape(given) == right.shape, "Return one row x0, y0, x1, y1 for each box.")
    match(
        given,
        right,
        f"In a picture {width} px wide and {height} high, {shown(turned[0])} goes back to "
        f"{shown(right[0])}. For {shown(turned)} you give {shown(given)}.",
        {
            "The turn reverses one axis, so its ends change places.": right[:, [2, 1, 0, 3]],
            "The reversed axis is as long as the width.": right - [40, 0, 40, 0],
            "That undoes a clockwise turn.": np.column_stack([y0, height - x1, y1, height - x0]),
            "A box's sides lie between pixels, so there is no − 1.": right - [1, 0, 1, 0],
        },
    )


@exercise
def only_in(answer: Callable[..., Any]) -> None:
    three = np.array([[0.0, 0, 40, 40], [100, 0, 140, 40], [200, 0, 240, 40]])
    near, touching = three + 3, three + 25
    for boxes, others in (
        (three, near[[2, 0]]),
        (three, near[::-1]),
        (three, [touching[0], near[1]]),
        (three, three + 10),
        (three, three[:0]),
        (three[:0], three),
    ):
        overlaps = iou(boxes, others)
        right = boxes[(overlaps < 0.3).all(axis=1)]
        given = attempt(answer, boxes, others)
        match(
            given,
            right,
            f"Of {shown(boxes)}, those that match none of {shown(others)} are {shown(right)}. "
            f"You give {shown(given)}.",
            {
                "Those are the boxes that do match.": boxes[(overlaps >= 0.3).any(axis=1)],
                "Boxes that touch, with an IoU under 0.3, do not match.": boxes[
                    (overlaps == 0).all(axis=1)
                ],
            },
        )


@exercise
def shake(answer: Callable[..., Any]) -> None:
    noise = np.random.default_rng(0).integers(0, 256, (24, 30), np.uint8)
    inner = np.s_[8:-8, 8:-8]
    for length in 3, 7, 1:
        given = attempt(answer, noise, length)
        expect(np.shape(given) == noise.shape, "The result must be as large as the close-up.")
        shifts = np.arange(length) - length // 2
        along, down = (np.array([np.roll(noise, s, axis) for s in shifts]) for axis in (1, 0))
        right = along.mean(axis=0)
        wrapped = along.sum(axis=0, dtype=np.uint8) / length
        match(
            given[inner],
            right[inner],
            f"With length {length}, the middle pixels of the row {shown(noise[8, 5:15])} should "
            f"become {shown(right[8, 8:12].round())}, not {shown(given[8, 8:12])}.",
            {
                "Average along rows, not columns.": down.mean(axis=0)[inner],
                "A sum of uint8 wraps round at 256.": wrapped[inner],
                "Centre the average on its pixel.": np.roll(right, length // 2, 1)[inner],
            },
            tolerance=1.01,
        )
        expect(0 <= given.min() <= given.max() <= 255, "Grey levels lie from 0 to 255.")
        expect(given.dtype.kind in "iu", f"Return uint8 grey levels, not {given.dtype}.")


@prediction("most", "about half", "few")
def negative_faces(found: Sequence[float]) -> tuple[str, str]:
    before, after = found
    outcome = "most" if after > 2 / 3 * before else "few" if after < before / 3 else "about half"
    return outcome, f"It finds {before:.0f}% of the faces, and {after:.0f}% of their negatives."
