"""A linear support vector machine, solved by dual coordinate descent (Hsieh et al. 2008).

This is the method of scikit-learn's ``LinearSVC``, which the tests compare it with. That class
copies the features at 24 bytes a number, 3.6 GB for 3 px cells, and ``SGDClassifier`` stops far
from the optimum when λ is small. These loops read the float32 features where they lie.
"""

import numpy as np
from numpy.typing import ArrayLike

from .._support.arrays import Floats, Integers
from .._support.compiling import contiguous, kernel
from .._support.errors import HogfaceError
from .._support.threads import checkpoint
from ..detection.scorers import Linear

#: The bias is the weight of one more feature with this constant value. The features are centred,
#: so the bias is small, and with a constant this large λ hardly penalises it.
CONSTANT = 3.0

#: Training stops once no example is further than this from where the optimum would have it...
TOLERANCE = 0.02

#: ...or once the examples have been visited so many times each, on average.
MAX_PASSES = 100


def train_svm(features: Floats, labels: ArrayLike, lam: float = 0.0025, seed: int = 0) -> Linear:
    """Minimise ``lam/2 · ‖w‖² + mean(max(0, 1 − y · (w·x + b)))``.

    `features` has a row ``x`` for each example, and `labels` is ``y``: +1 for an object, −1 for
    anything else. The `seed` only sets the order in which the examples are visited.

    >>> linear = hf.train_svm([[0], [1], [3], [4]], [-1, -1, 1, 1])
    >>> (linear.decision_function(np.array([[0.5], [5]])) > 0).tolist()
    [False, True]
    """
    rows = contiguous(np.asarray(features, np.float32))
    signs = np.where(np.asarray(labels) > 0, 1.0, -1.0)
    if rows.ndim != 2 or signs.shape != (len(rows),):
        raise HogfaceError(f"{signs.size} labels do not fit features of shape {rows.shape}")
    if len(set(signs)) < 2:
        raise HogfaceError("an SVM needs both positive and negative examples")
    if not lam > 0:
        raise HogfaceError(f"lam must be above 0, not {lam}")
    mean = rows.mean(axis=0)
    if not np.isfinite(mean).all():
        raise HogfaceError("the features hold NaN or infinity")

    random = np.random.default_rng(seed)
    weights, alphas = np.zeros(len(mean) + 1, np.float32), np.zeros(len(rows))
    everyone = active = np.arange(len(rows))
    visits, limit = 0, 1 / (lam * len(rows))
    while visits < MAX_PASSES * len(rows):
        checkpoint()
        active, errors = random.permutation(active), np.empty(len(active))
        _descend(rows, mean, signs, active, limit, alphas, weights, errors)
        visits += len(active)
        if errors.max() > TOLERANCE:
            # Most examples are far from the margin and will stay so: leave them out for now.
            active = active[errors > -0.5 * min(errors.max(), 1)]
        elif len(active) < len(rows):
            active = everyone
        else:
            break
    return Linear(weights[:-1], float(weights[-1] * CONSTANT - (weights[:-1] * mean).sum()))


@kernel
def _descend(
    rows: Floats,
    mean: Floats,
    signs: Floats,
    order: Integers,
    limit: float,
    alphas: Floats,
    weights: Floats,
    errors: Floats,
) -> None:
    """Visit the examples in `order`, and give each the dual coefficient that puts it on the margin.

    The weights are always ``Σ alpha · y · x``, with each alpha between 0 and `limit`. `errors`
    gets each example's distance from the margin, negative if it is rightly there.
    """
    for visit in range(len(order)):
        example = order[visit]
        row, score, length = rows[example], np.float32(0), np.float32(0)
        for k in range(len(row)):
            score += weights[k] * (row[k] - mean[k])
            length += (row[k] - mean[k]) * (row[k] - mean[k])
        shortfall = 1 - signs[example] * (score + weights[-1] * CONSTANT)
        alpha = min(max(alphas[example] + shortfall / (length + CONSTANT**2), 0.0), limit)
        change = np.float32((alpha - alphas[example]) * signs[example])
        errors[visit] = abs(shortfall) if change != 0 else -abs(shortfall)
        if change != 0:
            alphas[example] = alpha
            for k in range(len(row)):
                weights[k] += change * (row[k] - mean[k])
            weights[-1] += change * CONSTANT
