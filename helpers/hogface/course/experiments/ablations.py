"""Control experiments: trainings that differ from a recipe's in one way that it cannot express."""

import numpy as np
from sklearn.linear_model import SGDClassifier

from ..._support.errors import HogfaceError, require_whole
from ...detection.detector import Detector
from ...detection.recipe import Recipe
from ...detection.scorers import Linear
from ...training.augmentation import with_mirrors
from ...training.mining import hard_negatives
from ...training.rounds import examples
from ...training.svm import train_svm
from ..datasets.loading import framed_portraits, load_scenes
from ..datasets.patches import training_patches
from .cache import cached
from .runs import train


@cached
def train_again(recipe: Recipe, order: int, passes: int | None = None) -> Detector:
    """Train on the recipe's own unmined examples, visited in the random order of seed `order`.

    With `passes`, the solver is stochastic gradient descent, stopped after so many passes over
    the examples. Otherwise it is the workbook's, which runs to the optimum.
    """
    require_whole("order", order, 0)
    features, labels = examples(recipe, *training_patches(recipe))
    if passes is None:
        return Detector(recipe, train_svm(features, labels, recipe.lam, order))
    require_whole("passes", passes, 1)
    solver = SGDClassifier(alpha=recipe.lam, max_iter=passes, tol=None, random_state=order)
    solver.fit(features, labels)
    return Detector(recipe, Linear(solver.coef_[0].astype(np.float32), float(solver.intercept_[0])))


@cached
def train_from_map(recipe: Recipe) -> Detector:
    """One round of the ``"top"`` policy, with the mined windows' features read from their scenes'
    HoG maps. `train` cuts those windows out and describes each alone, as it does the faces."""
    if (recipe.mining, recipe.mining_rounds) != ("top", 1):
        raise HogfaceError('this control needs a recipe with mining="top" and one round')
    mined = hard_negatives(
        train(recipe.but(mining="none", step=1)),
        load_scenes("non-face"),
        recipe.mining_threshold,
        per_picture=recipe.mining_top,
        margin=recipe.halo,
    ).patches
    features, labels = examples(recipe, *training_patches(recipe), mined)
    return Detector(recipe, train_svm(features, labels, recipe.lam, recipe.seed))


@cached
def train_framed(recipe: Recipe, box: tuple[float, float, float, float]) -> Detector:
    """Train without mining, with this `box` of every LFW portrait as the only positives."""
    faces = framed_portraits(box, recipe.size)
    faces = with_mirrors(faces) if recipe.mirror else faces
    features, labels = examples(recipe, faces, training_patches(recipe)[1])
    return Detector(recipe, train_svm(features, labels, recipe.lam, recipe.seed))
