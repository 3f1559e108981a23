"""What every label format is read into, and the checks that they share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..._support.errors import HogfaceError

Box = tuple[float, float, float, float]

#: No coordinate is this large, and sums and products of smaller ones cannot overflow.
LARGEST_NUMBER = 1e15


@dataclass(frozen=True)
class Row:
    """One `box` of class `label` in a `picture`, or with no box, just that the picture exists.

    `size` is the picture's ``(height, width)``, if the file states it.
    """

    picture: str
    box: Box | None = None
    label: str = ""
    ignored: bool = False
    size: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.picture, str) or not self.picture.strip():
            raise HogfaceError("the picture's name is missing")
        if self.box and (self.box[2] <= self.box[0] or self.box[3] <= self.box[1]):
            raise HogfaceError(f"a box in {self.picture} has no area, or its corners are swapped")


@contextmanager
def blame(place: object) -> Iterator[None]:
    """Put `place`, such as a file or a line, in front of any complaint from inside."""
    try:
        yield
    except HogfaceError as error:
        raise HogfaceError(f"{place}: {error}") from None
    except OSError as error:
        raise HogfaceError(f"{place}: {error.strerror}") from None


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with plain line ends and no byte-order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise HogfaceError("it is not UTF-8 text; save it as UTF-8") from None


def numbered_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line that is not blank or a ``#`` comment, after its place, such as ``line 3``."""
    for index, line in enumerate(text.split("\n"), 1):
        if line.strip() and not re.match(r"#(\s|$)", line):
            yield f"line {index}", line.strip()


def number(value: object, what: str) -> float:
    """`value` as a finite number. `what` names it in a complaint."""
    if value is None or value == "":
        raise HogfaceError(f"{what} is missing")
    try:
        if abs(result := float(str(value))) < LARGEST_NUMBER:
            return result
    except ValueError:
        pass
    raise HogfaceError(f"{what} must be a number such as 12.5, not {value!r}")


def flag(value: object, what: str) -> bool:
    """`value` as yes or no. A missing one is no."""
    word = "" if value is None else str(value).strip().lower()
    if word in ("1", "1.0", "true", "yes"):
        return True
    if word in ("", "0", "0.0", "false", "no", "unspecified"):
        return False
    raise HogfaceError(f"{what} must be 0 or 1, not {value!r}")


def stated_size(height: object, width: object) -> tuple[float, float] | None:
    """A picture's ``(height, width)``, if the file gives both."""
    return (number(height, "height"), number(width, "width")) if height and width else None


def from_inclusive(values: Sequence[object]) -> Box:
    """The box of ``xmin, ymin, xmax, ymax`` that count from 1 and include the last pixel."""
    xmin, ymin, xmax, ymax = map(number, values, ("xmin", "ymin", "xmax", "ymax"))
    return xmin - 1, ymin - 1, xmax, ymax


def from_corner(values: Sequence[object]) -> Box:
    """The box of ``left, top, width, height`` that count from 0."""
    left, top, width, height = map(number, values, ("left", "top", "width", "height"))
    return left, top, left + width, top + height
