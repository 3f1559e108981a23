"""Label Studio's CSV and JSON: a task for each picture, with shapes in percent of its sides."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from ..._support.errors import HogfaceError, blame
from ..names import is_picture_name
from ..text import number, objects
from .rows import Box, Row, from_corner, from_ellipse, from_pairs, stated_size, turned


def read_tasks(tasks: Iterable[tuple[str, dict[str, Any]]]) -> Iterator[Row]:
    """Read tasks, each after its place: whole ones, or the flat ones of JSON-MIN and CSV."""
    seen: set[str] = set()
    for place, task in tasks:
        with blame(place):
            picture, shapes = _picture(task), _shapes(task)
            if picture in seen:
                raise _twice()
            if shapes is not None:
                seen.add(picture)
                yield Row(picture)
                yield from filter(None, (_row(picture, shape) for shape in shapes))


def _twice() -> HogfaceError:
    return HogfaceError("this picture has several annotations; keep one for each picture")


def _picture(task: dict[str, Any]) -> str:
    data = task["data"] if isinstance(task.get("data"), dict) else task
    addresses = (value for value in [data.get("image"), *data.values()] if isinstance(value, str))
    # An upload, /data/local-files/?d=folder/a.jpg, or an address on the web.
    names = (unquote(re.sub(r"^.*?\?d=|^\w+://[^/]*|\?.*", "", value)) for value in addresses)
    return next(filter(is_picture_name, names), "")


def _shapes(task: dict[str, Any]) -> list[dict[str, Any]] | None:
    """A task's shapes, or None if nobody has labelled it."""
    if "annotations" not in task:
        lists = (value for value in task.values() if isinstance(value, list))
        shapes = [shape for value in lists for shape in value if isinstance(shape, dict)]
        return shapes if shapes or task.get("annotation_id", True) else None
    done = [a for _, a in objects(task["annotations"], "annotations") if not a.get("was_cancelled")]
    if len(done) > 1:
        raise _twice()
    results = (result for one in done for _, result in objects(one.get("result"), "result"))
    return [r | r["value"] for r in results if isinstance(r.get("value"), dict)] if done else None


def _row(picture: str, shape: dict[str, Any]) -> Row | None:
    size = stated_size(shape.get("original_height"), shape.get("original_width"))
    if not (box := _box(shape, size)):
        return None
    names = next((v for k, v in shape.items() if k.endswith("labels") and isinstance(v, list)), [])
    label = str(names[0]) if names else ""
    return Row(picture, box, label, size=size, relative=True, frame="upright")


def _box(shape: dict[str, Any], size: tuple[float, float] | None) -> Box | None:
    """A rectangle's, polygon's or ellipse's bounding box, in fractions of the picture."""

    def pixels(*keys: str) -> list[float]:
        return [number(shape.get(k), k) * sides[at % 2] / 100 for at, k in enumerate(keys)]

    degrees, sides = number(shape.get("rotation") or 0, "rotation"), (size or (100, 100))[::-1]
    if degrees and not size:
        raise HogfaceError("a turned shape needs original_width and original_height")
    if "points" in shape:
        box, sides = from_pairs(shape["points"]), (100, 100)
    elif "radiusX" in shape:
        box = from_ellipse(pixels("x", "y", "radiusX", "radiusY"), degrees)
    elif "height" in shape:  # it turns about its first corner
        box = from_corner(pixels("x", "y", "width", "height"))
        box = turned(box, degrees, *box[:2])
    elif "rle" in shape:
        raise HogfaceError("brush masks are not read; draw rectangles or polygons")
    else:
        return None
    return box[0] / sides[0], box[1] / sides[1], box[2] / sides[0], box[3] / sides[1]
