"""Detections as CSV, and pairing them with labelled scenes."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from .._support.errors import HogfaceError
from ..vision.boxes import Detections, as_boxes
from .labels.rows import Box, blame, number, read_text
from .labels.table import CORNERS, as_cell, box_in, records
from .names import match_names, tidy
from .scenes import Scene

CSV_HEADER = "image,x0,y0,x1,y1,score\n"


def csv_rows(name: str, found: Detections) -> str:
    """The lines of CSV for one picture, with corners to 0.01 px and scores to 8 digits."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [as_cell(name), *(f"{corner:.2f}" for corner in box), f"{score:.8g}"]
        for box, score in zip(found.boxes.tolist(), found.scores.tolist(), strict=True)
    )
    return text.getvalue()


def read_detections(path: str | Path) -> dict[str, Detections]:
    """Read a CSV file of detections, by the name of their picture."""
    boxes: dict[str, list[Box]] = defaultdict(list)
    scores: dict[str, list[float]] = defaultdict(list)
    with blame(path):
        for place, cells in records(read_text(Path(path)), ("image", *CORNERS)):
            with blame(place):
                if box := box_in(cells):
                    if not cells["image"]:
                        raise HogfaceError("the picture's name is missing")
                    if box[2] < box[0] or box[3] < box[1]:
                        raise HogfaceError("the box's corners are swapped")
                    name = tidy(cells["image"])
                    boxes[name].append(box)
                    scores[name].append(_score(cells))
    return {name: Detections(as_boxes(boxes[name]), np.array(scores[name])) for name in boxes}


def pair_with_scenes(
    detections: Mapping[str, Detections], scenes: Sequence[Scene]
) -> tuple[list[Detections], list[Scene]]:
    """Line up detections with `scenes`, ready for `evaluate`.

    A name means the scene whose file it is, or else the one with which it shares a unique path
    suffix. A picture that has no scene is added at the end with no boxes, so its detections
    are false positives.
    """
    files = {_real(s.source): s.name for s in scenes if isinstance(s.source, Path)}
    pairs = {name: files[file] for name in detections if (file := _real(name)) in files}
    taken = set(pairs.values())
    pairs |= match_names(
        [name for name in detections if name not in pairs],
        [scene.name for scene in scenes if scene.name not in taken],
    )
    if detections and scenes and not pairs:
        raise HogfaceError(
            "no picture of the detections is in the labels: the detections have names like "
            f"{next(iter(detections))!r}, and the labels like {scenes[0].name!r}"
        )
    parts = defaultdict(list)
    for name, scene_name in pairs.items():
        parts[scene_name].append(detections[name])
    others = [name for name in detections if name not in pairs]
    return (
        [Detections.join(parts[scene.name]) for scene in scenes] + [detections[n] for n in others],
        [*scenes, *(Scene(name, Path(name)) for name in others)],
    )


def _score(cells: dict[str, str]) -> float:
    if cells.keys() <= {"image", *CORNERS, "label", "ignore", "width", "height"}:
        return 1.0  # a table of labels, all equally sure
    return number(cells.get("score"), "score")


def _real(path: str | Path) -> str:
    return os.path.realpath(str(path).replace("\0", ""))
