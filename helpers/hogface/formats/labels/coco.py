"""COCO: one JSON file for all pictures, with a 0-based corner and a size for each box."""

import json
from collections.abc import Iterator
from typing import Any

from ..._support.errors import HogfaceError
from .rows import Row, blame, flag, from_corner, stated_size


def read_coco(text: str) -> Iterator[Row]:
    """Read the ``images``, ``annotations`` and ``categories`` of a COCO file."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HogfaceError(f"damaged JSON ({error})") from None
    if not isinstance(document, dict) or not {"images", "annotations"} <= document.keys():
        raise HogfaceError('JSON labels must be in COCO format, with "images" and "annotations"')

    classes = {str(item.get("id")): item.get("name") for _, item in _items(document, "categories")}
    pictures: dict[str, str] = {}
    for place, image in _items(document, "images"):
        with blame(place):
            key, name = str(image.get("id")), image.get("file_name", "")
            if pictures.setdefault(key, name) != name:
                raise HogfaceError(f"two pictures have the id {key}")
            yield Row(name, size=stated_size(image.get("height"), image.get("width")))

    for place, item in _items(document, "annotations"):
        with blame(place):
            key, kind = str(item.get("image_id")), str(item.get("category_id", ""))
            if key not in pictures:
                raise HogfaceError(f"no picture has the id {key}")
            if not isinstance(bbox := item.get("bbox"), list) or len(bbox) != 4:
                raise HogfaceError("bbox must be [left, top, width, height]")
            ignored = any(flag(item.get(word), word) for word in ("iscrowd", "ignore"))
            yield Row(pictures[key], from_corner(bbox), str(classes.get(kind) or kind), ignored)


def _items(document: dict[str, Any], key: str) -> list[tuple[str, dict[str, Any]]]:
    items = document.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise HogfaceError(f'"{key}" must be a list of objects')
    return [(f"{key}[{index}]", item) for index, item in enumerate(items)]
