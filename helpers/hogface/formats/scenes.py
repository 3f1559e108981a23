"""A picture together with its labels."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .._support.arrays import Boxes, Pixels
from .._support.folders import user_path
from ..vision.boxes import as_boxes
from ..vision.images import as_grey


def _no_boxes() -> Boxes:
    return np.empty((0, 4))


@dataclass(frozen=True, eq=False)
class Scene:
    """One picture, the `boxes` of the objects in it, and the `ignored` ones.

    An ignored box is neither a hit nor a miss, and is never mined. `crowds` are those of the
    ignored boxes that hold many objects, so that a detection anywhere inside one is ignored too.
    `source` is the picture's file, or its pixels.

    >>> hf.Scene("mine", "face.jpg", boxes=[10, 20, 90, 100]).boxes.shape
    (1, 4)
    """

    name: str
    source: Path | Pixels = field(repr=False)
    boxes: Boxes = field(default_factory=_no_boxes)
    ignored: Boxes = field(default_factory=_no_boxes)
    crowds: Boxes = field(default_factory=_no_boxes, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.source, str | Path):
            object.__setattr__(self, "source", user_path(self.source))
        for name in ("boxes", "ignored", "crowds"):
            object.__setattr__(self, name, as_boxes(getattr(self, name)))

    @property
    def image(self) -> Pixels:
        """The upright grey picture. A file is read on each use, so scenes take no memory."""
        return as_grey(self.source)
