"""Results as a table, CSV or JSON, written picture by picture."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from ..detection.batch import FileResult
from ..formats.detection_files import CSV_HEADER, csv_rows
from .messages import printable


def write_results(
    results: Iterable[FileResult], style: str, write: Callable[[str], object]
) -> None:
    """Pass `results` to `write` in the `style` ``"table"``, ``"csv"`` or ``"json"``.

    Each picture is one write, so what an interruption leaves is whole and can be parsed.
    """
    head, entry, between, tail = _STYLES[style]
    write(head)
    try:
        for index, result in enumerate(results):
            write((between if index else "") + entry(result))
    finally:
        write(tail)


def holds_results(path: Path) -> bool:
    """Whether a file is empty or begins as `write_results` begins."""
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.read(100)
    return not start or start.startswith((CSV_HEADER, _TABLE_HEADER, '[\n{"image": '))


def _table(result: FileResult) -> str:
    name, found = printable(result.image), result.found
    return "".join(
        f"{x0:7.0f}{y0:7.0f}{x1:7.0f}{y1:7.0f}{score:9.3f}  {name}\n"
        for (x0, y0, x1, y1), score in zip(found.boxes.tolist(), found.scores.tolist(), strict=True)
    )


def _json(result: FileResult) -> str:
    if result.error or not result.size:
        return json.dumps({"image": result.image, "error": result.error})
    boxes, scores = result.found.boxes.astype(float).round(2).tolist(), result.found.scores.tolist()
    entry = {
        "image": result.image,
        "width": result.size[1],
        "height": result.size[0],
        "searched": result.searched and [round(float(side), 2) for side in result.searched],
        "detections": [
            {"box": box, "score": float(f"{score:.8g}")}
            for box, score in zip(boxes, scores, strict=True)
        ],
    }
    return json.dumps(entry)


_TABLE_HEADER = f"{'x0':>7}{'y0':>7}{'x1':>7}{'y1':>7}{'score':>9}  image\n"

# For each style: what comes first, a picture's text, what parts two pictures, and what ends it.
_STYLES: dict[str, tuple[str, Callable[[FileResult], str], str, str]] = {
    "table": (_TABLE_HEADER, _table, "", ""),
    "csv": (CSV_HEADER, lambda result: csv_rows(result.image, result.found), "", ""),
    "json": ("[\n", _json, ",\n", "\n]\n"),
}
