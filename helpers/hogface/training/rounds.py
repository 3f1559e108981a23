"""From patches to a detector: describe them, fit, mine the mistakes, and fit again."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from .._support.arrays import Floats, Integers, Pixels
from .._support.threads import in_threads
from ..detection.detector import Detector
from ..detection.recipe import Recipe, require_recipe
from ..detection.stages import Stage
from ..formats.scenes import Scene
from ..vision.hog import as_patches
from .mining import MOST_MINED, Mined, hard_negatives
from .sampling import check_room, margin_of, resample
from .svm import train_svm

#: A recipe's own classifier sees the windows that the template scores over this.
PROPOSE_ABOVE = -0.5

#: Turns features and labels into a detector.
Learner = Callable[[Floats, Integers], Detector]


@dataclass(frozen=True, eq=False)
class Round:
    """A detector, and the hard negatives that were mined just before it was trained."""

    detector: Detector
    mined: Mined | None


def examples(
    recipe: Recipe, positives: Pixels, *negatives: Pixels | Mined
) -> tuple[Floats, Integers]:
    """The features of all the patches as one matrix, and their labels: +1, then −1.

    A patch that is larger than the window has its outer cells trimmed off.

    >>> features, labels = hf.examples(hf.DENSE, hf.load_faces()[:2], [image[:36, :36]])
    >>> features.shape, labels.tolist()
    ((3, 1116), [1, 1, -1])
    """
    require_recipe(recipe)
    given = (
        group.patches if isinstance(group, Mined) else group for group in (positives, *negatives)
    )
    groups = [as_patches(group) for group in given if len(group)]
    count = sum(map(len, groups))
    check_room(recipe, count)
    features = np.empty((count, math.prod(recipe.shape)), np.float32)
    chunks = [group[i : i + 256] for group in groups for i in range(0, len(group), 256)]
    starts = np.cumsum([0, *map(len, chunks)])

    def describe(index: int) -> None:
        trim = margin_of(chunks[index], recipe) // recipe.cell_size
        rows = slice(starts[index], starts[index + 1])
        features[rows] = recipe.descriptor.describe(chunks[index], trim)

    list(in_threads(describe, range(len(chunks))))
    return features, np.where(np.arange(len(features)) < len(positives), 1, -1)


def fit_detector(recipe: Recipe, features: Floats, labels: Integers) -> Detector:
    """A linear SVM as the template, and after it the recipe's own classifier if it has one."""
    template = train_svm(features, labels, recipe.lam, recipe.seed)
    if recipe.classifier is None:
        return Detector(recipe, template)
    from .classifiers import fit_scorer  # scikit-learn takes a second to load

    stage = Stage(fit_scorer(recipe.classifier, features, labels, recipe.seed))
    return Detector(recipe, template, (stage,), propose_above=PROPOSE_ABOVE)


def training_rounds(
    recipe: Recipe,
    positives: Pixels,
    negatives: Pixels,
    scenes: Sequence[Scene],
    learn: Learner | None = None,
) -> Iterator[Round]:
    """Train, then mine `scenes` and train again as often as the recipe says.

    `learn` defaults to `fit_detector`. What is mined in one round is kept for the later ones.
    """
    learn = learn or partial(fit_detector, recipe)
    detector = learn(*examples(recipe, positives, negatives))
    yield Round(detector, None)

    random, half = np.random.default_rng([recipe.seed, 2]), max(len(negatives) // 2, 1)
    hard: list[Pixels] = []
    for _ in range(recipe.mining_rounds if recipe.mining != "none" else 0):
        mined = hard_negatives(
            detector.but(step=1),
            scenes,
            recipe.mining_threshold,
            limit=half if recipe.mining == "replace" else MOST_MINED,
            per_picture=recipe.mining_top if recipe.mining == "top" else None,
            suppress=recipe.mining != "add",
            margin=margin_of(positives, recipe),  # cut as the positives were
        )
        if len(mined):  # otherwise there is nothing new to learn
            hard.append(mined.patches)
            easy, added = negatives, np.concatenate(hard)
            if recipe.mining == "replace":
                easy = resample(easy, len(easy) - half, random)
                added = resample(added, half, random)
            detector = learn(*examples(recipe, positives, easy, added))
        yield Round(detector, mined)
