"""WIDER FACE's lists: a picture's name, a count of faces, and a row of ten numbers for each."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ..._support.arrays import Floats
from ..._support.errors import HogfaceError, blame
from ..names import is_picture_name
from ..text import number, numbered_lines, read_text
from .rows import Row, from_corner

#: What a row holds. The corner counts from 0.
COLUMNS = ("x", "y", "w", "h", "blur", "expression", "illumination", "invalid", "occlusion", "pose")


def is_wider(text: str) -> bool:
    """Whether `text` begins with a picture's name, and then a bare count."""
    lines = [line for _, line in islice(numbered_lines(text), 2)]
    return len(lines) == 2 and is_picture_name(lines[0]) and lines[1].isdecimal()


def wider_pictures(path: str | Path) -> Iterator[tuple[str, Floats]]:
    """Each picture's name in a list, with its faces as ``(n, 10)`` rows of `COLUMNS`.

    The rows are as labelled: some are invalid, and a few have no area.
    """
    with blame(path):
        yield from _pictures(read_text(path))


def read_wider(text: str) -> Iterator[Row]:
    """Read the boxes as they are labelled. Those marked invalid are ignored ones."""
    for name, faces in _pictures(text):
        yield Row(name)
        for face in faces.tolist():
            box = from_corner([*face[:2], max(face[2], 0), max(face[3], 0)])
            yield Row(name, box, "face", bool(face[COLUMNS.index("invalid")]))


def _pictures(text: str) -> Iterator[tuple[str, Floats]]:
    lines = numbered_lines(text)
    for place, name in lines:
        if re.fullmatch(r"0(\s+0){9}", name):  # it follows a count of 0
            continue
        _, count = next(lines, ("", ""))
        if not re.fullmatch(r"\d{1,9}", count):
            raise HogfaceError(f"{place}: expected a picture's name and then a count of faces")
        faces = [_face(*line) for line in islice(lines, int(count))]
        if len(faces) < int(count):
            raise HogfaceError(f"{place}: the list ends after {len(faces)} of {count} faces")
        yield name, np.array(faces, float).reshape(-1, len(COLUMNS))


def _face(place: str, line: str) -> list[float]:
    with blame(place):
        if len(values := line.split()) != len(COLUMNS):
            raise HogfaceError(f"expected '{' '.join(COLUMNS)}', not {line[:80]!r}")
        return [*map(number, values, COLUMNS)]
