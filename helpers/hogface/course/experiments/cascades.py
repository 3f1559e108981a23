"""Cascades trained on the workbook's data: what each stage lets through, and what a scan costs."""

import math
import time
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..._support.arrays import Pixels
from ..._support.errors import require_whole
from ..._support.progress import progress
from ...detection.detector import Detector
from ...detection.recipe import Recipe
from ...detection.scorers import Linear
from ...training.linear_cascade import Cascade, cascade_stages
from ..datasets.loading import load_scenes
from ..datasets.patches import training_patches
from .cache import cached
from .recall import proposal_recall
from .sweeps import labelled

#: A scan is timed so many times, and each picture's best time counts.
REPEATS = 2


@cached
def linear_cascade(
    recipe: Recipe, stages: int | Sequence[int | None] = 2, lose: float = 0.001
) -> Cascade:
    """A cascade of so many linear `stages`, each of which may `lose` that share of its faces.

    `stages` may also list the most weights that each stage may use, with None for all.
    """
    if not isinstance(stages, Sequence):
        require_whole("stages", stages, 1)
        stages = [None] * stages
    patches = training_patches(recipe)
    trained = cascade_stages(recipe, *patches, load_scenes("non-face"), stages, lose)
    return Cascade(recipe, tuple(progress(trained, "Stages", len(stages))))


def funnel(cascade: Cascade, on: str = "test") -> pd.DataFrame:
    """For each stage: its weights, and the windows and faces of those scenes left after it."""
    every = proposal_recall(_blank(cascade.recipe), -math.inf, on)
    rows = [(0, 0, every.windows, every.ceiling)]
    for number, stage in enumerate(progress(cascade.stages, "Stages"), 1):
        left = proposal_recall(cascade.detector(number), 0.0, on)
        weights = int(np.count_nonzero(stage.linear.weights))
        rows.append((number, weights, left.windows, left.ceiling))
    table = pd.DataFrame(rows, columns=["stage", "weights", "windows left", "faces left (%)"])
    return labelled(table.round(1))


def time_split(named: Mapping[str, Detector], on: str = "test") -> pd.DataFrame:
    """Each detector's seconds on one core, split into computing the HoG maps and scoring them.

    The features' share is timed by a scan with a template of zeros, which cost nothing to apply.
    """
    rows = {}
    for name, detector in progress(named.items(), "Timing"):
        features = _seconds(_blank(detector.recipe), on)
        rows[name] = {"features": features, "scoring": max(_seconds(detector, on) - features, 0)}
    return labelled(pd.DataFrame.from_dict(rows, orient="index").round(2))


def _blank(recipe: Recipe) -> Detector:
    """A detector that scans as the recipe says, and gives every window a score of −1."""
    return Detector(recipe, Linear(np.zeros(math.prod(recipe.shape), np.float32), -1.0))


@cached
def _seconds(detector: Detector, on: str) -> float:
    def once(image: Pixels) -> float:
        start = time.perf_counter()
        detector.candidates(image, threads=1)
        return time.perf_counter() - start

    return sum(min(once(scene.image) for _ in range(REPEATS)) for scene in load_scenes(on))
