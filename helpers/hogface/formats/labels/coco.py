"""COCO: one JSON file for all pictures, with a 0-based corner and a size for each box."""

from collections.abc import Iterator
from typing import Any

from ..._support.errors import HogfaceError, blame
from ..text import flag, objects
from .rows import Box, Row, from_corner, from_pairs, stated_size


def is_coco(document: object) -> bool:
    """Whether parsed JSON is a COCO file."""
    return isinstance(document, dict) and {"images", "annotations"} <= document.keys()


def id_in(item: dict[str, Any], key: str) -> str:
    """An id as text. It is the same whether it is written as 3, 3.0 or "3"."""
    return str(item.get(key, "")).removesuffix(".0")


def coco_names(document: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    """The name of each picture, and of each class, by its id."""
    pictures: dict[str, str] = {}
    for place, image in objects(document["images"], "images"):
        key, name = id_in(image, "id"), image.get("file_name", "")
        if pictures.setdefault(key, name) != name:
            raise HogfaceError(f"{place}: two pictures have the id {key}")
    kinds = objects(document.get("categories"), "categories")
    return pictures, {id_in(item, "id"): str(item.get("name") or "") for _, item in kinds}


def read_coco(document: dict[str, Any]) -> Iterator[Row]:
    """Read the ``images``, ``annotations`` and ``categories`` of a COCO file."""
    pictures, classes = coco_names(document)
    # Label Studio states a photo's size as it is stored, but draws on it upright.
    frame = "upright" if "Label Studio" in str(document.get("info")) else ""
    for place, image in objects(document["images"], "images"):
        with blame(place):
            size = stated_size(image.get("height"), image.get("width"))
            yield Row(image.get("file_name", ""), size=size, frame=frame)

    for place, item in objects(document["annotations"], "annotations"):
        with blame(place):
            key, kind = id_in(item, "image_id"), id_in(item, "category_id")
            if key not in pictures:
                raise HogfaceError(f"no picture has the id {key}")
            box, crowd = _box(item), flag(item.get("iscrowd"), "iscrowd")
            ignored = crowd or flag(item.get("ignore"), "ignore")
            yield Row(pictures[key], box, classes.get(kind) or kind, ignored, crowd, class_id=kind)


def _box(item: dict[str, Any]) -> Box:
    if not item.get("bbox") and (polygons := item.get("segmentation")):
        return from_pairs(polygons)
    return from_corner(item.get("bbox", []))
