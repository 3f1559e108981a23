"""From the boxes that a tool wrote to boxes in the pixels of the upright picture.

A phone stores a portrait photo on its side, with an EXIF note of how to turn it. Some tools draw
on the stored pixels and some on the upright ones, and not all state the size of what they drew on.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..._support.errors import HogfaceError
from ...vision.images import open_picture, orientation, upright_size
from .rows import Box, Row

#: A stated size may be off by so many pixels.
SLACK = 2

Size = tuple[float, float]


@dataclass(frozen=True)
class _Header:
    upright: Size
    orientation: int

    @property
    def stored(self) -> Size:
        return self.upright[::-1] if self.orientation >= 5 else self.upright


def upright_rows(
    groups: Mapping[str, list[Row]], files: Mapping[str, Path]
) -> dict[str, list[Row]]:
    """Each picture's rows, with their boxes in upright pixels.

    Boxes that were drawn on another version of a picture are refused, if it is at hand.
    """
    headers = {name: _header(files[name], rows) for name, rows in groups.items()}
    # One tool wrote them all, so a box that fits only one way speaks for every picture.
    evidence = {
        _fit(rows, header)
        for name, rows in groups.items()
        if (header := headers[name]) and _unclear(rows, header)
    } - {""}
    return {name: _upright(name, rows, headers[name], evidence) for name, rows in groups.items()}


def _header(file: Path, rows: list[Row]) -> _Header | None:
    if any(row.size or row.relative or row.frame for row in rows):
        try:
            with open_picture(file) as stored:
                return _Header(upright_size(stored), orientation(stored))
        except HogfaceError:  # scoring does without it, and training will say what is wrong
            pass
    return None


def _same(first: Size, second: Size) -> bool:
    return max(abs(first[0] - second[0]), abs(first[1] - second[1])) <= SLACK


def _unclear(rows: list[Row], header: _Header) -> bool:
    """Whether the photo is stored on its side, and the labels do not state its upright size."""
    sideways = not _same(header.stored, header.upright)
    return sideways and not any(row.size and _same(row.size, header.upright) for row in rows)


def _fit(rows: list[Row], header: _Header) -> str:
    """The one frame that holds the centres of all the boxes, or ``""``."""
    boxes = [row.box for row in rows if row.box and not row.relative]
    frames = [
        frame
        for frame, (height, width) in (("upright", header.upright), ("stored", header.stored))
        if all(x0 + x1 <= 2 * width and y0 + y1 <= 2 * height for x0, y0, x1, y1 in boxes)
    ]
    return frames[0] if len(frames) == 1 else ""


def _upright(name: str, rows: list[Row], header: _Header | None, evidence: set[str]) -> list[Row]:
    sizes = {row.size for row in rows if row.size}
    if header is None:
        size = next(iter(sizes), None)
        return [_in_pixels(row, size) for row in rows]
    frame = max(row.frame for row in rows)
    for size in sizes:
        if not _same(size, header.upright) and not _same(size, header.stored):
            swapped = _same(size, header.upright[::-1])
            raise _mismatch(name, size, header, _REDO if swapped else _RESIZED)
    if _unclear(rows, header) and any(row.box and not row.relative for row in rows):
        frame = frame or (next(iter(evidence)) if len(evidence) == 1 else "")
        if not frame:
            raise _mismatch(name, header.stored, header, _REDO)
    elif not _same(header.stored, header.upright):
        frame = "upright"
    rows = [_in_pixels(row, header.upright) for row in rows]
    if frame == "stored":
        return [replace(row, box=row.box and _set_upright(row.box, header)) for row in rows]
    return rows


_RESIZED = "it was resized or replaced after it was labelled"
_REDO = (
    "the labelling tool ignored or applied an EXIF rotation, so save the picture upright and "
    "label it again"
)


def _mismatch(name: str, stated: Size, header: _Header, cause: str) -> HogfaceError:
    (height, width), actual = stated, header.upright
    return HogfaceError(
        f"{name} is labelled as {width:g}×{height:g} pixels but is {actual[1]}×{actual[0]}: {cause}"
    )


def _in_pixels(row: Row, size: Size | None) -> Row:
    if not row.relative or not row.box:
        return row
    if size is None:
        raise HogfaceError(
            f"the boxes are fractions of a picture's sides, not pixels, and {row.picture} is not "
            "there to give its size; say where the pictures are"
        )
    (x0, y0, x1, y1), (height, width) = row.box, size
    return replace(row, box=(x0 * width, y0 * height, x1 * width, y1 * height), relative=False)


def _set_upright(box: Box, header: _Header) -> Box:
    (x0, y0, x1, y1), (height, width) = box, header.upright
    if header.orientation >= 5:
        x0, y0, x1, y1 = y0, x0, y1, x1
    if header.orientation in (2, 3, 6, 7):
        x0, x1 = width - x1, width - x0
    if header.orientation in (3, 4, 7, 8):
        y0, y1 = height - y1, height - y0
    return x0, y0, x1, y1
