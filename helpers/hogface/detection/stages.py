"""A stage takes a second look at the windows that have survived so far."""

import math
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Boxes, Floats, Mask, Pixels
from .._support.errors import HogfaceError
from .._support.threads import in_threads
from ..vision.boxes import Detections, boxes_around, centres, resized, sizes
from ..vision.hog import Hog
from ..vision.own_features import OwnFeatures
from ..vision.pyramid import Pyramid, as_size
from .network import Network
from .scorers import Scorer

#: Windows that a stage describes and scores at a time, which bounds its memory.
CHUNK = 512

#: The most that each of the four box deltas may be, either way.
REACH = np.array([1, 1, 1, 1.5], np.float32)


@dataclass(frozen=True)
class Crop:
    """How a stage looks at a box: it cuts out `context` times the box as a patch of `size`
    ``(width, height)`` pixels, and describes that with `hog`.

    >>> hf.Crop((48, 48), hf.Hog(4), context=1.5).features
    4464
    """

    size: tuple[int, int] = (36, 36)
    hog: Hog | OwnFeatures = Hog()  # noqa: RUF009 (frozen, so safe to share)
    context: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", as_size(self.size))
        if not (self.features and 0 < self.context < math.inf):
            raise HogfaceError("a view needs room for a cell, and a context above 0")

    @property
    def features(self) -> int:
        """The numbers that describe one box."""
        return self.hog.cells(self.size[0]) * self.hog.cells(self.size[1]) * self.hog.channels

    def patches(self, pyramid: Pyramid, boxes: Boxes) -> Pixels:
        """What the stage sees of each box."""
        return pyramid.crop(resized(boxes, self.context), self.size)

    def describe(self, pyramid: Pyramid, boxes: Boxes, mirror: bool = False) -> Floats:
        """One row of features for each box, or for its mirror image."""
        patches = self.patches(pyramid, boxes)
        return self.hog.describe(patches[..., ::-1] if mirror else patches, order="F")


@dataclass(frozen=True, eq=False)
class Stage:
    """A `scorer` that rescores windows, and passes on those over its `threshold`.

    view: with none, a window's features are read from the HoG map that the scan has already
        computed. With one, the window is cut out afresh, just as a training patch was.
    carry: the share of a window's new score that comes from its old one.
    mirror: whether to look at the patch's mirror image instead. It needs a view.
    nms_iou: before looking, drop each box that overlaps a stronger one by more than this IoU.
        It needs a view.

    A `Network` also corrects the boxes: after the score come their deltas.

    >>> template = hf.load("linear")
    >>> again = hf.Stage(template.linear, view=hf.Crop(hog=hf.Hog(4)), mirror=True, carry=0.5)
    >>> len(hf.Detector(template.recipe, template.linear, (again,), threshold=1).detect(image))
    1
    """

    scorer: Scorer
    threshold: float = -math.inf
    view: Crop | None = None
    carry: float = 0.0
    mirror: bool = False
    nms_iou: float = 1.0

    def __post_init__(self) -> None:
        if math.isnan(self.threshold) or not (0 <= self.carry < 1 and 0 < self.nms_iou <= 1):
            raise HogfaceError("a stage needs a threshold, 0 ≤ carry < 1 and 0 < nms_iou ≤ 1")
        if self.view is None and (self.mirror or self.nms_iou < 1):
            raise HogfaceError("only a stage with a view can mirror, or run NMS first")

    def judge(self, features: Floats, found: Detections) -> tuple[Detections, Mask]:
        """The survivors among `found` with their new scores, and which ones they were."""
        if isinstance(self.scorer, Network):
            outputs = self.scorer.predict(features)
        else:
            outputs = np.asarray(self.scorer.decision_function(features), np.float32)[:, None]
        scores = outputs[:, 0]
        if self.carry:
            scores = (1 - self.carry) * scores + self.carry * found.scores
        passed = scores > self.threshold
        boxes = found.boxes[passed]
        if outputs.shape[1] > 1:
            deltas = outputs[passed, 1:]
            deltas[:, 0] *= -1 if self.mirror else 1
            boxes = corrected(boxes, deltas)
        return Detections(boxes, scores[passed]), passed

    def look_again(self, pyramid: Pyramid, found: Detections, threads: int = 1) -> Detections:
        """Cut each box out of the picture, and judge it."""
        view = self.view
        assert view is not None
        if self.nms_iou < 1:
            found = found.suppressed(self.nms_iou, centre_rule=False)

        def judge_chunk(start: int) -> Detections:
            chunk = found[start : start + CHUNK]
            return self.judge(view.describe(pyramid, chunk.boxes, self.mirror), chunk)[0]

        return Detections.join(in_threads(judge_chunk, range(0, len(found), CHUNK), threads))


def corrected(boxes: Boxes, deltas: Floats) -> Boxes:
    """The boxes after their four deltas: right and down as shares of the sides, the log of their
    growth, and the log of a widening that takes as much from the height."""
    size, deltas = sizes(boxes), deltas.clip(-REACH, REACH)
    growth = np.exp(deltas[:, 2:3] + deltas[:, 3:] * (1, -1))
    return boxes_around(centres(boxes) + deltas[:, :2] * size, size * growth)
