"""Checks for chapter 13: reading labels, holding pictures out, and finding mirror images."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...formats.scenes import Scene
from ...vision.boxes import Detections, as_boxes, as_detections
from .checking import attempt, exercise, expect, match, prediction, shown


@exercise
def from_yolo(answer: Callable[..., Any]) -> None:
    for line, shape in ("0 0.15 0.5 0.2 0.6", (100, 200)), ("13 0.5 0.25 1.0 0.5", (40, 30)):
        x, y, width, height = map(float, line.split()[1:])
        shares = np.array([x - width / 2, y - height / 2, x + width / 2, y + height / 2])
        given, pixels = attempt(answer, line, np.zeros(shape, np.uint8)), np.tile(shape[::-1], 2)
        match(
            given,
            shares * pixels,
            f"In a {shape[1]}×{shape[0]} picture, `{line}` is not {shown(given)}.",
            {
                "A picture's shape is (height, width).": shares * pixels[::-1],
                "YOLO's x and y are the centre.": [x, y, x + width, y + height] * pixels,
                "Those are still shares. Turn them into pixels.": shares,
            },
        )


@exercise
def split_by_group(answer: Callable[..., Any]) -> None:
    places = ["desk", "hall", "shed", "desk2", "car", "yard", "attic", "porch", "sink", "van"]
    names = [f"{place}-{shot}.jpg" for shot in range(4) for place in places]
    for order in sorted(names), np.random.default_rng(0).permutation(names).tolist():
        scenes = [Scene(name, np.zeros((1, 1), np.uint8)) for name in order]
        training, test = ([scene.name for scene in part] for part in attempt(answer, scenes))
        expect(sorted(training + test) == sorted(names), "Each scene must be in just one list.")
        shared = {name.split("-")[0] for name in training} & {name.split("-")[0] for name in test}
        expect(not shared, f"Pictures of {min(shared, default='')!r} are on both sides.")
        expect(len(test) == 8, f"The second list should test 2 of 10 places, not {len(test) // 4}.")


@exercise
def both_ways(answer: Callable[..., Any]) -> None:
    def detect(image: np.ndarray) -> Detections:
        """Finds an odd pixel that has one of over 1 at a set distance to its right."""
        rows, columns = np.nonzero((image[:, :-29] % 2 == 1) & (image[:, 29:] > 1))
        boxes = as_boxes(np.column_stack([columns, rows, columns + 30, rows + 10]))
        return Detections(boxes, rows / 10)

    image = np.zeros((70, 100), np.uint8)
    image[10, [5, 34]], image[30, [10, 39]], image[50, [20, 49]] = (1, 2), (2, 1), (3, 3)
    found = as_detections(attempt(answer, detect, image))
    expect(1 in found.scores and 3 in found.scores, "Scan both the picture and its mirror image.")
    mirrored = found.boxes[found.scores == 3][0]
    match(
        mirrored,
        [10, 30, 40, 40],
        f"The key at [10, 30, 40, 40] points left, and your box for it is {shown(mirrored)}.",
        {"That is its place in the mirror image.": [60, 30, 90, 40]},
    )
    match(
        found.boxes[found.scores == 1], [[5, 10, 35, 20]], "A key that points right is misplaced."
    )
    expect(len(found) == 3, "An object that both scans find is listed twice. Suppress.")


@prediction("lower", "the same", "higher")
def forgotten_labels(scores: Mapping[str, float]) -> tuple[str, str]:
    ignored, forgotten = scores["ignored"], scores["forgotten"]
    outcome = (
        "lower" if forgotten < ignored - 0.1 else "higher" if forgotten > ignored + 0.1 else ""
    )
    figures = (
        f"The median key scores {ignored:.2f} if they are ignored, and {forgotten:.2f} if not."
    )
    return outcome or "the same", figures
