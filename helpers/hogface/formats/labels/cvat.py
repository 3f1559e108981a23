"""CVAT for images: one XML file for all pictures, with shapes in pixels that count from 0."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..._support.errors import HogfaceError, blame
from ..text import number
from .rows import (
    Box,
    Row,
    from_corner,
    from_corners,
    from_ellipse,
    from_points,
    stated_size,
    turned,
)


def read_cvat(annotations: Element) -> Iterator[Row]:
    """Read an ``<annotations>``. Points, lines and tags are left out."""
    if annotations.find("track") is not None:
        raise HogfaceError("these are a video's tracks; export them as 'CVAT for images'")
    for index, image in enumerate(annotations.iterfind("image"), 1):
        with blame(f"image {index}"):
            name, split = image.get("name", ""), image.get("subset", "")
            yield Row(name, size=stated_size(image.get("height"), image.get("width")), split=split)
            for shape in image:
                if box := _box(shape):
                    yield Row(name, box, shape.get("label", ""), split=split)


def _box(shape: Element) -> Box | None:
    def values(*keys: str) -> list[str | None]:
        return [shape.get(key) for key in keys]

    degrees = number(shape.get("rotation", 0), "rotation")
    match shape.tag:
        case "box":
            x0, y0, x1, y1 = box = from_corners(values("xtl", "ytl", "xbr", "ybr"))
            return turned(box, degrees, (x0 + x1) / 2, (y0 + y1) / 2)
        case "polygon":
            return from_points(re.split("[,;]", shape.get("points", "")))
        case "ellipse":
            return from_ellipse(values("cx", "cy", "rx", "ry"), degrees)
        case "mask":
            return from_corner(values("left", "top", "width", "height"))
    return None
