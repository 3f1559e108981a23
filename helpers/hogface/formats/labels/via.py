"""The VGG Image Annotator, versions 1 and 2: regions in pixels, each with its own attributes."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..._support.errors import HogfaceError, blame
from ..text import number, objects
from .columns import class_column
from .rows import Box, Row, from_corner, from_ellipse, from_points


def via_files(document: object) -> list[dict[str, Any]]:
    """The pictures in parsed JSON, if that is VIA's export or project."""
    files = document.get("_via_img_metadata", document) if isinstance(document, dict) else {}
    entries = files.values() if isinstance(files, dict) else []
    return [entry for entry in entries if isinstance(entry, dict) and "regions" in entry]


def read_via(files: list[dict[str, Any]]) -> Iterator[Row]:
    """Read the pictures that `via_files` found."""
    for file in files:
        name, regions = file.get("filename", ""), file["regions"]
        yield Row(name)
        regions = [*regions.values()] if isinstance(regions, dict) else regions
        for place, region in objects(regions, f"{name}: regions"):
            with blame(place):
                yield via_row(name, region.get("shape_attributes"), region.get("region_attributes"))


def via_row(picture: str, shape: object, attributes: object) -> Row:
    """One region. Its class is the attribute that is named as a class is, or else the first."""
    if not isinstance(shape, dict) or not isinstance(attributes := attributes or {}, dict):
        raise HogfaceError("a region's shape and attributes must be JSON objects")
    label = attributes.get(class_column(attributes) or next(iter(attributes), ""), "")
    if isinstance(label, dict):  # check boxes
        label = "+".join(name for name, ticked in label.items() if ticked)
    return Row(picture, _box(shape), str(label))


def _box(shape: dict[str, Any]) -> Box | None:
    def values(*keys: str) -> list[Any]:
        return [shape.get(key) for key in keys]

    match shape.get("name"), values("all_points_x", "all_points_y"):
        case "rect", _:
            return from_corner(values("x", "y", "width", "height"))
        case "circle", _:
            return from_ellipse(values("cx", "cy", "r", "r"))
        case "ellipse", _:
            degrees = math.degrees(number(shape.get("theta", 0), "theta"))
            return from_ellipse(values("cx", "cy", "rx", "ry"), degrees)
        case "polygon" | "polyline", [list(xs), list(ys)] if len(xs) == len(ys):
            return from_points([*chain(*zip(xs, ys, strict=True))])
        case None | "point", _:
            return None
    raise HogfaceError(f"a damaged or unknown shape: {str(shape)[:80]}")
