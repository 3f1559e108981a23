"""How good are the detections? The protocol of the course, which is that of PASCAL VOC 2010.

Detections are taken from the strongest down, and each is compared with the ground-truth box that
it overlaps most. It is a true positive, or *hit*, if the IoU is high enough and no stronger
detection has claimed that box, and otherwise a false positive. A box that nothing claims is a false
negative, or *miss*. Average precision (AP) is the area under the envelope of the precision-recall
curve.

Unlike the course's evaluator, this one knows ignored boxes and crowds, and counts equal scores
together as one point of the curve, so that their order cannot matter.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .._support.arrays import Boxes, Floats, Integers, Mask
from .._support.errors import HogfaceError, require_number
from ..formats.arguments import as_scenes
from ..formats.scenes import Scene
from ..vision import boxes
from ..vision.boxes import DEFAULT_IOU, Detections, as_detections
from .lining_up import lined_up

#: So many pairs of boxes are compared at a time, which bounds the memory that a picture needs.
PAIRS = 250_000


class Verdict(IntEnum):
    """What became of a detection. `DUPLICATE` and `FALSE` are both false positives.

    >>> hf.Verdict(1).name
    'DUPLICATE'
    """

    HIT = 0
    DUPLICATE = 1
    FALSE = 2
    IGNORED = 3


#: The verdicts that count against a detector.
WRONG = Verdict.DUPLICATE, Verdict.FALSE


def judge(found: Detections, scene: Scene, iou: float = DEFAULT_IOU) -> tuple[Integers, Integers]:
    """Each detection's `Verdict`, and the index of the ground-truth box that it hit, or −1.

    A detection is ignored if its match is an ignored box, as with VOC's difficult objects, or if
    it is no hit and lies mostly inside a crowd, as in COCO.

    >>> twice = hf.Detections([[0, 0, 9, 9], [1, 0, 10, 9]], [2, 1])
    >>> [hf.Verdict(v).name for v in hf.judge(twice, hf.Scene("", image, [0, 0, 9, 9]))[0]]
    ['HIT', 'DUPLICATE']
    """
    found, truth = as_detections(found), _ground_truth(scene)
    check_iou(iou)
    match, overlap = _best(boxes.iou, found.boxes, truth)
    matched = overlap >= iou
    verdicts = np.full(len(found), Verdict.FALSE, np.int8)
    verdicts[matched] = Verdict.DUPLICATE
    claims = np.flatnonzero(matched & (match < len(scene.boxes)))

    _, inside = _best(boxes.share_inside, found.boxes, scene.crowds)
    verdicts[(matched & (match >= len(scene.boxes))) | (inside > 0.5)] = Verdict.IGNORED

    # The strongest claim on each box is its true positive.
    claims = claims[np.argsort(-found.scores[claims], kind="stable")]
    claimed, first = np.unique(match[claims], return_index=True)
    hit = np.full(len(found), -1, np.int32)
    verdicts[claims[first]], hit[claims[first]] = Verdict.HIT, claimed
    return verdicts, hit


def check_iou(iou: float) -> None:
    """Refuse an IoU that cannot tell a hit from a false positive."""
    require_number("the IoU for a hit", iou)
    if not 0 < iou <= 1:
        raise HogfaceError(f"the IoU for a hit must be above 0 and at most 1, not {iou}")


def _ground_truth(scene: Scene) -> Boxes:
    """The boxes that a detection can match: the objects, then the ignored ones but for crowds."""
    if not isinstance(scene, Scene):
        raise HogfaceError(f"one Scene is wanted, not a {type(scene).__name__}")
    crowds = {*map(tuple, scene.crowds)}
    truth = np.vstack([scene.boxes, *(box for box in scene.ignored if tuple(box) not in crowds)])
    if not (np.isfinite(truth).all() and (boxes.sizes(truth) >= 0).all()):
        raise HogfaceError(f"{scene.name}: labelled boxes must be finite, with x0 ≤ x1 and y0 ≤ y1")
    return truth


def _best(
    measure: Callable[[Boxes, Boxes], Floats], found: Boxes, others: Boxes
) -> tuple[Integers, Floats]:
    """For each found box, which of the `others` gives the highest `measure`, and that value."""
    index, value = np.zeros(len(found), int), np.zeros(len(found))
    if len(others):
        step = max(PAIRS // len(others), 1)
        for rows in (slice(start, start + step) for start in range(0, len(found), step)):
            table = measure(found[rows], others)
            index[rows], value[rows] = table.argmax(axis=1), table.max(axis=1)
    return index, value


def average_precision(precision: Floats, recall: Floats) -> Floats:
    """The area under the envelope of a curve (or of each row's), in order of rising recall."""
    envelope = np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]
    return (np.diff(recall, prepend=0, axis=-1) * envelope).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Every detection in a set of scenes, strongest first, with what became of it.

    `scores`, `boxes`, `verdicts`, `picture` (the scene's index) and `hit` (the index of the object
    in that scene, or −1) have a row for each detection. `labelled` counts each scene's objects.
    `precision` and `recall` run from 0 to 1; `ap` and `recall_at` are percentages.

    >>> result = hf.evaluate(hf.load().detect_all(scenes), scenes)
    >>> result.above(result.threshold_for(precision=1)).false_positives
    0
    """

    scores: Floats
    boxes: Boxes
    verdicts: Integers
    picture: Integers
    hit: Integers
    labelled: Integers

    @cached_property
    def _counts(self) -> tuple[Floats, Integers, Integers]:
        counted = self.verdicts != Verdict.IGNORED
        scores, hits = self.scores[counted], np.cumsum(self.verdicts[counted] == Verdict.HIT)
        last_of_tie = np.flatnonzero(scores != np.append(scores[1:], np.nan))
        return scores[last_of_tie], hits[last_of_tie], last_of_tie + 1 - hits[last_of_tie]

    @property
    def thresholds(self) -> Floats:
        """The score at each point of the curve."""
        return self._counts[0]

    @property
    def false_so_far(self) -> Integers:
        """The false positives at each point of the curve."""
        return self._counts[2]

    @property
    def precision(self) -> Floats:
        """The share of detections that are hits, at each point of the curve."""
        return self._counts[1] / (self._counts[1] + self.false_so_far)

    @property
    def recall(self) -> Floats:
        """The share of objects that are hit, at each point of the curve."""
        return self._counts[1] / self.objects

    @property
    def objects(self) -> int:
        """How many objects there were to find."""
        return int(self.labelled.sum())

    @property
    def hits(self) -> int:
        """How many were found."""
        return int((self.verdicts == Verdict.HIT).sum())

    @property
    def false_positives(self) -> int:
        """How many detections were wrong, duplicates included."""
        return int(np.isin(self.verdicts, WRONG).sum())

    @property
    def ap(self) -> float:
        """Average precision, in percent."""
        return 100 * float(average_precision(self.precision, self.recall))

    def recall_at(self, false_positives: int = 10) -> float:
        """The percentage of objects found before there are more false positives than this."""
        require_number("false_positives", false_positives)
        return 100 * float(self.recall[self.false_so_far <= false_positives].max(initial=0))

    def threshold_for(self, precision: float) -> float:
        """The threshold that finds the most objects with at least this precision (0 to 1).

        It lies midway between the weakest hit that is needed and the next score. If that
        precision is never reached, the best that is reached stands in for it.
        """
        require_number("precision", precision)
        if not 0 <= precision <= 1:
            raise HogfaceError(f"precision must be from 0 to 1, not {precision}")
        if not self.hits:
            raise HogfaceError("no object was found, so there is no threshold to choose")
        enough = self.precision >= min(precision, self.precision.max())
        point = int(np.argmax(self.recall * enough))
        scores = np.append(self.thresholds, self.thresholds[-1] - 1)
        return float(scores[point] + scores[point + 1]) / 2

    def above(self, threshold: float) -> "Evaluation":
        """The evaluation of only those detections that score over `threshold`."""
        require_number("the threshold", threshold)
        return self._rows(self.scores > threshold)

    def _rows(self, which: Mask | Integers) -> "Evaluation":
        columns = ("scores", "boxes", "verdicts", "picture", "hit")
        return replace(self, **{name: getattr(self, name)[which] for name in columns})

    def detections(self, picture: int) -> Detections:
        """The detections in the scene of that index."""
        return Detections(self.boxes, self.scores)[self.picture == picture]

    def object_scores(self) -> Floats:
        """For every object, scene by scene: the score of its hit, or −∞ if it was missed."""
        scores, hits = np.full(self.objects, -np.inf), self.verdicts == Verdict.HIT
        first = np.cumsum(self.labelled) - self.labelled
        scores[first[self.picture[hits]] + self.hit[hits]] = self.scores[hits]
        return scores

    def __repr__(self) -> str:
        return (
            f"AP {self.ap:.1f}; recall at 10 false positives {self.recall_at(10):.1f}; "
            f"{self.hits:,} of {self.objects:,} found; {self.false_positives:,} false positives"
        )


def evaluate(
    detections: Any, scenes: Sequence[Scene] | Scene | str | Path, iou: float = DEFAULT_IOU
) -> Evaluation:
    """Judge detections against the scenes' ground truth.

    `detections` has a `Detections`, or a ``(boxes, scores)`` pair, for each scene. It may also be
    a detector, or a model's name, which is then run on the scenes right down to its floor.
    `scenes` may be the path of labels.

    >>> scene = hf.Scene("two", image, [[0, 0, 9, 9], [20, 0, 29, 9]])
    >>> hf.evaluate([hf.Detections([[0, 0, 9, 9]], [1])], [scene]).ap
    50.0
    """
    check_iou(iou)
    scenes = as_scenes(scenes)
    if not any(len(scene.boxes) for scene in scenes):
        raise HogfaceError("the labels hold no object to find, so recall and AP have no meaning")
    detections, scenes = lined_up(detections, scenes)
    every = Detections.join(detections)
    judged = [judge(found, scene, iou) for found, scene in zip(detections, scenes, strict=True)]
    verdicts, hit = (np.concatenate(column) for column in zip(*judged, strict=True))
    picture = np.repeat(np.arange(len(scenes), dtype=np.int32), [len(d) for d in detections])
    labelled = np.array([len(scene.boxes) for scene in scenes], int)
    unranked = Evaluation(every.scores, every.boxes, verdicts, picture, hit, labelled)
    return unranked._rows(np.argsort(-every.scores, kind="stable"))
