"""From patches to a detector: describe them, fit, mine the mistakes, and fit again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Floats, Integers, Pixels
from .._support.errors import HogfaceError
from .._support.threads import in_threads
from ..course.datasets.patches import resample
from ..detection.detector import Detector
from ..detection.recipe import Recipe
from ..formats.scenes import Scene
from .mining import MOST_MINED, Mined, hard_negatives
from .svm import train_svm

#: The most memory that the features of a training set may take, in bytes.
MAX_BYTES = 4e9

#: Turns features and labels into a detector.
Learner = Callable[[Floats, Integers], Detector]


@dataclass(frozen=True, eq=False)
class Round:
    """A detector, and the hard negatives that were mined just before it was trained."""

    detector: Detector
    mined: Mined | None


def examples(recipe: Recipe, positives: Pixels, *negatives: Pixels) -> tuple[Floats, Integers]:
    """The features of all the patches as one matrix, and their labels: +1, then −1.

    A patch that is larger than the window has its outer cells trimmed off.
    """
    groups = [positives, *negatives]
    shape = sum(map(len, groups)), int(np.prod(recipe.shape))
    if 4 * shape[0] * shape[1] > MAX_BYTES:
        raise HogfaceError(
            f"{shape[0]:,} examples of {shape[1]:,} features would take over {MAX_BYTES / 1e9:.0f} "
            "GB: use fewer examples, larger cells or a smaller window"
        )
    features = np.empty(shape, np.float32)
    chunks = [group[i : i + 256] for group in groups for i in range(0, len(group), 256)]
    starts = np.cumsum([0, *map(len, chunks)])

    def describe(index: int) -> None:
        trim = _spare_cells(recipe, chunks[index])
        features[starts[index] : starts[index + 1]] = recipe.hog.describe(chunks[index], trim)

    list(in_threads(describe, range(len(chunks))))
    return features, np.where(np.arange(len(features)) < len(positives), 1, -1)


def _spare_cells(recipe: Recipe, patches: Pixels) -> int:
    """How many cells the patches have beyond the window, on every side."""
    if patches.ndim == 3:
        spare = (patches.shape[1] - recipe.size[1]) // (2 * recipe.cell_size)
        inner = tuple(recipe.hog.cells(side) - 2 * spare for side in patches.shape[1:])
        if spare >= 0 and inner == recipe.shape[:2]:
            return spare
    raise HogfaceError(
        f"patches of shape {patches.shape[1:]} do not fit a window {recipe.size[1]} px high and "
        f"{recipe.size[0]} px wide: cut them with the same recipe"
    )


def training_rounds(
    recipe: Recipe,
    positives: Pixels,
    negatives: Pixels,
    scenes: Sequence[Scene],
    learn: Learner | None = None,
) -> Iterator[Round]:
    """Train, then mine `scenes` and train again as often as the recipe says.

    `learn` defaults to the linear SVM. What is mined in one round is kept for the later ones.
    """

    def linear_svm(features: Floats, labels: Integers) -> Detector:
        return Detector(recipe, train_svm(features, labels, recipe.lam, recipe.seed))

    learn = learn or linear_svm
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
            margin=(positives.shape[1] - recipe.size[1]) // 2,  # cut as the positives were
        )
        if len(mined):  # otherwise there is nothing new to learn
            hard.append(mined.patches)
            easy, added = negatives, np.concatenate(hard)
            if recipe.mining == "replace":
                easy = resample(easy, len(easy) - half, random)
                added = resample(added, half, random)
            detector = learn(*examples(recipe, positives, easy, added))
        yield Round(detector, mined)
