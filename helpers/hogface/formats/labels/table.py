"""CSV tables of labels, 0-based and half-open, with a header that names the columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ..._support.errors import HogfaceError, blame, warn
from ..._support.files import write_atomically
from ..._support.folders import user_path
from ..arguments import as_scenes
from ..scenes import Scene
from ..text import flag, parse_json
from .columns import word
from .label_studio import read_tasks
from .records import Table
from .rows import Row, stated_size
from .via import via_row

# Columns of words that say something other than the class.
_NOT_CLASSES = re.compile(
    "note|comment|remark|descr|annotator|labell?er|author|user|by$|source|folder|dir|path|file|url"
    "|date|time|status|check|review|pose|occlu|trunc|quality|camera|location|unit|format"
)


def read_table(text: str) -> list[Row]:
    """Read labels. A row with no corners is a picture with no boxes."""
    table, rows, boxed, scores = Table(text), [], [], set()
    if not table.columns.box and "annotation" in table.columns.of:
        return list(read_tasks(_tasks(table)))
    with blame(table):
        for cells in table:
            rows.append(_row(table, cells))
            if rows[-1].box:
                scores.add(table.cell(cells, "score"))
                boxed.append([cells[index] for index in table.columns.spare])
    check_for_classes(table, boxed)
    if len(scores) > 1:
        warn("The labels have scores, as detections do: every box counts, whatever its score")
    if are_fractions(row.box for row in rows if row.box):
        return [replace(row, relative=True) for row in rows]
    for row in rows:
        if row.box and are_fractions([row.box]):
            raise HogfaceError(f"a box in {row.picture} is in fractions, and others are in pixels")
    return rows


def are_fractions(boxes: Iterable[Iterable[float]]) -> bool:
    """Whether a table's boxes are in fractions of their pictures' sides, and not in pixels."""
    whole = True
    for corner in chain.from_iterable(boxes):
        if abs(corner) > 1.5:  # a box may pass the edge
            return False
        whole = whole and corner % 1 == 0
    return not whole


def check_for_classes(table: Table, spare: Sequence[Sequence[str]]) -> None:
    """Refuse a table with no class column, if the `spare` cells of its rows seem to hold one."""
    if {"label", "via class"} & table.columns.of.keys():
        return
    for index, cells in zip(table.columns.spare, zip(*spare, strict=True), strict=False):
        name, values = table.columns.names[index], sorted(set(cells))
        few = 2 <= len(values) <= max(5, len(cells) // 2)
        words = all(re.fullmatch(r"[^\W\d][\w ()&+'-]*", value) for value in values)
        words &= not {value.lower() for value in values} <= {"true", "false", "yes", "no"}
        named = re.search("class|categ|klasse|clase", word(name))
        if few and (named or (words and not _NOT_CLASSES.search(word(name)))):
            raise HogfaceError(
                f"the column {name!r} seems to hold classes ({', '.join(values[:4])}): "
                "name it 'label' if it does, and 'note' if not"
            )


def _row(table: Table, cells: list[str]) -> Row:
    def cell(role: str) -> str:
        return table.cell(cells, role)

    if "via shape" in table.columns.of:
        kind = cell("via class").replace(":undefined", ':""')  # its word for an empty attribute
        return via_row(
            cell("image"), parse_json(cell("via shape") or "{}"), parse_json(kind or "{}")
        )
    box, crowd = table.box(cells), flag(cell("crowd"), "crowd")
    ignored, size = crowd or flag(cell("ignore"), "ignore"), None
    if box and cell("height") and cell("width"):
        size = stated_size(*(table.number(cells, table.columns.of[s]) for s in ("height", "width")))
        if size and size[1] <= box[2] - box[0] + 1:  # in some tables these are the box's own size
            size = None
    label, key, split = table.label(cells), cell("label"), cell("split")
    return Row(cell("image"), box, label, ignored, crowd, size, class_id=key, split=split)


def _tasks(table: Table) -> list[tuple[str, dict[str, object]]]:
    """The rows of Label Studio's table, which keeps a picture's shapes as JSON in one cell."""
    with blame(table):
        return [(str(table), dict(_parsed(table.columns.names, cells))) for cells in table]


def _parsed(names: list[str], cells: list[str]) -> Iterator[tuple[str, object]]:
    for name, cell in zip(names, cells, strict=False):
        yield name, parse_json(cell) if cell.startswith("[{") else cell


def write_labels(scenes: Sequence[Scene], path: str | Path, overwrite: bool = False) -> None:
    """Save the scenes' names and boxes as a CSV file that `read_labels` reads.

    A file with other content is replaced only with `overwrite`.

    >>> hf.write_labels([hf.Scene("face.jpg", "face.jpg", [10, 20, 90, 100])], "mine.csv")
    >>> hf.read_labels("mine.csv")[0].boxes.tolist()
    [[10.0, 20.0, 90.0, 100.0]]
    """
    scenes = as_scenes(scenes)
    text, columns = io.StringIO(), 7 if any(len(scene.crowds) for scene in scenes) else 6
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["image", "x0", "y0", "x1", "y1", "ignore", "crowd"][:columns])
    for scene in scenes:
        rows = [[*box, 0, 0] for box in scene.boxes.tolist()]
        rows += [[*box, 1, int(box in scene.crowds.tolist())] for box in scene.ignored.tolist()]
        writer.writerows([as_cell(scene.name), *row][:columns] for row in rows or [[""] * 6])
    target, content = user_path(path), text.getvalue().encode()
    with blame(path):
        if not overwrite and target.exists() and target.read_bytes() != content:
            raise HogfaceError("the file exists; pass overwrite=True to replace it")
        with write_atomically(target) as file:
            file.write(content)


def as_cell(name: str) -> str:
    """A file's name, with ``./`` in front if a spreadsheet would take it for a formula."""
    return f"./{name}" if re.match(r"[=+\-@\s]", name) else name
