"""Checks for chapter 4: overlap, a pyramid's scales, and a whole detector."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...detection.detector import Detector
from ...detection.recipe import Recipe
from ...detection.scorers import Linear
from ...vision.boxes import iou
from ...vision.hog import hog
from .checking import attempt, close, exercise, expect


@exercise
def box_iou(answer: Callable[..., Any]) -> None:
    box = [10, 20, 50, 40]
    for other, hint in (
        (box, "The union counts the shared area once."),
        ([30, 25, 70, 60], "A box's width is x1 − x0, with no + 1."),
        ([20, 25, 30, 35], "One box lies inside the other."),
        ([60, 50, 90, 80], "These boxes are apart, and two negative sides make a positive area."),
        ([60, 20, 90, 40], "These boxes are apart."),
    ):
        given, right = attempt(answer, box, other), iou(box, other).item()
        expect(close(given, right), f"For {box} and {other} it is {right:.3f}, not {given}. {hint}")


@exercise
def scales_for(answer: Callable[..., Any]) -> None:
    for smallest, largest, ratio in (24, 200, 0.8), (50, 90, 0.9):
        scales = np.asarray(attempt(answer, smallest, largest, ratio), float)
        sides = 36 / scales
        expect(
            close(sides[0], smallest),
            f"The first scale must make a {smallest} px face 36 px wide.",
        )
        expect(close(scales[1:], ratio * scales[:-1]), "Each scale is `ratio` times the last.")
        expect(sides[-1] >= largest, f"The list stops short of a {largest} px face.")
        expect(sides[-2] < largest, f"The list goes on after it has reached {largest} px.")


@exercise
def whole_detector(answer: Callable[..., Any]) -> None:
    # The object is a patch of noise, and its template is its own HoG. It appears at two sizes.
    thing = np.random.default_rng(0).integers(0, 256, (8, 4), np.uint8).repeat(4, 0).repeat(4, 1)
    image = np.full((96, 160), 128, np.uint8)
    image[48:80, 16:32], image[16:80, 96:128] = thing, thing.repeat(2, 0).repeat(2, 1)
    cells = hog(image, 4)[12:20, 4:8]
    template = (cells - cells.mean()) / ((cells - cells.mean()) * cells).sum()
    recipe = Recipe(window=(16, 32), cell_size=4, scales=(1.0, 0.5), padding=0)
    right = Detector(recipe, Linear(template, -0.8)).detect(image, -0.5)

    boxes, scores = map(np.asarray, attempt(answer, image, template, -0.8, 4, [1.0, 0.5], -0.5))
    expect(boxes.ndim == 2 and len(boxes), "Return (n, 4) boxes and n scores. There are objects.")
    expect(close(scores.max(), right.scores[0]), "The best score is off. Did you add the bias?")
    expect(len(boxes) <= 3 * len(right), "There are too many boxes. Threshold, then suppress.")
    expect(
        (iou(right.boxes[:2], boxes).max(axis=1) > 0.99).all(),
        "A box is misplaced. Columns give x and rows give y, the window is not square, and a "
        "level's boxes must be scaled back to the picture.",
    )
    expect(
        close(np.sort(scores), np.sort(right.scores)),
        "Both objects are found, but the other boxes differ. Suppress once, over all the scales.",
    )
