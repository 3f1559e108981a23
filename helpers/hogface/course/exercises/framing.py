"""Checks for chapter 8: reframing boxes, what a wrong size costs, and a wrong augmentation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...vision.boxes import iou, resized
from ..datasets.framings import FRAMINGS
from ..experiments.uncertainty import Estimate
from ..findings import verdict
from .checking import attempt, exercise, expect, match, prediction, shown


@exercise
def reframe(function: Callable[..., Any]) -> None:
    # Portraits at three places and sizes: each framing's boxes follow from those.
    zoom, corner = np.array([[1], [2], [0.5]]), np.tile([[0, 0], [300, 40], [-20, 90]], 2)
    oblong = 20.0, 10.0, 90.0, 120.0
    for pair in (FRAMINGS["tight"], FRAMINGS["head"]), (FRAMINGS["whole"], oblong):
        source, target = np.array(pair)
        boxes, right = source * zoom + corner, target * zoom + corner
        ratio = (target[2] - target[0]) / (source[2] - source[0])
        slips = {
            "The two framings do not have the same centre.": resized(boxes, ratio),
            "A larger box must move further.": boxes + target - source,
            "That goes from the target to the source.": boxes + (source - target) * zoom,
        }
        answer = attempt(function, boxes, source, target)
        expect(np.shape(answer) == right.shape, "Return one row of x0, y0, x1, y1 for every box.")
        case = f"From {shown(source)} to {shown(target)}, the boxes {shown(boxes)} should become"
        match(answer, right, f"{case} {shown(right)}, not {shown(answer)}.", slips)


@exercise
def slack(function: Callable[[float], float]) -> None:
    head, slips = np.array([0.0, 0, 1, 1]), np.linspace(0, 1, 2001)
    for ratio in 1.0, 0.61, 0.8, 1.4, 0.5, 1.84:
        overlaps = iou(resized(head, ratio) + slips[:, None] * [1, 0, 1, 0], head)[:, 0]
        right, answer = slips[overlaps >= 0.3].max(initial=0), attempt(function, ratio)
        case = f"At a ratio of {ratio} the slack is {right:.3f}, not {shown(answer)}"
        why = "." if right else ": even a centred box is no hit."
        match(answer, right, case + why, {"Measure to one side only.": 2 * right}, 0.0055)


@prediction("higher", "lower", "not shown")
def upside_down(change: Estimate) -> tuple[str, str]:
    return verdict(change), f"The change in AP is {change}."
