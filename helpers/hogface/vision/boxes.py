"""Boxes: how much two overlap, and which of many to keep."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._support.arrays import Boxes, Floats, Integers, Mask
from .._support.compiling import kernel
from .._support.errors import HogfaceError

#: Two boxes that overlap by this IoU show the same object: the default for a true positive, for
#: non-maximum suppression, and for what is too near an object to be a negative.
DEFAULT_IOU = 0.3

#: No corner lies this far out. Much further, sums would overflow and spoil suppression's grid.
FAR = 1e100


@dataclass(frozen=True, eq=False)
class Detections:
    """The `boxes` ``(n, 4)`` found in one picture, and their `scores` ``(n,)``.

    >>> found = hf.Detections([[0, 0, 9, 9], [20, 0, 29, 9]], [0.5, 2.0])
    >>> len(found), found.above(1).boxes.tolist(), found[0].scores.tolist()
    (2, [[20.0, 0.0, 29.0, 9.0]], [0.5])
    """

    boxes: Boxes
    scores: Floats

    def __post_init__(self) -> None:
        if not (isinstance(self.boxes, np.ndarray) and isinstance(self.scores, np.ndarray)):
            object.__setattr__(self, "boxes", as_boxes(self.boxes))
            object.__setattr__(self, "scores", np.array(self.scores, np.float64, ndmin=1))

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, which: int | slice | Mask | Integers) -> "Detections":
        rows = [which] if isinstance(which, int | np.integer) else which
        return Detections(self.boxes[rows], self.scores[rows])

    def strongest(self, count: int | None = None) -> "Detections":
        """The `count` with the highest scores, or all, strongest first."""
        return self[np.argsort(-self.scores, kind="stable")[:count]]

    def above(self, threshold: float) -> "Detections":
        """Those that score more than `threshold`."""
        return self[self.scores > threshold]

    def suppressed(self, overlap: float = DEFAULT_IOU, centre_rule: bool = True) -> "Detections":
        """Those that `suppress` keeps, strongest first."""
        return self[suppress(self.boxes, self.scores, overlap, centre_rule)]

    @staticmethod
    def join(parts: Iterable["Detections"]) -> "Detections":
        """All of `parts` as one."""
        every = list(parts) or [Detections(np.empty((0, 4)), np.empty(0, np.float32))]
        if len(every) == 1:
            return every[0]
        return Detections(
            np.concatenate([part.boxes for part in every]),
            np.concatenate([part.scores for part in every]),
        )

    def _repr_html_(self) -> str:
        import pandas as pd

        table = pd.DataFrame(self.boxes, columns=["x0", "y0", "x1", "y1"]).round(1)
        return table.assign(score=self.scores).to_html(max_rows=12, float_format="{:.4g}".format)


def as_detections(found: Any, name: str = "detections") -> Detections:
    """`Detections` or a ``(boxes, scores)`` pair of arrays or lists, checked, as `Detections`."""
    wanted = f"{name} must be (boxes, scores): n rows of x0, y0, x1, y1, and n scores"
    pair = (found.boxes, found.scores) if isinstance(found, Detections) else found
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        size = f" of {len(pair)}" if isinstance(pair, tuple | list) else ""
        raise HogfaceError(f"{wanted}, not a {type(found).__name__}{size}")
    try:
        boxes, scores = as_boxes(pair[0]), np.atleast_1d(pair[1])
        scores = scores if scores.dtype.kind == "f" else scores.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise HogfaceError(f"{wanted} ({error})") from None
    if scores.shape not in ((len(boxes),), (len(boxes), 1)):
        raise HogfaceError(f"{wanted}, not {len(boxes)} boxes and scores of shape {scores.shape}")
    if np.isnan(scores).any():
        raise HogfaceError("a detection's score is NaN")
    if not ((abs(boxes) < FAR).all() and (sizes(boxes) >= 0).all()):
        raise HogfaceError(
            "boxes must be finite with x0 ≤ x1 and y0 ≤ y1: corners, and not x, y, width, height"
        )
    return Detections(boxes, scores.ravel())


def as_boxes(boxes: ArrayLike | Detections) -> Boxes:
    """One box or many, or those of some detections, as an ``(n, 4)`` array."""
    try:
        array = np.asarray(boxes.boxes if isinstance(boxes, Detections) else boxes, np.float64)
    except (TypeError, ValueError):
        raise HogfaceError(f"boxes must be rows of x0, y0, x1, y1, not {boxes!r:.60}") from None
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 4):
        raise HogfaceError(f"boxes must be rows of x0, y0, x1, y1, not of shape {array.shape}")
    return array.reshape(-1, 4)


def centres(boxes: Boxes) -> Floats:
    """The ``x, y`` of each box's centre."""
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def sizes(boxes: Boxes) -> Floats:
    """The ``width, height`` of each box."""
    return boxes[:, 2:] - boxes[:, :2]


def boxes_around(centre: Floats, size: Floats) -> Boxes:
    """Boxes of the given ``width, height`` round the given ``x, y``."""
    return np.concatenate([centre - size / 2, centre + size / 2], axis=1)


def resized(boxes: ArrayLike, factor: float) -> Boxes:
    """The boxes with their sides multiplied by `factor`, about their own centres.

    >>> hf.resized([10, 10, 20, 20], 2).tolist()
    [[5.0, 5.0, 25.0, 25.0]]
    """
    array = as_boxes(boxes)
    return boxes_around(centres(array), sizes(array) * factor)


def iou(first: ArrayLike, second: ArrayLike) -> Floats:
    """Intersection over union of ``n`` boxes with ``m`` boxes, as an ``(n, m)`` array.

    >>> hf.iou([0, 0, 10, 10], [[0, 0, 10, 5], [10, 0, 20, 10]]).tolist()
    [[0.5, 0.0]]
    """
    a, b = as_boxes(first), as_boxes(second)
    shared = _intersections(a, b)
    union = sizes(a).prod(axis=1)[:, None] + sizes(b).prod(axis=1) - shared
    return np.divide(shared, union, out=np.zeros_like(shared), where=union > 0)


def share_inside(first: Boxes, second: Boxes) -> Floats:
    """How much of each of ``n`` boxes lies inside each of ``m`` boxes, from 0 to 1."""
    return _intersections(first, second) / np.maximum(sizes(first).prod(axis=1)[:, None], 1e-12)


def _intersections(a: Boxes, b: Boxes) -> Floats:
    width, height = (
        np.minimum(a[:, None, axis + 2], b[:, axis + 2]) - np.maximum(a[:, None, axis], b[:, axis])
        for axis in (0, 1)
    )
    return width.clip(0) * height.clip(0)


def suppress(
    boxes: ArrayLike, scores: ArrayLike, overlap: float = DEFAULT_IOU, centre_rule: bool = True
) -> Integers:
    """Greedy non-maximum suppression: the indices of the boxes to keep, strongest first.

    A box goes if its IoU with a stronger kept box exceeds `overlap`, or, by the `centre_rule`,
    if its centre lies inside one. Of two equal scores the earlier is the stronger.

    >>> hf.suppress([[0, 0, 9, 9], [1, 1, 10, 10], [20, 0, 29, 9]], [1, 3, 2]).tolist()
    [1, 2]
    """
    found = as_detections((boxes, scores))
    if not overlap >= 0:
        raise HogfaceError(f"overlap is a limit on IoU, from 0 to 1, not {overlap}")
    order = np.argsort(-found.scores, kind="stable")
    if len(order) < 2:
        return order
    ranked = found.boxes.take(order, axis=0)
    return order[_keep_greedily(ranked, float(overlap), bool(centre_rule))]


@kernel
def _keep_greedily(boxes: Boxes, overlap: float, centre_rule: bool) -> Mask:
    """Which of the ranked boxes to keep, comparing each only with the kept boxes near it.

    Every square of a grid has a linked list of the kept boxes that touch it: `first` holds its
    head, and each row of `links` is a box and the next link. So the time grows with the number
    of boxes, and not with its square.
    """
    squares, across, touches = _on_a_grid(boxes)
    first, links = np.full((across, across), -1), np.empty((touches, 2), np.int64)
    kept, used = np.zeros(len(boxes), np.bool_), 0
    for index in range(len(boxes)):
        left, top, right, bottom = squares[index]
        beaten = False
        for x in range(left, right + 1):
            for y in range(top, bottom + 1):
                link = first[x, y]
                while link >= 0 and not beaten:
                    beaten = _covers(boxes, links[link, 0], index, overlap, centre_rule)
                    link = links[link, 1]
        if beaten:
            continue
        kept[index] = True
        for x in range(left, right + 1):
            for y in range(top, bottom + 1):
                links[used, 0], links[used, 1] = index, first[x, y]
                first[x, y] = used
                used += 1
    return kept


@kernel
def _on_a_grid(boxes: Boxes) -> tuple[Integers, int, int]:
    """Lay a grid over the boxes, with squares as large as a typical box and not too many.

    Returns the boxes in squares, the squares along a side, and how many the boxes touch in all.
    """
    low, high, area = boxes[0, 0], boxes[0, 0], 0.0
    for i in range(len(boxes)):
        low, high = min(low, boxes[i, 0], boxes[i, 1]), max(high, boxes[i, 2], boxes[i, 3])
        area += (boxes[i, 2] - boxes[i, 0]) * (boxes[i, 3] - boxes[i, 1])
    pitch = max((area / len(boxes)) ** 0.5, (high - low) / len(boxes) ** 0.5, 1e-9)
    squares, last, touches = np.empty(boxes.shape, np.int64), 0, 0
    for i in range(len(boxes)):
        for side in range(4):
            squares[i, side] = (boxes[i, side] - low) / pitch
            last = max(last, squares[i, side])
        touches += (squares[i, 2] - squares[i, 0] + 1) * (squares[i, 3] - squares[i, 1] + 1)
    return squares, last + 1, touches


@kernel
def _covers(boxes: Boxes, strong: int, weak: int, overlap: float, centre_rule: bool) -> bool:
    left, top = boxes[strong, 0], boxes[strong, 1]
    right, bottom = boxes[strong, 2], boxes[strong, 3]
    x0, y0, x1, y1 = boxes[weak, 0], boxes[weak, 1], boxes[weak, 2], boxes[weak, 3]
    if centre_rule and left < (x0 + x1) / 2 < right and top < (y0 + y1) / 2 < bottom:
        return True
    shared = max(min(right, x1) - max(left, x0), 0.0) * max(min(bottom, y1) - max(top, y0), 0.0)
    return shared > overlap * ((right - left) * (bottom - top) + (x1 - x0) * (y1 - y0) - shared)
