"""Checks for chapter 8: from one framing's boxes to another's, and what a wrong size costs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...vision.boxes import centres, iou, resized, sizes
from ..datasets.framings import FRAMINGS
from .checking import attempt, close, exercise, expect


@exercise
def reframe(function: Callable[..., Any]) -> None:
    # Portraits at three places and sizes: each framing's boxes follow from those.
    zoom, corner = np.array([[1], [2], [0.5]]), np.tile([[0, 0], [300, 40], [-20, 90]], 2)
    for names in ("tight", "head"), ("whole", "tight"):
        source, target = (np.array(FRAMINGS[name]) for name in names)
        boxes, right = source * zoom + corner, target * zoom + corner
        answer = np.asarray(attempt(function, boxes.copy(), source, target), float)
        expect(answer.shape == right.shape, "Return one row of x0, y0, x1, y1 for every box.")
        expect(
            close(sizes(answer), sizes(right)),
            "The sizes are wrong: each side grows as the target's does over the source's.",
        )
        expect(
            not close(centres(answer), centres(boxes)),
            "The sizes are right, but the two framings do not have the same centre.",
        )
        expect(close(answer, right), "The sizes are right. A larger box must also move further.")


@exercise
def slack(function: Callable[[float], float]) -> None:
    head, slips = np.array([0.0, 0, 1, 1]), np.linspace(0, 1, 2001)
    for ratio in 1.0, 0.61, 0.8, 1.4, 0.5, 1.84:
        overlaps = iou(resized(head, ratio) + slips[:, None] * [1, 0, 1, 0], head)[:, 0]
        right, answer = slips[overlaps >= 0.3].max(initial=0), attempt(function, ratio)
        if close(answer, right, 0.005):
            continue
        expect(right > 0, f"At a ratio of {ratio} even a centred box is no hit, so return 0.")
        there = iou(resized(head, ratio) + answer * np.array([1, 0, 1, 0]), head)[0, 0]
        expect(
            False, f"At a ratio of {ratio}, a slip of {answer:.3f} leaves an IoU of {there:.2f}."
        )
