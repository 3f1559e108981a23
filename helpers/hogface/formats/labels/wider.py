"""WIDER FACE's lists: a picture's name, a count of faces, and a row of ten numbers for each."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ..._support.arrays import Floats
from ..._support.errors import HogfaceError
from ..._support.folders import user_path
from .rows import Row, blame, from_corner, number, numbered_lines, read_text

#: What a row holds. The corner counts from 0.
COLUMNS = ("x", "y", "w", "h", "blur", "expression", "illumination", "invalid", "occlusion", "pose")


def is_wider(text: str) -> bool:
    """Whether the second line of `text` is a bare count."""
    return any(line.isdecimal() for _, line in islice(numbered_lines(text), 1, 2))


def wider_pictures(path: str | Path) -> Iterator[tuple[str, Floats]]:
    """Each picture's name in a list, with its faces as ``(n, 10)`` rows of `COLUMNS`.

    The rows are as labelled: some are invalid, and a few have no area.
    """
    with blame(path):
        yield from _pictures(read_text(user_path(path)))


def read_wider(text: str) -> Iterator[Row]:
    """Read the boxes as they are labelled. Those marked invalid are ignored ones."""
    for name, faces in _pictures(text):
        yield Row(name)
        for face in faces.tolist():
            if min(face[2:4]) > 0:
                yield Row(name, from_corner(face[:4]), "face", bool(face[COLUMNS.index("invalid")]))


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
