"""PASCAL VOC: an XML file for each picture, with corners that are 1-based and inclusive."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..._support.errors import blame
from ..text import flag
from .locating import own_picture
from .rows import Row, from_inclusive, stated_size


def read_voc(annotation: Element, file: Path) -> Iterator[Row]:
    """Read the ``<annotation>`` of `file`. An object's parts, such as its hands, are left out."""
    picture = own_picture(file, _text(annotation, "filename"))
    size = (_text(annotation, f"size/{side}") for side in ("height", "width"))
    yield Row(picture, size=stated_size(*size))
    for index, item in enumerate(annotation.findall("object"), 1):
        with blame(f"object {index}"):
            corners = [_text(item, f"bndbox/{tag}") for tag in ("xmin", "ymin", "xmax", "ymax")]
            x0, y0, x1, y1 = from_inclusive(corners)
            if x1 - x0 == y1 - y0 == 1:  # a stray click, which has no area in other formats
                x0, y0 = x1, y1
            # Many tools write 0 for a box that touches the edge, where the format has 1.
            x0, y0 = (0.0 if -1 <= start < 0 else start for start in (x0, y0))
            difficult = flag(_text(item, "difficult"), "difficult")
            yield Row(picture, (x0, y0, x1, y1), _text(item, "name"), difficult)


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()
