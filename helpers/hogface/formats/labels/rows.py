"""What every label format is read into, and the ways in which they give a box."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..._support.errors import HogfaceError
from ..text import number

Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Row:
    """One `box` of class `label` in a `picture`, or with no box, just that the picture exists.

    crowd: the box is an `ignored` one that holds many objects.
    size: the picture's ``(height, width)``, if the file states it.
    relative: the box is in fractions of the picture's sides.
    frame: ``"stored"`` if the tool ignores a photo's EXIF rotation, and ``"upright"`` if it is
        known to apply it.
    class_id: the class's number, where it has both that and a name.
    split: the part of the data set that the picture is in, such as ``"train"``.
    """

    picture: str
    box: Box | None = None
    label: str = ""
    ignored: bool = False
    crowd: bool = False
    size: tuple[float, float] | None = None
    relative: bool = False
    frame: str = ""
    class_id: str = ""
    split: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.picture, str) or not self.picture.strip():
            raise HogfaceError("the picture's name is missing")
        if self.box and (self.box[2] < self.box[0] or self.box[3] < self.box[1]):
            raise HogfaceError(f"the box's corners are swapped, in {self.picture}")


def stated_size(height: object, width: object) -> tuple[float, float] | None:
    """A picture's ``(height, width)``, if the file gives both."""
    size = (number(height, "height"), number(width, "width")) if height and width else None
    return size if size and min(size) > 0 else None


def from_corners(values: Sequence[object]) -> Box:
    """The box of ``x0, y0, x1, y1`` that count from 0."""
    x0, y0, x1, y1 = _four(values, ("x0", "y0", "x1", "y1"))
    return x0, y0, x1, y1


def from_inclusive(values: Sequence[object]) -> Box:
    """The box of ``xmin, ymin, xmax, ymax`` that count from 1 and include the last pixel."""
    xmin, ymin, xmax, ymax = _four(values, ("xmin", "ymin", "xmax", "ymax"))
    return xmin - 1, ymin - 1, xmax, ymax


def from_corner(values: Sequence[object]) -> Box:
    """The box of ``left, top, width, height`` that count from 0."""
    left, top, width, height = _four(values, ("left", "top", "width", "height"))
    return left, top, left + width, top + height


def from_centre(values: Sequence[object]) -> Box:
    """The box of ``x, y, width, height``, where ``x, y`` is its centre."""
    x, y, width, height = _four(values, ("x", "y", "width", "height"))
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def from_points(values: Sequence[object]) -> Box:
    """The bounding box of a polygon's ``x, y, x, y, …``."""
    if not values or len(values) % 2:
        raise HogfaceError(f"a shape needs pairs of x and y, not {len(values)} values")
    xs, ys = ([number(value, axis) for value in values[at::2]] for at, axis in enumerate("xy"))
    return min(xs), min(ys), max(xs), max(ys)


def from_pairs(points: object) -> Box:
    """The bounding box of a polygon's ``[[x, y], [x, y], …]``."""
    if not isinstance(points, list) or not all(isinstance(point, list) for point in points):
        raise HogfaceError("points must be a list of [x, y]")
    return from_points([value for point in points for value in point])


def from_ellipse(values: Sequence[object], degrees: float = 0) -> Box:
    """The bounding box of an ellipse's ``cx, cy, rx, ry``, once it is turned."""
    x, y, rx, ry = _four(values, ("cx", "cy", "rx", "ry"))
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    width, height = 2 * math.hypot(rx * cos, ry * sin), 2 * math.hypot(rx * sin, ry * cos)
    return from_centre([x, y, width, height])


def turned(box: Box, degrees: float, x: float, y: float) -> Box:
    """The bounding box of `box` once it is turned clockwise about the point ``x, y``."""
    if not degrees:
        return box
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    arms = [(across - x, down - y) for across in box[::2] for down in box[1::2]]
    return from_pairs([[x + dx * cos - dy * sin, y + dx * sin + dy * cos] for dx, dy in arms])


def _four(values: Sequence[object], names: Sequence[str]) -> list[float]:
    if not isinstance(values, list | tuple) or len(values) != 4:
        raise HogfaceError(f"a box must be [{', '.join(names)}]")
    return [*map(number, values, names)]
