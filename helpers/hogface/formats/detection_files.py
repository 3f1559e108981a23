"""Files of detections: our CSV and JSON, other tables, and COCO's results."""

import csv
import io
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .._support.arrays import Floats
from .._support.errors import HogfaceError, blame, warn
from .._support.folders import user_path
from ..vision.boxes import Detections
from .labels.classes import Label, pick_classes
from .labels.coco import coco_names, id_in, is_coco
from .labels.columns import word
from .labels.records import Table
from .labels.rows import Box, from_corner, from_corners
from .labels.table import are_fractions, as_cell, check_for_classes
from .names import is_picture_name, tidy
from .text import json_items, number, objects, parse_json, read_text

CSV_HEADER = "image,x0,y0,x1,y1,score\n"

# A row's picture, class, box and score, and the line at which its part of the file begins. A row
# with no box says that the picture was scanned.
_Row = tuple[str, str, Box | None, float, int]


def csv_rows(name: str, found: Detections) -> str:
    """The lines of CSV for one picture, with corners to 0.01 px and scores to 8 digits."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow([as_cell(name)])
    row = text.getvalue()[:-1].replace("%", "%%") + ",%.2f,%.2f,%.2f,%.2f,%.8g\n"
    return row * len(found) % (*np.column_stack([found.boxes, found.scores]).ravel().tolist(),)


def read_detections(
    path: str | Path, label: Label = None, truth: str | Path | None = None
) -> dict[str, Detections]:
    """Read a CSV or JSON file of detections, by the name of their picture.

    `label` picks among the classes, if the file has any. COCO's results name pictures and classes
    by number, so they need the COCO file of the `truth`.

    >>> hf.read_detections("found.csv")[scenes[0].name].boxes.shape[1]
    4
    """
    return DetectionFile(path, truth).detections(label)


class DetectionFile:
    """All that a file of detections says, before a class is chosen."""

    def __init__(self, path: str | Path, truth: str | Path | None = None) -> None:
        self.path, self._table = path, None
        self._spare: list[list[str]] = []
        # Five numbers a detection, by picture, class and part.
        self._values: dict[tuple[str, str, int], array[float]] = defaultdict(lambda: array("d"))
        with blame(path):
            if user_path(path).is_dir() or is_picture_name(str(path)):
                raise HogfaceError("give one CSV or JSON file of detections, or a model to run")
            text = read_text(path)
            if text[:100].lstrip().startswith(("[", "{")):
                self._add(_json_rows(text, truth))
            else:
                self._table = Table(text)
                self._add(self._table_rows(self._table))

    @property
    def has_classes(self) -> bool:
        """Whether any detection has a class."""
        return any(kind for _, kind, _ in self._values)

    def detections(self, label: Label = None) -> dict[str, Detections]:
        """Each picture's detections of the classes in `label`, or all if they have no class."""
        with blame(self.path):
            tables = self._tables(self._classes(label))
            for name, table in tables.items():
                if are_fractions(table[:, :4]):
                    raise HogfaceError(
                        f"{name}'s boxes are fractions of a picture's sides; give pixels"
                    )
        # A run that was appended with no header shows only in its rows' standing again.
        once = {name: _distinct(table) for name, table in tables.items() if len(table)}
        times = {len(tables[name]) / len(table) for name, table in once.items()}
        if repeated := [name for name, table in once.items() if len(table) < len(tables[name])]:
            if len(times) == 1 and len(repeated) > 1:
                warn(f"{self.path}: every detection stands twice or more, and is counted once")
                tables |= once
            else:
                warn(f"{self.path}: rows are repeated, as in {repeated[0]}, and each one counts")
        return {name: Detections(table[:, :4], table[:, 4]) for name, table in tables.items()}

    def _tables(self, classes: set[str]) -> dict[str, Floats]:
        """Each picture's rows of box and score. A part that repeats an earlier one is left out."""
        parts: dict[str, dict[str, Floats]] = defaultdict(dict)
        for (name, kind, line), values in self._values.items():
            mine, rows = parts[name], np.array(values).reshape(-1, 5)
            if kind not in classes or not len(rows):
                continue
            if not np.array_equal(mine.setdefault(kind, rows), rows):
                raise HogfaceError(
                    f"line {line}: a second run begins here, with other detections in {name}; "
                    "keep one run"
                )
        return {name: np.vstack([np.empty((0, 5)), *part.values()]) for name, part in parts.items()}

    def _classes(self, label: Label) -> set[str]:
        if not self.has_classes:
            if self._table:
                check_for_classes(self._table, self._spare)
            return {""}
        counts: Counter[str] = Counter()
        for (_, kind, _), values in self._values.items():
            counts += Counter({kind: len(values) // 5})
        return pick_classes(counts, label, all_needed=False)

    def _add(self, rows: Iterator[_Row]) -> None:
        tidied = cache(tidy)
        for name, kind, box, score, line in rows:
            values = self._values[tidied(name), kind, line]
            if box:
                values.extend((*box, score))

    def _table_rows(self, table: Table) -> Iterator[_Row]:
        columns, spare = table.columns, table.columns.spare
        image, score = columns.of.get("image"), columns.of.get("score")
        if image is None or not columns.box:
            raise HogfaceError("these are a labelling tool's labels, and not detections")
        # A table of labels has no scores, and its boxes are all equally sure.
        if score is None and (others := ", ".join(filter(word, (columns.names[i] for i in spare)))):
            raise HogfaceError(f"the header must have score, confidence or conf, and has {others}")
        with blame(table):
            for cells in table:
                if box := table.box(cells):
                    _check(cells[image], box)
                    if spare and len(self._spare) < 10_000:
                        self._spare.append([cells[index] for index in spare])
                sure = table.number(cells, score) if box and score is not None else 1.0
                yield cells[image], table.label(cells), box, sure, table.part


def _distinct(table: Floats) -> Floats:
    """The rows, less those that repeat an earlier one."""
    if len(np.unique(table[:, 4])) == len(table):  # the scores tell much sooner
        return table
    return table[np.sort(np.unique(table, axis=0, return_index=True)[1])]


def _check(name: object, box: Box) -> None:
    if not name or not isinstance(name, str):
        raise HogfaceError("the picture's name is missing")
    if box[2] < box[0] or box[3] < box[1]:
        raise HogfaceError("the box's corners are swapped")


def _json_rows(text: str, truth: str | Path | None) -> Iterator[_Row]:
    entries: Iterable[tuple[str, Any]]
    if text[:100].lstrip().startswith("["):
        entries = ((f"entry[{index}]", entry) for index, entry in enumerate(json_items(text)))
        first = next(json_items(text), None)
        by_id = isinstance(first, dict) and "image_id" in first
        pictures, classes = _coco_names(truth if by_id else None)
    elif is_coco(document := parse_json(text)):  # as COCO's labels, but with scores
        entries = objects(document["annotations"], "annotations")
        pictures, classes = coco_names(document)
    else:
        raise HogfaceError("JSON detections must be a list, as `detect` and COCO write them")
    for place, entry in entries:
        with blame(place):
            if not isinstance(entry, dict):
                raise HogfaceError("JSON detections must be a list of objects")
            if "image_id" in entry:
                key, kind = id_in(entry, "image_id"), id_in(entry, "category_id")
                name = pictures.get(key) or entry.get("file_name") or key
                _check(name, box := from_corner(entry.get("bbox", [])))
                yield name, classes.get(kind) or kind, box, number(entry.get("score"), "score"), 0
            elif "error" not in entry:
                if not isinstance(name := entry.get("image"), str) or "detections" not in entry:
                    raise HogfaceError(
                        "expected image and detections, or COCO's image_id, bbox and score, and "
                        f"not {', '.join(entry)}"
                    )
                yield name, "", None, 0, 0
                for _, found in objects(entry["detections"], "detections"):
                    _check(name, box := from_corners(found.get("box", [])))
                    yield (
                        name,
                        str(found.get("label", "")),
                        box,
                        number(found.get("score"), "score"),
                        0,
                    )


def _coco_names(truth: str | Path | None) -> tuple[dict[str, str], dict[str, str]]:
    """The names of pictures and classes by their ids, if the `truth` is a COCO file."""
    if truth is not None and Path(truth).suffix.lower() == ".json":
        with blame(truth):
            if is_coco(document := parse_json(read_text(truth))):
                return coco_names(document)
    return {}, {}
