"""What a detector lets through, counted before suppression."""

from dataclasses import dataclass

from ..._support.progress import progress
from ..._support.threads import in_threads, libraries_on_one_thread
from ...detection.detector import Detector
from ...detection.own_detectors import DetectorLike, OwnDetector, as_detector
from ...formats.scenes import Scene
from ...vision.boxes import DEFAULT_IOU, iou
from ..datasets.loading import load_scenes
from .cache import cached


@dataclass(frozen=True)
class ProposalRecall:
    """How many `windows` pass, and the percentage of the faces that one of them could hit.

    That `ceiling` bounds the recall, and so the AP, of whatever comes after.
    """

    windows: int
    ceiling: float

    def __repr__(self) -> str:
        return f"{self.windows:,} windows, which reach {self.ceiling:.1f}% of the faces"


def proposal_recall(detector: DetectorLike, threshold: float, on: str = "test") -> ProposalRecall:
    """The windows of those scenes that pass every stage, and score over `threshold`."""
    return _proposal_recall(as_detector(detector), threshold, on)


@cached
def _proposal_recall(detector: Detector | OwnDetector, threshold: float, on: str) -> ProposalRecall:
    def count(scene: Scene) -> tuple[int, int]:
        boxes = detector.candidates(scene.image, threshold, threads=1).boxes
        return len(boxes), sum(
            bool((iou(face, boxes) >= DEFAULT_IOU).any()) for face in scene.boxes
        )

    scenes = load_scenes(on)
    with libraries_on_one_thread:
        counts = list(progress(in_threads(count, scenes), "Counting", len(scenes)))
    windows, reached = map(sum, zip(*counts, strict=True))
    return ProposalRecall(
        windows, 100 * reached / max(sum(len(scene.boxes) for scene in scenes), 1)
    )
