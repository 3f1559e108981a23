"""What the columns of a table of boxes mean, under the names that tools and people give them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..._support.errors import HogfaceError
from .rows import Box, from_centre, from_corner, from_corners, from_points

# The names of each role, best first, once case, spaces and punctuation are gone.
_ROLES = {
    "image": "image filename file path imagename imagepath imagefile imagefilename filepath "
    "picture photo img imgname imgpath fname imageid name",
    "label": "label class category labelname classname categoryname name labels classes classlabel "
    "cls classid categoryid labelid kind type species object objecttype objectclass tag",
    "label name": "labelname classname categoryname name",  # beside a class's number
    "score": "score confidence conf probability prob",
    "ignore": "ignore ignored difficult",
    "crowd": "crowd iscrowd isgroupof",
    "split": "split subset set",
    "width": "imagewidth imgwidth imgw width",
    "height": "imageheight imgheight imgh height",
    "via shape": "regionshapeattributes",
    "via class": "regionattributes",
    "annotation": "annotationid",
}

# The sets of columns that give a box. The first that a table has is the one that counts.
_BOXES: dict[str, Callable[[Sequence[object]], Box]] = {
    "x0 y0 x1 y1 x2 y2 x3 y3": from_points,
    "x1 y1 x2 y2 x3 y3 x4 y4": from_points,
    "x0 y0 x1 y1": from_corners,
    "xmin ymin xmax ymax": from_corners,
    "minx miny maxx maxy": from_corners,
    "x1 y1 x2 y2": from_corners,
    "left top right bottom": from_corners,
    "xtl ytl xbr ybr": from_corners,
    **{
        f"{place} {size}": way
        for places, way in (
            (("x y", "left top", "xmin ymin", "x0 y0", "x1 y1"), from_corner),
            (("cx cy", "xc yc", "xcenter ycenter", "centerx centery"), from_centre),
        )
        for place in places
        for size in ("w h", "width height")
    },
}
WANTED = "image,x0,y0,x1,y1 (or xmin,ymin,xmax,ymax, x1,y1,x2,y2 or x,y,width,height)"


@dataclass(frozen=True)
class Columns:
    """A table's header: its `names`, the index `of` each role that it has, and those of the `box`.

    `to_box` turns the values in the box's columns into corners.
    """

    names: list[str]
    of: dict[str, int]
    box: list[int]
    to_box: Callable[[Sequence[object]], Box]

    @property
    def spare(self) -> list[int]:
        """The indices of the columns that have no role."""
        return sorted({*range(len(self.names))} - {*self.of.values(), *self.box})


def word(name: str) -> str:
    """A name without case, spaces, punctuation or a unit."""
    return re.sub(r"\((px|pixels)\)|[\W_]", "", unicodedata.normalize("NFKC", name).lower())


def columns_of(names: Sequence[str]) -> Columns | None:
    """What a row's cells mean as a header, or None if they name no picture and no box."""
    words = [*map(word, names)]
    box, to_box = _box_columns(words)
    free = {name: index for index, name in enumerate(words) if index not in box}
    of = {}
    for role, known in _ROLES.items():
        if name := next((name for name in known.split() if name in free), None):
            of[role] = free.pop(name)
    if not ("annotation" in of or ("image" in of and (box or "via shape" in of))):
        return None
    for index in [*of.values(), *box]:
        if words.count(words[index]) > 1:
            raise HogfaceError(f"the header has more than one column for {names[index]}")
    if other := next((name for name in _ROLES["ignore"].split() if name in free), None):
        raise HogfaceError(f"the header has both {names[of['ignore']]} and {other}; keep one")
    return Columns([*names], of, box, to_box)


def class_column(names: Iterable[str]) -> str | None:
    """The one of `names` that is likeliest to hold a class, if any is."""
    words = {word(name): name for name in names}
    return next((words[known] for known in _ROLES["label"].split() if known in words), None)


def _box_columns(words: list[str]) -> tuple[list[int], Callable[[Sequence[object]], Box]]:
    for prefix in ("bbox", "box", ""):
        for parts, to_box in _BOXES.items():
            # A corner and a size do not count if this is a pair of corners with one missing.
            if to_box is from_corner and {"xmax", "ymax", "x2", "y2"} & {*words}:
                continue
            if all(prefix + part in words for part in parts.split()):
                return [words.index(prefix + part) for part in parts.split()], to_box
    return [], from_corners
