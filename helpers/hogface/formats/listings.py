"""Results as a table, CSV or JSON, written picture by picture."""

import json
import re
from collections.abc import Callable, Iterable
from typing import TextIO

from ..detection.batch import FileResult
from .detection_files import CSV_HEADER, csv_rows


def write_results(results: Iterable[FileResult], style: str, file: TextIO) -> None:
    """Write `results` in the `style` ``"table"``, ``"csv"`` or ``"json"``.

    Each picture is one write, so what an interruption leaves is whole and can be parsed.
    """
    head, entry, between, tail = _STYLES[style]
    file.write(head)
    try:
        for index, result in enumerate(results):
            file.write((between if index else "") + entry(result))
            file.flush()
    finally:
        file.write(tail)
        file.flush()


def printable(text: str) -> str:
    """`text` with line breaks and terminal codes, which a file's name may hold, spelled out."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def _table(result: FileResult) -> str:
    return "".join(
        f"{x0:7.0f}{y0:7.0f}{x1:7.0f}{y1:7.0f}{score:9.3f}  {printable(result.image)}\n"
        for (x0, y0, x1, y1), score in zip(result.found.boxes, result.found.scores, strict=True)
    )


def _json(result: FileResult) -> str:
    if result.error or not result.size:
        return json.dumps({"image": result.image, "error": result.error})
    boxes, scores = result.found.boxes.tolist(), result.found.scores.tolist()
    entry = {
        "image": result.image,
        "width": result.size[1],
        "height": result.size[0],
        "searched": result.searched and [round(float(side), 2) for side in result.searched],
        "detections": [
            {"box": [round(corner, 2) for corner in box], "score": float(f"{score:.8g}")}
            for box, score in zip(boxes, scores, strict=True)
        ],
    }
    return json.dumps(entry)


# For each style: what comes first, a picture's text, what parts two pictures, and what ends it.
_STYLES: dict[str, tuple[str, Callable[[FileResult], str], str, str]] = {
    "table": (f"{'x0':>7}{'y0':>7}{'x1':>7}{'y1':>7}{'score':>9}  image\n", _table, "", ""),
    "csv": (CSV_HEADER, lambda result: csv_rows(result.image, result.found), "", ""),
    "json": ("[\n", _json, ",\n", "\n]\n"),
}
