"""Classifiers on equal terms: the same training examples, and the same windows to score."""

import math
import time
import timeit
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from ..._support.arrays import Floats, Integers
from ..._support.progress import progress
from ...detection.detector import Detector
from ...detection.evaluation import Evaluation
from ...detection.recipe import Recipe
from ...detection.scorers import Scorer
from ...detection.stages import CHUNK, Crop, Stage
from ...training.classifiers import fit_scorer
from ...training.rounds import PROPOSE_ABOVE, examples, training_rounds
from ..datasets.loading import load_scenes
from ..datasets.patches import training_patches
from .cache import cached
from .reports import DENSE
from .runs import measure, train
from .sweeps import labelled

#: ``dense`` with few enough examples for the slowest learner, and with every score listed.
CONTEST = DENSE.but(negatives=4000, balance=True, floor=-math.inf)


@dataclass(frozen=True, eq=False)
class Trial:
    """A classifier's `detector` and its `evaluation`, the `seconds` that its last fit took, and
    the `microseconds` in which it scores one window's features on one core."""

    detector: Detector
    evaluation: Evaluation
    seconds: float
    microseconds: float

    @property
    def scorer(self) -> Any:
        """The fitted classifier."""
        return self.detector.stages[0].scorer

    def __repr__(self) -> str:
        return repr(self.evaluation)


@cached
def try_classifier(
    classifier: Any,
    recipe: Recipe = CONTEST,
    propose_above: float | None = PROPOSE_ABOVE,
    recut: bool = False,
    on: str = "test",
) -> Trial:
    """Train a scikit-learn classifier as the recipe says, mining included, and score it.

    It judges the windows that a linear template scores over `propose_above`. That template has
    ``dense``'s full training set, whatever the recipe's seed. With None the classifier judges
    every window, and only those that it accepts are listed. With `recut` it gets each window
    cut out of the picture, and not read from the HoG map.
    """
    # Without mining the scan cannot affect the fit, so all scans share one.
    scan = (None, False) if recipe.mining == "none" else (propose_above, recut)
    scorer, seconds, microseconds = _fit(classifier, recipe, *scan)
    detector = _detector(scorer, recipe, propose_above, recut)
    return Trial(detector, measure(detector, on).evaluation, seconds, microseconds)


def try_classifiers(named: Mapping[Any, Any], **options: Any) -> dict[Any, Trial]:
    """`try_classifier` for each, with the same `options`."""
    return {name: try_classifier(named[name], **options) for name in progress(named, "Classifiers")}


def trial_table(trials: Mapping[str, Trial]) -> pd.DataFrame:
    """A row of accuracy and cost for each trial."""
    rows = {
        name: {
            "AP": round(trial.evaluation.ap, 1),
            "recall at 10 FP": round(trial.evaluation.recall_at(10), 1),
            "training (s)": round(trial.seconds, 2),
            "scoring (µs a window)": round(trial.microseconds, 2),
        }
        for name, trial in trials.items()
    }
    return labelled(pd.DataFrame.from_dict(rows, orient="index"))


@cached
def _fit(
    classifier: Any, recipe: Recipe, above: float | None, recut: bool
) -> tuple[Scorer, float, float]:
    seconds = []

    def learn(features: Floats, labels: Integers) -> Detector:
        start = time.perf_counter()
        scorer = fit_scorer(classifier, features, labels, recipe.seed)
        seconds.append(time.perf_counter() - start)
        return _detector(scorer, recipe, above, recut)

    positives, negatives = training_patches(recipe)
    *_, last = training_rounds(recipe, positives, negatives, load_scenes("non-face"), learn)
    scorer, sample = last.detector.stages[0].scorer, examples(recipe, negatives[:CHUNK])[0]
    with threadpool_limits(1):
        best = min(timeit.repeat(lambda: scorer.decision_function(sample), number=1, repeat=3))
    return scorer, seconds[-1], 1e6 * best / len(sample)


def _detector(scorer: Scorer, recipe: Recipe, above: float | None, recut: bool) -> Detector:
    stage = Stage(scorer, view=Crop(recipe.size, recipe.descriptor) if recut else None)
    if above is None:
        return Detector(recipe, None, (replace(stage, threshold=0.0),))
    full = recipe.but(negatives=DENSE.negatives, balance=False, mining="none", seed=0)
    return Detector(recipe, train(full).linear, (stage,), above)
