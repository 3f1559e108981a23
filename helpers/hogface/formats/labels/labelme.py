"""LabelMe: a JSON file for each picture, with shapes as points in the upright picture."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._support.errors import blame
from ..text import objects
from .locating import own_picture
from .rows import Box, Row, from_ellipse, from_pairs, from_points, stated_size


def read_labelme(document: dict[str, Any], file: Path) -> Iterator[Row]:
    """Read the ``shapes`` of `file`. Those of one class and group are the parts of one object.

    Points and lines are left out.
    """
    picture = own_picture(file, str(document.get("imagePath") or ""))
    yield Row(picture, size=stated_size(document.get("imageHeight"), document.get("imageWidth")))
    parts: dict[tuple[str, str], list[float]] = {}
    for place, shape in objects(document["shapes"], "shapes"):
        if shape.get("shape_type") not in ("point", "points", "line", "linestrip"):
            with blame(place):
                group = place if shape.get("group_id") is None else str(shape["group_id"])
                parts.setdefault((str(shape.get("label") or ""), group), []).extend(_box(shape))
    for (label, _), corners in parts.items():
        ignored = label == "__ignore__"  # whatever the class
        yield Row(picture, from_points(corners), "" if ignored else label, ignored)


def _box(shape: dict[str, Any]) -> Box:
    x0, y0, x1, y1 = box = from_pairs(shape.get("points"))
    if shape.get("shape_type") == "circle":  # its centre, and a point on its rim
        radius = math.hypot(x1 - x0, y1 - y0)
        return from_ellipse([*shape["points"][0], radius, radius])
    return box
