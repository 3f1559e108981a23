"""Hard negatives: the windows that a detector takes for objects, and that are not."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Boxes, Floats, Integers, Pixels
from .._support.errors import as_count, require_whole
from .._support.progress import progress
from .._support.threads import in_threads, libraries_on_one_thread
from ..detection.detector import Detector
from ..detection.own_detectors import DetectorLike, OwnDetector, as_detector
from ..formats.arguments import as_scenes
from ..formats.scenes import Scene
from ..vision.boxes import Detections
from .sampling import clear_of_objects, cut_patches

#: How many hard negatives one pass keeps, unless it is told otherwise.
MOST_MINED = 20_000

#: With no threshold, so many times the windows that are wanted go into suppression.
SPARE = 4


@dataclass(frozen=True, eq=False)
class Mined:
    """Hard negatives, hardest first: `patches`, `scores`, `boxes`, and each one's scene."""

    patches: Pixels
    scores: Floats
    boxes: Boxes
    picture: Integers

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"{len(self):,} hard negatives from {len(set(self.picture))} scenes"


def hard_negatives(
    detector: DetectorLike,
    scenes: Sequence[Scene],
    threshold: float = 0.0,
    limit: int = MOST_MINED,
    per_picture: int | None = None,
    suppress: bool = True,
    margin: int = 0,
) -> Mined:
    """The `limit` highest-scoring windows over `threshold` that are clear of every labelled box.

    At most `per_picture` come from one scene. With `suppress`, a cluster of windows counts once.
    Patches get a `margin` of their surroundings, in pixels. Only the hardest so far are kept
    while scanning, so memory does not grow with the number of scenes.

    >>> hf.hard_negatives(hf.load("linear"), scenes, threshold=-2, limit=5).patches.shape
    (5, 36, 36)
    """
    detector, scenes = as_detector(detector), as_scenes(scenes)
    limit, per_picture = as_count(limit), as_count(per_picture)
    hardest, picture = hardest_windows(detector, scenes, threshold, limit, per_picture, suppress)
    patches = cut_patches(scenes, hardest.boxes, picture, detector.recipe.size, margin)
    return Mined(patches, hardest.scores, hardest.boxes, picture)


def hardest_windows(
    detector: Detector | OwnDetector,
    scenes: Sequence[Scene],
    threshold: float,
    limit: int,
    per_picture: int | None,
    suppress: bool,
) -> tuple[Detections, Integers]:
    """Where `hard_negatives` cuts its patches: the windows, and the index of each one's scene."""
    require_whole("limit", limit, 1)
    if per_picture is not None:
        require_whole("per_picture", per_picture, 1)

    def mistakes(scene: Scene) -> Detections:
        scan = detector.windows if isinstance(detector, Detector) else detector.detect
        found = scan(scene.image, threshold, threads=1)
        if threshold == -np.inf:  # every window of a scene is far more than can be wanted
            found = found.strongest(SPARE * (per_picture or limit) + 50 * len(scene.boxes))
        found = found[clear_of_objects(found.boxes, scene)]
        if suppress and isinstance(detector, Detector):
            found = detector.suppress(found)
        return found.strongest(per_picture or limit)

    hardest, picture = Detections.join([]), np.empty(0, int)
    with libraries_on_one_thread:
        each_scene = progress(in_threads(mistakes, scenes), "Mining", len(scenes))
        for index, found in enumerate(each_scene):
            hardest = Detections.join([hardest, found])
            picture = np.append(picture, np.full(len(found), index))
            if len(hardest) > 2 * limit or index == len(scenes) - 1:
                kept = np.argsort(-hardest.scores, kind="stable")[:limit]
                hardest, picture = hardest[kept], picture[kept]
    return hardest, picture
