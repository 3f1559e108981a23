"""dlib's imglab: one XML file for all pictures, with a 0-based corner and a size for each box."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..._support.errors import blame
from ..text import flag
from .rows import Row, from_corner, stated_size


def read_imglab(dataset: Element) -> Iterator[Row]:
    """Read a ``<dataset>``. Landmarks are left out."""
    for index, image in enumerate(dataset.iterfind("images/image"), 1):
        with blame(f"image {index}"):
            picture = image.get("file", "")
            size = stated_size(image.get("height"), image.get("width"))
            yield Row(picture, size=size, frame="stored")  # dlib ignores EXIF
            for box in image.iterfind("box"):
                corners = from_corner([box.get(key) for key in ("left", "top", "width", "height")])
                ignored = flag(box.get("ignore"), "ignore")
                yield Row(picture, corners, box.findtext("label", "").strip(), ignored)
