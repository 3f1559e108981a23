"""The course's text form: ``name xmin ymin xmax ymax`` on each line, 1-based and inclusive."""

import re
from collections.abc import Iterator

from ..._support.errors import HogfaceError, blame
from ..names import is_picture_name
from ..text import numbered_lines
from .rows import Row, from_inclusive

# A name may hold spaces, so it is its extension that tells where the numbers begin.
_LINE = re.compile(r'"?(?P<name>.*\.[A-Za-z]\w*)"?(?P<numbers>[\s;,].*)?')


def is_course(text: str) -> bool:
    """Whether some line of `text` is a picture's name and four numbers."""
    matches = (_LINE.fullmatch(line) for _, line in numbered_lines(text) if len(line) < 1000)
    return any(
        is_picture_name(match["name"]) and re.fullmatch(r"([\s;,]+-?[\d.]+){4}", match["numbers"])
        for match in matches
        if match and match["numbers"]
    )


def read_course(text: str) -> Iterator[Row]:
    """Read the lines of `text`. A name alone is a picture with no boxes."""
    for place, line in numbered_lines(text):
        with blame(place):
            match = _LINE.fullmatch(line)
            numbers = _split(match["numbers"] or "") if match else []
            if not match or len(numbers) not in (0, 4):
                raise HogfaceError(f"expected 'name.jpg xmin ymin xmax ymax', not {line[:80]!r}")
            yield Row(match["name"], from_inclusive(numbers) if numbers else None)


def _split(numbers: str) -> list[str]:
    # Commas part the numbers only if one also follows the name: 12,5 is not two numbers.
    return re.findall(r"[^\s,]+" if numbers.startswith(",") else r"[^\s;]+", numbers)
