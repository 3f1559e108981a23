"""YOLO: a text file for each picture, with ``class x y width height`` on each line.

``x, y`` is the box's centre, and all four are fractions of the picture's sides. The file does
not state those, so this is the one format that cannot be read without the pictures.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..._support.errors import HogfaceError
from ..._support.folders import find_files
from ...vision.images import picture_size
from .rows import Row, blame, number, numbered_lines, read_text

#: How far outside 0 to 1 a value may be and still count as rounding.
SLACK = 0.01

_CLASS_LISTS = ("classes.txt", "obj.names", "classes.names")


def is_yolo(text: str) -> bool:
    """Whether the first line of `text` is five or more bare numbers."""
    _, line = next(numbered_lines(text), ("", ""))
    return len(_fields(line)) >= 5 and re.fullmatch(r"[-+\d.eE\s,;]+", line) is not None


def read_yolo(path: Path, pictures: Path | None) -> Iterator[tuple[Row, Path]]:
    """Read a folder of label files, or one file, and yield each row with its picture's file.

    In a folder, a picture with no label file is a picture with no boxes.
    """
    folder = path if path.is_dir() else path.parent
    files = list(find_files(path, {".txt"})) if path.is_dir() else [path]
    root = pictures or _picture_folder(folder)
    by_stem: dict[Path, list[Path]] = defaultdict(list)
    for picture in find_files(root):
        by_stem[picture.relative_to(root).with_suffix("")].append(picture)

    labelled: set[Path] = set()
    for file in files:
        stem = file.relative_to(folder).with_suffix("")
        stems = (stem, _swap_labels(stem, "images"), _swap_labels(stem, ""))
        found = next(filter(None, map(by_stem.get, stems)), [])
        with blame(file):
            if not found and not is_yolo(file.read_text("utf-8-sig", errors="replace")):
                continue  # a README, or a list of classes or pictures
            if not found:
                raise HogfaceError(
                    f"YOLO labels need their picture's size, and {root} has no picture "
                    f"named {stem.name}; say where the pictures are"
                )
            if len(found) > 1:
                raise HogfaceError(f"these labels could be for {found[0]} or {found[1]}")
            name = found[0].relative_to(root).as_posix()
            labelled.add(found[0])
            yield Row(name), found[0]
            size, classes = picture_size(found[0]), _class_names(file)
            for place, line in numbered_lines(read_text(file)):
                with blame(place):
                    yield _row(line, name, size, classes), found[0]

    if labelled and path.is_dir():
        for picture in sorted({p for group in by_stem.values() for p in group} - labelled):
            yield Row(picture.relative_to(root).as_posix()), picture


def _row(line: str, picture: str, size: tuple[int, int], classes: list[str]) -> Row:
    fields = _fields(line)
    if len(fields) != 5:
        raise HogfaceError(f"expected 'class x y width height', not {len(fields)} values")
    kind, *values = map(number, fields, ("class", "x", "y", "width", "height"))
    if not all(-SLACK <= value <= 1 + SLACK for value in values):
        raise HogfaceError(f"YOLO values are fractions from 0 to 1, not pixels: {line!r}")
    x, y, width, height = values
    corners = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    x0, y0, x1, y1 = (min(max(value, 0.0), 1.0) for value in corners)
    label = classes[int(kind)] if 0 <= kind < len(classes) else ""
    box = x0 * size[1], y0 * size[0], x1 * size[1], y1 * size[0]
    return Row(picture, box, label or f"{kind:g}")


def _fields(line: str) -> list[str]:
    return re.findall(r"[^\s;]+", line)


def _picture_folder(folder: Path) -> Path:
    """`folder` if it holds pictures, else its twin with ``images`` in place of ``labels``."""
    twin = _swap_labels(folder.resolve(), "images")
    return twin if twin.is_dir() and not any(find_files(folder)) else folder


def _swap_labels(path: Path, other: str) -> Path:
    """`path` with `other` in place of its last folder named ``labels``."""
    parts = list(path.parts)
    if places := [index for index, part in enumerate(parts) if part.lower() == "labels"]:
        parts[places[-1]] = other
    return Path(*parts)


def _class_names(file: Path) -> list[str]:
    for folder in file.absolute().parents[:3]:
        for listing in (folder / name for name in _CLASS_LISTS):
            if listing.is_file():
                with blame(listing):
                    return [line.strip() for line in read_text(listing).splitlines()]
    return []
