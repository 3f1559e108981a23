"""A cascade of linear stages, after Viola and Jones 2001 and Wu et al. 2008.

Each stage is an SVM, trained on the faces and the non-face windows that pass the stages before
it. Its bias is then shifted, so that a set share of those faces score under 0 and are lost.

Unlike the papers, this uses HoG and an SVM in place of rectangle features and boosting.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Floats, Integers, Pixels
from .._support.errors import HogfaceError, require_whole
from ..detection.detector import Detector
from ..detection.recipe import Recipe
from ..detection.scorers import Linear
from ..detection.stages import Crop, Stage
from ..formats.scenes import Scene
from .mining import hard_negatives
from .rounds import examples
from .sampling import margin_of
from .svm import train_svm

#: A stage gets at least this share of the first stage's number of negatives. If too few windows
#: survive, the negatives of the stage before make up the rest.
FEWEST = 0.1


@dataclass(frozen=True, eq=False)
class TrainedStage:
    """A stage's `linear` scorer, and how many `faces` and `survivors` it was trained on."""

    linear: Linear
    faces: int
    survivors: int


@dataclass(frozen=True, eq=False)
class Cascade:
    """The `stages` that were trained with a `recipe`, in order."""

    recipe: Recipe
    stages: tuple[TrainedStage, ...]

    def detector(self, stages: int | None = None, recut: bool = False) -> Detector:
        """The detector made of the first so many `stages`, or of all.

        The last of them gives the score, and the detector's threshold of 0 is its cut, so a PR
        curve can go below that. With `recut`, the stages after the first cut each window out of
        the picture, and do not read the HoG map.
        """
        stages = len(self.stages) if stages is None else stages
        require_whole("stages", stages, 1, len(self.stages))
        first, *later = (stage.linear for stage in self.stages[:stages])
        view = Crop(self.recipe.size, self.recipe.descriptor) if recut else None
        chain = (Stage(one, -math.inf if one is later[-1] else 0.0, view) for one in later)
        return Detector(self.recipe, first, tuple(chain), propose_above=0.0)

    def passes(self, patches: Pixels) -> Floats:
        """The share of the patches that is left after each stage."""
        features = examples(self.recipe, patches)[0]
        passed = [stage.linear.decision_function(features) > 0 for stage in self.stages]
        return np.logical_and.accumulate(passed).mean(axis=1)


def cascade_stages(
    recipe: Recipe,
    positives: Pixels,
    negatives: Pixels,
    scenes: Sequence[Scene],
    weights: Sequence[int | None],
    lose: float = 0.01,
) -> Iterator[TrainedStage]:
    """Train one stage for each of `weights`: the most that it may use, or None for all.

    The first stage learns from `negatives`. Each later one learns from the survivors in `scenes`:
    the highest-scoring ones, if there are more of them than that.
    """
    if not 0 <= lose < 1:
        raise HogfaceError(f"lose is a share of the faces, from 0 to under 1, not {lose}")
    if recipe.classifier is not None:
        raise HogfaceError("every stage of this cascade is a linear SVM: leave the classifier out")
    if not weights:
        raise HogfaceError("a cascade needs at least one stage")
    for count in weights:
        if count is not None:
            require_whole("a stage's number of weights", count, 1)

    most, fewest = len(negatives), math.ceil(FEWEST * len(negatives))
    margin = margin_of(negatives, recipe)
    negatives = np.random.default_rng([recipe.seed, 3]).permutation(negatives)
    stages: tuple[TrainedStage, ...] = ()
    survivors = negatives
    for count in weights:
        if stages:
            so_far = Cascade(recipe, stages).detector()
            mined = hard_negatives(so_far, scenes, limit=most, suppress=False, margin=margin)
            survivors = mined.patches
            negatives = np.concatenate([survivors, negatives[: max(fewest - len(survivors), 0)]])
        features, labels = examples(recipe, positives, negatives)
        faces = features[: len(positives)]
        linear = shifted_to_lose(_sparse_svm(features, labels, count, recipe), faces, lose)
        stages += (TrainedStage(linear, len(positives), len(survivors)),)
        positives = positives[linear.decision_function(faces) > 0]
        yield stages[-1]


def shifted_to_lose(linear: Linear, faces: Floats, lose: float) -> Linear:
    """`linear` with the bias at which that share of the `faces` scores under 0."""
    cut = np.quantile(linear.decision_function(faces), lose)
    return Linear(linear.weights, linear.bias - float(cut) + 1e-5)  # a face on the cut passes


def _sparse_svm(features: Floats, labels: Integers, count: int | None, recipe: Recipe) -> Linear:
    """An SVM on only the `count` features to which an SVM on all gives the largest weights."""
    full = train_svm(features, labels, recipe.lam, recipe.seed)
    if count is None:
        return full
    chosen = np.argsort(-abs(full.weights), kind="stable")[:count]
    small = train_svm(features[:, chosen], labels, recipe.lam, recipe.seed)
    weights = np.zeros_like(full.weights)
    weights[chosen] = small.weights
    return Linear(weights, small.bias)
