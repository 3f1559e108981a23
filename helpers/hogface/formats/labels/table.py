"""CSV tables of boxes, 0-based and half-open, with a header that names the columns."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..._support.errors import HogfaceError
from ..._support.files import write_atomically
from ..scenes import Scene
from .rows import Box, Row, blame, flag, number, stated_size

CORNERS = ("x0", "y0", "x1", "y1")

# Other headers that mean the same, once case, spaces and underscores are gone.
_ALIASES = {
    **dict.fromkeys(["filename", "file", "path", "imagename", "imagepath", "picture"], "image"),
    **dict(zip(["xmin", "ymin", "xmax", "ymax"], CORNERS, strict=True)),
    **dict.fromkeys(["class", "category"], "label"),
    **dict.fromkeys(["ignored", "difficult", "iscrowd"], "ignore"),
    "confidence": "score",
}
_NUMBERS = (*CORNERS, "score", "width", "height")
_USED = ("image", "label", "ignore", *_NUMBERS)


def is_table(text: str) -> bool:
    """Whether `text` has a header of boxes near its top."""
    return _find_header(text) is not None


def read_table(text: str) -> Iterator[Row]:
    """Read labels. A row with no corners is a picture with no boxes."""
    for place, cells in records(text, ("image", *CORNERS)):
        with blame(place):
            ignored = flag(cells.get("ignore"), "ignore")
            yield Row(cells["image"], box_in(cells), cells.get("label", ""), ignored, _size(cells))


def write_labels(scenes: Sequence[Scene], path: str | Path, overwrite: bool = False) -> None:
    """Save the scenes' names and boxes as a CSV file that `read_labels` reads.

    A file with other content is replaced only with `overwrite`.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["image", *CORNERS, "ignore"])
    for scene in scenes:
        rows = [[*box, 0] for box in scene.boxes.tolist()]
        rows += [[*box, 1] for box in scene.ignored.tolist()]
        writer.writerows([as_cell(scene.name), *row] for row in rows or [[""] * 5])
    path, content = Path(path), text.getvalue().encode()
    with blame(path):
        if not overwrite and path.exists() and path.read_bytes() != content:
            raise HogfaceError("the file exists; pass overwrite=True to replace it")
        with write_atomically(path) as file:
            file.write(content)


def as_cell(name: str) -> str:
    """A file's name, with ``./`` in front if a spreadsheet would take it for a formula."""
    return f"./{name}" if re.match(r"[=+\-@\s]", name) else name


def box_in(cells: dict[str, str]) -> Box | None:
    """The box in a row, unless all its corners are empty."""
    if not any(cells[corner] for corner in CORNERS):
        return None
    x0, y0, x1, y1 = (number(cells[corner], corner) for corner in CORNERS)
    return x0, y0, x1, y1


def records(text: str, needed: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row below the header that is not empty: its place, and its cells by column."""
    start, delimiter, columns = _find_header(text) or (0, ",", [])
    if missing := [column for column in needed if column not in columns]:
        raise HogfaceError(f"the header must have {','.join(needed)}, and lacks {missing[0]}")
    if twice := [column for column in _USED if columns.count(column) > 1]:
        raise HogfaceError(f"the header has more than one column for {twice[0]}")
    reader = csv.reader(io.StringIO(text.split("\n", start)[-1]), **_dialect(delimiter))
    try:
        for row in reader:
            place, row = f"line {start + reader.line_num}", [cell.strip() for cell in row]
            if not any(row) or (columns[0] == _column(row[0]) and columns == [*map(_column, row)]):
                continue  # the header, which comes again where files were joined
            if any(row[len(columns) :]):
                raise HogfaceError(f"{place}: more cells than the header; quote any {delimiter!r}")
            cells = dict.fromkeys(columns, "") | dict(zip(columns, row, strict=False))
            for column in cells.keys() & _NUMBERS:
                cells[column] = _decimal_point(cells[column], delimiter)
            yield place, cells
    except csv.Error as error:
        raise HogfaceError(f"line {start + reader.line_num}: damaged CSV ({error})") from None


def _find_header(text: str) -> tuple[int, str, list[str]] | None:
    """The header's line, delimiter and columns. A title may stand above it."""
    for index, line in enumerate(text.split("\n", 10)[:10]):
        for delimiter in ",;\t| ":
            cells = next(csv.reader([line[:10_000]], **_dialect(delimiter)), [])
            columns = [_column(cell) for cell in cells]
            if len({*columns} & {"image", *CORNERS}) >= 3:
                return index, delimiter, columns
    return None


def _dialect(delimiter: str) -> dict[str, Any]:
    return {"delimiter": delimiter, "skipinitialspace": True}


def _column(header: str) -> str:
    word = re.sub(r"[\W_]", "", header).lower()
    return _ALIASES.get(word, word)


def _decimal_point(cell: str, delimiter: str) -> str:
    # 1,234 may be a thousand, except beside semicolons, which go with decimal commas.
    if "," not in cell or (delimiter != ";" and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell)):
        return cell
    return cell.replace(",", ".") if re.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?", cell) else cell


def _size(cells: dict[str, str]) -> tuple[float, float] | None:
    size = stated_size(cells.get("height"), cells.get("width"))
    box = box_in(cells)
    # In some tables these columns are the box's size and not the picture's.
    return size if size and box and size[1] > box[2] - box[0] + 1 else None
