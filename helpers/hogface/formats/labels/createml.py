"""Create ML, as labelImg and Roboflow write it: a list of pictures, with each box's centre."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..._support.errors import HogfaceError, blame
from ..text import objects
from .rows import Row, from_centre


def read_createml(pictures: Iterable[tuple[str, dict[str, Any]]]) -> Iterator[Row]:
    """Read the pictures, each after its place."""
    for place, picture in pictures:
        with blame(place):
            yield Row(name := picture.get("image", ""))
            for _, item in objects(picture.get("annotations"), "annotations"):
                if not isinstance(values := item.get("coordinates"), dict):
                    raise HogfaceError("an annotation's coordinates are missing")
                box = from_centre([values.get(key) for key in ("x", "y", "width", "height")])
                yield Row(name, box, str(item.get("label") or ""))
