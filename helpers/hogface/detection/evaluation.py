"""How good are the detections? The protocol of the course, which is that of PASCAL VOC 2010.

Detections are taken from the strongest down. Each is compared with the object that it overlaps
most, and is a *hit* if the IoU is high enough and the object is unclaimed. Average precision (AP)
is the area under the envelope of the precision-recall curve.

Unlike the course's evaluator, this one knows ignored boxes, and counts equal scores together as
one point of the curve, so that their order cannot matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from .._support.arrays import Boxes, Floats, Integers, Mask
from .._support.errors import HogfaceError
from ..formats.scenes import Scene
from ..vision import boxes
from ..vision.boxes import Detections


class Verdict(IntEnum):
    """What became of a detection. `DUPLICATE` and `FALSE` are both false positives."""

    HIT = 0
    DUPLICATE = 1
    FALSE = 2
    IGNORED = 3


#: The verdicts that count against a detector.
WRONG = Verdict.DUPLICATE, Verdict.FALSE


def judge(found: Detections, scene: Scene, iou: float = 0.3) -> tuple[Integers, Integers]:
    """Each detection's `Verdict`, and the index of the object that it hit, or −1.

    A detection is ignored if it matches an ignored box best, or if it matches nothing and lies
    mostly inside an ignored box, as one face does in a crowd.
    """
    verdicts, hit = np.full(len(found), Verdict.FALSE, np.int8), np.full(len(found), -1, np.int32)
    labelled = np.vstack([scene.boxes, scene.ignored])
    if not len(labelled) or not len(found):
        return verdicts, hit
    overlaps = boxes.iou(found.boxes, labelled)
    best, close = overlaps.argmax(axis=1), overlaps.max(axis=1) >= iou
    verdicts[(boxes.share_inside(found.boxes, scene.ignored) > 0.5).any(axis=1)] = Verdict.IGNORED
    verdicts[close] = np.where(best[close] < len(scene.boxes), Verdict.DUPLICATE, Verdict.IGNORED)
    claims = np.flatnonzero(verdicts == Verdict.DUPLICATE)
    claims = claims[np.argsort(-found.scores[claims], kind="stable")]
    claimed, first = np.unique(best[claims], return_index=True)
    verdicts[claims[first]], hit[claims[first]] = Verdict.HIT, claimed
    return verdicts, hit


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
        return 100 * float(self.recall[self.false_so_far <= false_positives].max(initial=0))

    def threshold_for(self, precision: float) -> float:
        """The threshold that finds the most objects with at least this precision (0 to 1).

        It lies midway between the weakest hit that is needed and the next score. If that
        precision is never reached, the best that is reached stands in for it.
        """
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
    detections: Sequence[Detections], scenes: Sequence[Scene], iou: float = 0.3
) -> Evaluation:
    """Judge the detections, one `Detections` for each scene, against the scenes' labels."""
    if len(detections) != len(scenes):
        raise HogfaceError(f"there are {len(scenes)} scenes but detections for {len(detections)}")
    if not 0 < iou <= 1:
        raise HogfaceError(f"the IoU for a hit must be above 0 and at most 1, not {iou}")
    labelled = np.array([len(scene.boxes) for scene in scenes], int)
    if not labelled.sum():
        raise HogfaceError("the labels hold no object to find, so recall and AP have no meaning")
    every = Detections.join(detections)
    if np.isnan(every.scores).any():
        raise HogfaceError("a detection's score is NaN")
    judged = [judge(found, scene, iou) for found, scene in zip(detections, scenes, strict=True)]
    verdicts, hit = (np.concatenate(column) for column in zip(*judged, strict=True))
    picture = np.repeat(np.arange(len(scenes), dtype=np.int32), [len(d) for d in detections])
    unranked = Evaluation(every.scores, every.boxes, verdicts, picture, hit, labelled)
    return unranked._rows(np.argsort(-every.scores, kind="stable"))
