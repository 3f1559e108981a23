"""Checks for chapter 4: overlap, a pyramid's scales, and a whole detector."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...detection.detector import Detector
from ...detection.recipe import Recipe
from ...detection.scorers import Linear
from ...vision.boxes import Detections, iou
from ...vision.hog import hog
from .checking import attempt, close, exercise, expect, match, shown


@exercise
def box_iou(answer: Callable[..., Any]) -> None:
    box = np.array([10.0, 20, 50, 40])
    touching = [30, 25, 70, 60], [10, 20, 50, 40], [20, 25, 30, 35], [0, 5, 25.5, 30]
    apart = [60, 50, 90, 80], [60, 20, 90, 40], [10, 50, 50, 60]
    for other in np.array([*touching, *apart]):
        given, right = attempt(answer, box, other, without=[iou]), iou(box, other).item()
        sides = np.minimum(box, other)[2:] - np.maximum(box, other)[:2]
        areas = np.prod(box[2:] - box[:2]) + np.prod(other[2:] - other[:2])
        shared, signed, grown = sides.clip(0).prod(), sides.prod(), [0, 0, 1, 1]
        unclipped = "The boxes are apart, so a side of their intersection is negative"
        match(
            np.squeeze(given),
            right,
            f"For {shown(box)} and {shown(other)} it is {right:.4g}, not {shown(given)}.",
            {
                "The union counts the shared area once.": shared / areas,
                "A box's width is x1 − x0, with no + 1.": iou(box + grown, other + grown).item(),
                f"{unclipped}. Stop each side at 0.": signed / (areas - signed),
            },
        )


@exercise
def scales_for(answer: Callable[..., Any]) -> None:
    for smallest, largest, ratio in (24, 200, 0.8), (50, 90, 0.9), (40, 30, 0.7):
        every = 36 / smallest * ratio ** np.arange(40)
        count = 1 + np.argmax(36 / every >= largest)
        given = np.fromiter(attempt(answer, smallest, largest, ratio), float)
        match(
            given,
            every[:count],
            f"For ({smallest}, {largest}, {ratio}) you give {shown(given)}, which finds faces of "
            f"{shown(np.round(36 / given))} px.",
            {
                f"The list stops short of a {largest} px face.": every[: count - 1],
                f"The list goes on after it has reached {largest} px.": every[: count + 1],
                "The first scale must fit the smallest face.": ratio ** np.arange(len(given)),
            },
        )


def _rows(boxes: Any, scores: Any) -> Any:
    """Detections in one order, scaled so that 1 is a pixel, or a hundredth of a score."""
    rows = np.column_stack([np.reshape(boxes, (-1, 4)), 100 * np.ravel(scores)])
    return rows[np.argsort(-rows[:, 4], kind="stable")]


@exercise
def whole_detector(answer: Callable[..., Any]) -> None:
    # The object is a patch of noise, and its template is its own HoG. Two levels find a small
    # copy. A large one is in the last window of its level, and the last level holds no window.
    thing = np.random.default_rng(0).integers(0, 256, (7, 3), np.uint8)
    image = np.full((120, 200), 128, np.uint8)
    image[4:32, 8:20] = thing.repeat(4, 0).repeat(4, 1)
    image[50:, 170:] = thing.repeat(10, 0).repeat(10, 1)
    cells = hog(image, 4)[1:8, 2:5]
    template = (cells - cells.mean()) / ((cells - cells.mean()) * cells).sum()
    bias, scales, threshold = -0.8, [1.0, 0.95, 0.4, 0.1], -0.2
    recipe = Recipe(window=(12, 28), cell_size=4, scales=tuple(scales), padding=0)
    detector = Detector(recipe, Linear(template, bias))

    def scan(cut: float = threshold, back: Any = np.divide, apart: bool = False) -> Detections:
        """The windows over `cut`, with ``back(a level's boxes, its scale)`` as their boxes."""
        levels = [(detector.but(scales=[s]).candidates(image, cut), s) for s in scales]
        found = [Detections(back(one.boxes * s, s), one.scores) for one, s in levels]
        return Detections.join(one.suppressed() if apart else one for one in found)

    def rows(found: Detections) -> Any:
        return _rows(found.boxes, found.scores)

    def scaled(back: Any) -> Any:
        return rows(scan(back=back).suppressed())

    def short_of(right: float, bottom: float) -> Any:
        found = scan()
        inside = (found.boxes[:, 2] < right) & (found.boxes[:, 3] < bottom)
        return rows(found[inside].suppressed())

    def find(threshold: float) -> Any:
        arguments = image, template, bias, 4, scales, threshold
        returned = attempt(answer, *arguments, without=[Detector.windows, Detector.score_map])
        expect(len(returned) == 2, "Return two things: (n, 4) boxes, and n scores.")
        expect(np.size(returned[0]) == 4 * np.size(returned[1]), "Each score needs one box.")
        return _rows(*returned)

    given, right = find(threshold), rows(scan().suppressed())
    match(
        given,
        right,
        f"The test picture has objects at {shown(right[:, :4])}, which score "
        f"{shown(right[:, 4] / 100)}. You give {shown(given[:, :4])} and "
        f"{shown(given[:, 4] / 100)}.",
        {
            "A level's boxes must be scaled back to the picture.": scaled(lambda b, s: b),
            "Going back to the picture makes a box larger.": scaled(lambda b, s: b * s),
            "1 / scale is seldom a whole number.": scaled(lambda b, s: b * int(1 / s)),
            "Columns give x, and rows give y.": right[:, [1, 0, 3, 2, 4]],
            "The last row of windows is never scored.": short_of(np.inf, 119),
            "The last column of windows is never scored.": short_of(199, np.inf),
            "The last row and column of windows are never scored.": short_of(199, 119),
            "The bias is part of the score.": rows(scan(threshold + bias).suppressed())
            - [0, 0, 0, 0, 100 * bias],
            "Suppress once, over all the levels together.": rows(scan(apart=True)),
            "These boxes have not been suppressed.": rows(scan()),
        },
        tolerance=1.01,
    )
    expect(close(find(5.0), []), "No window scores over a threshold of 5, so return no boxes.")
