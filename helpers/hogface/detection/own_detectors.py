"""Whatever stands for a detector: one of ours, a model's name or file, or a plain function."""

import math
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

from numpy.typing import ArrayLike

from .._support.arrays import Pixels
from .._support.errors import HogfaceError, require_call
from .._support.progress import progress
from ..formats.arguments import as_scenes
from ..formats.scenes import Scene
from ..vision.boxes import Detections, as_detections, sizes
from ..vision.images import as_grey
from .detector import Detector
from .model_files import load
from .recipe import Recipe

# Many libraries' detectors, OpenCV's among them, go wrong when two threads share one.
_ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True, eq=False)
class OwnDetector:
    """A function ``find(image) -> (boxes, scores)``, with a `Detector`'s ways to ask for them."""

    find: Callable[[Pixels], Any]
    threshold: ClassVar[float] = -math.inf
    floor: ClassVar[float] = -math.inf
    #: Its mistakes are mined as patches of this recipe's window.
    recipe: ClassVar[Recipe] = Recipe()

    def detect(
        self,
        image: ArrayLike,
        threshold: float | None = None,
        min_size: float | None = None,
        threads: int | None = None,
    ) -> Detections:
        """What the function finds in the grey picture, strongest first, less the weak and small."""
        grey = as_grey(image).copy()  # it may draw on its picture
        with _ONE_AT_A_TIME:
            found = as_detections(self.find(grey), "what a detector function returns")
        found = found[sizes(found.boxes).min(axis=1) >= (min_size or 0)].strongest()
        return found if threshold is None else found.above(threshold)

    candidates = detect

    def detect_all(self, scenes: Sequence[Scene], threads: int | None = None) -> list[Detections]:
        """Each scene's detections."""
        return [self.detect(scene.image) for scene in progress(as_scenes(scenes), "Scanning")]

    def searched_sizes(self, shape: tuple[int, ...], min_size: float | None = None) -> None:
        """Only the function knows."""


DetectorLike: TypeAlias = Detector | OwnDetector | str | Path | Callable[[Pixels], Any]


def as_detector(detector: DetectorLike) -> Detector | OwnDetector:
    """Something to ask for detections."""
    if isinstance(detector, Detector | OwnDetector):
        return detector
    if isinstance(detector, str | os.PathLike):
        return load(detector)
    if not callable(detector):
        raise HogfaceError(
            "a detector is a Detector, a model's name or file, or a function "
            f"find(image) -> (boxes, scores), not a {type(detector).__name__}"
            + (": train it first" if isinstance(detector, Recipe) else "")
        )
    require_call("a detector function", detector, "image")
    return OwnDetector(detector)
