"""Training a recipe on the workbook's data and scoring it, with the results cached."""

import time
from dataclasses import dataclass, replace

import numpy as np

from ..._support.errors import HogfaceError
from ...detection.detector import Detector
from ...detection.evaluation import Evaluation, evaluate
from ...detection.recipe import Recipe
from ...training.rounds import Round, training_rounds
from ...training.sampling import negative_patches
from ..datasets.loading import load_scenes
from ..datasets.patches import positive_patches
from .cache import cached


@dataclass(frozen=True, eq=False)
class Run:
    """A `detector`, its `evaluation` on some scenes, and the `seconds` that scanning them took."""

    detector: Detector
    evaluation: Evaluation
    seconds: float

    def __repr__(self) -> str:
        return f"{self.evaluation}; scanned in {self.seconds:.1f} s"


def train(recipe: Recipe) -> Detector:
    """The linear detector that the recipe describes, trained on the workbook's data."""
    return train_in_rounds(recipe)[-1].detector


def train_in_rounds(recipe: Recipe) -> list[Round]:
    """The detector before mining and after each round of it, with what each round mined."""
    rounds = _train(recipe.for_training())
    return [replace(one, detector=replace(one.detector, recipe=recipe)) for one in rounds]


@cached
def _train(recipe: Recipe) -> list[Round]:
    patches = positive_patches(recipe), negative_patches(recipe)
    return list(training_rounds(recipe, *patches, load_scenes("non-face")))


def measure(subject: Recipe | Detector, on: str = "test") -> Run:
    """Scan the ``"test"``, ``"validation"`` or ``"training"`` scenes and score them.

    A recipe is trained first. The seconds are those of the scan alone: on every core, with the
    pictures already decoded.
    """
    if on not in ("test", "validation", "training"):
        raise HogfaceError(f"measure on the 'test' or the 'validation' scenes, not on {on!r}")
    detector = train(subject) if isinstance(subject, Recipe) else subject
    return Run(detector, *_scan(detector, on))


@cached
def _scan(detector: Detector, on: str) -> tuple[Evaluation, float]:
    scenes = load_scenes(on)
    detector.detect(np.array(scenes[0].image[:128, :128]), detector.floor)  # loads the kernels
    start = time.perf_counter()
    found = detector.detect_all(scenes)
    seconds = time.perf_counter() - start
    return evaluate(found, scenes), seconds
