"""Checks for chapter 13: reading labels, holding pictures out, and finding mirror images."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...formats.scenes import Scene
from ...vision.boxes import Detections, as_boxes
from .checking import attempt, close, exercise, expect


@exercise
def from_yolo(answer: Callable[..., Any]) -> None:
    given = attempt(answer, "0 0.15 0.5 0.2 0.6", np.zeros((100, 200), np.uint8))
    expect(not close(given, [5, 40, 25, 160]), "A picture's shape is (height, width).")
    expect(not close(given, [30, 50, 70, 110]), "YOLO's x and y are the centre, not a corner.")
    expect(close(given, [10, 20, 50, 80]), f"In a 200×100 picture it is 10, 20, 50, 80: {given}")
    given = attempt(answer, "3 0.5 0.25 1.0 0.5", np.zeros((40, 30), np.uint8))
    expect(close(given, [0, 0, 30, 20]), f"The top half of a 30×40 picture is not {given}.")


@exercise
def split_by_group(answer: Callable[..., Any]) -> None:
    places = ["desk", "hall", "shed", "desk2", "car", "yard", "attic", "porch", "sink", "van"]
    names = [f"{place}-{shot}.jpg" for shot in range(4) for place in places]
    scenes = [Scene(name, np.zeros((1, 1), np.uint8)) for name in sorted(names)]
    training, test = ([scene.name for scene in part] for part in attempt(answer, scenes))
    expect(sorted(training + test) == sorted(names), "Each scene must be in just one of the two.")
    shared = {name.split("-")[0] for name in training} & {name.split("-")[0] for name in test}
    expect(not shared, f"Pictures of {min(shared, default='')!r} are on both sides.")
    expect(len(test) == 8, f"Two of the ten places, so 8 pictures, should test: not {len(test)}.")


@exercise
def both_ways(answer: Callable[..., Any]) -> None:
    def detect(image: np.ndarray) -> Detections:
        """Finds an odd pixel that has one of over 1 at a set distance to its right."""
        rows, columns = np.nonzero((image[:, :-29] % 2 == 1) & (image[:, 29:] > 1))
        boxes = as_boxes(np.column_stack([columns, rows, columns + 30, rows + 10]))
        return Detections(boxes, rows / 10)

    image = np.zeros((70, 100), np.uint8)
    image[10, [5, 34]], image[30, [10, 39]], image[50, [20, 49]] = (1, 2), (2, 1), (3, 3)
    found = attempt(answer, detect, image)
    expect(isinstance(found, Detections), "Return an hf.Detections.")
    boxes = found.boxes[np.argsort(found.scores)]
    expect(1 in found.scores and 3 in found.scores, "Scan both the picture and its mirror image.")
    expect(
        close(boxes[1], [10, 30, 40, 40]),
        "A box from the mirror image is misplaced. Its x0 is the width minus the old x1.",
    )
    expect(len(found) == 3, "An object that both scans find is listed twice. Suppress.")
