"""Training a recipe on the workbook's data and scoring it, with the results cached."""

import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..._support.errors import HogfaceError
from ...detection.detector import Detector
from ...detection.evaluation import Evaluation, evaluate
from ...detection.own_detectors import DetectorLike, OwnDetector, as_detector
from ...detection.recipe import Recipe, require_recipe
from ...training.rounds import Round, training_rounds
from ..datasets.loading import SCENES, load_scenes
from ..datasets.patches import training_patches
from .cache import cached


@dataclass(frozen=True, eq=False)
class Run:
    """A `detector`, its `evaluation` on some scenes, and the `seconds` that scanning them took."""

    detector: Detector | OwnDetector
    evaluation: Evaluation
    seconds: float

    def __repr__(self) -> str:
        return f"{self.evaluation}; scanned in {self.seconds:.1f} s"


def train(recipe: Recipe) -> Detector:
    """The detector that the recipe describes, trained on the workbook's data.

    >>> hf.train(hf.DENSE.but(cell_size=9)).template.shape
    (4, 4, 31)
    """
    return train_in_rounds(recipe)[-1].detector


def train_in_rounds(recipe: Recipe) -> list[Round]:
    """The detector before mining and after each round of it, with what each round mined."""
    require_recipe(recipe)
    rounds = _train(recipe.for_training())
    return [replace(one, detector=replace(one.detector, recipe=recipe)) for one in rounds]


@partial(cached, reads=lambda recipe: ["course", "lfw"] if recipe.lfw else ["course"])
def _train(recipe: Recipe) -> list[Round]:
    patches = training_patches(recipe)
    return list(training_rounds(recipe, *patches, load_scenes("non-face")))


def measure(subject: Recipe | DetectorLike, on: str = "test") -> Run:
    """Scan the ``"test"``, ``"validation"`` or ``"training"`` scenes and score them.

    `subject` is a recipe, which is trained first, a detector, a model's name, or a function
    ``find(image) -> (boxes, scores)``. The seconds are those of the scan alone, with the pictures
    already decoded: on every core, but for a function, which gets one picture at a time.

    >>> hf.measure(lambda image: ([], []), on="validation").evaluation.ap
    0.0
    """
    check_group(on)
    detector = train(subject) if isinstance(subject, Recipe) else as_detector(subject)
    return Run(detector, *_scan(detector, on))


def check_group(on: str) -> None:
    """Refuse scenes that cannot be scored, before anything is trained."""
    if not isinstance(on, str) or on not in ("test", "validation", "training"):
        shown = repr(on) if isinstance(on, str) else f"a {type(on).__name__}"
        raise HogfaceError(
            f"measure on the 'test' or the 'validation' scenes, not on {shown}; "
            "for scenes of your own, use evaluate(detector.detect_all(scenes), scenes)"
        )


# Without the course set, whose test scenes these are, every group is practice data.
@partial(cached, reads=lambda detector, on: [SCENES["test"], SCENES[on]])
def _scan(detector: Detector | OwnDetector, on: str) -> tuple[Evaluation, float]:
    scenes = load_scenes(on)
    if isinstance(detector, Detector):  # load the kernels before the clock starts
        detector.detect(np.array(scenes[0].image[:128, :128]), detector.floor)
    start = time.perf_counter()
    found = detector.detect_all(scenes)
    seconds = time.perf_counter() - start
    return evaluate(found, scenes), seconds
