"""COCO: one JSON file for all pictures, with a 0-based corner and a size for each box."""

from collections.abc import Iterator
from typing import Any

from ..._support.errors import HogfaceError, blame
from ..text import flag, objects
from .rows import Row, from_corner, stated_size


def is_coco(document: object) -> bool:
    """Whether parsed JSON is a COCO file."""
    return isinstance(document, dict) and {"images", "annotations"} <= document.keys()


def coco_names(document: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    """The name of each picture, and of each class, by its id."""
    pictures: dict[str, str] = {}
    for place, image in objects(document["images"], "images"):
        key, name = str(image.get("id")), image.get("file_name", "")
        if pictures.setdefault(key, name) != name:
            raise HogfaceError(f"{place}: two pictures have the id {key}")
    kinds = objects(document.get("categories"), "categories")
    return pictures, {str(item.get("id")): str(item.get("name") or "") for _, item in kinds}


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
            key, kind = str(item.get("image_id")), str(item.get("category_id", ""))
            if key not in pictures:
                raise HogfaceError(f"no picture has the id {key}")
            box, crowd = from_corner(item.get("bbox", [])), flag(item.get("iscrowd"), "iscrowd")
            ignored = crowd or flag(item.get("ignore"), "ignore")
            yield Row(pictures[key], box, classes.get(kind) or kind, ignored, crowd, class_id=kind)
