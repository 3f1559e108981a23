"""Any scikit-learn classifier as a stage's scorer, and our two SVMs in scikit-learn's form."""

import threading
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.svm import SVC

from .._support.arrays import Floats, Integers
from .._support.errors import HogfaceError
from ..detection.scorers import Scorer
from .svm import train_svm

#: The most examples that an `RbfSvm` takes. Their kernel matrix is then 2 GB.
MAX_EXAMPLES = 16_000

#: Rows of that matrix that are computed at a time.
ROWS = 1024

#: A kernel's exponent stops here, at 1e-26: processors are very slow on still smaller floats.
LOWEST_EXPONENT = -60

# A forest swaps the process's warning filters while it predicts, so two threads must take turns.
_PREDICTING = threading.Lock()


def fit_scorer(classifier: Any, features: Floats, labels: Integers, seed: int = 0) -> Scorer:
    """A fitted copy of a scikit-learn classifier, which scores what it takes for an object over 0.

    The `seed` fills in every ``random_state`` that was left open.
    """
    if isinstance(classifier, type) or not hasattr(classifier, "get_params"):
        raise HogfaceError(
            f"{classifier!r} is not a scikit-learn classifier: make one, brackets and all, "
            "such as LogisticRegression()"
        )
    if not (hasattr(classifier, "decision_function") or hasattr(classifier, "predict_proba")):
        raise HogfaceError(
            f"{classifier!r} cannot rank windows: it needs decision_function or predict_proba"
        )
    model = clone(classifier)
    unset = [name for name, value in model.get_params().items() if value is None]
    model.set_params(**{name: seed for name in unset if name.endswith("random_state")})
    model.fit(features, labels)
    return model if hasattr(model, "decision_function") else Probability(model)


@dataclass(frozen=True, eq=False)
class Probability:
    """Scores a window by a fitted `model`'s probability that it is an object, less one half."""

    model: Any

    def decision_function(self, features: Floats) -> Floats:
        with _PREDICTING:
            return self.model.predict_proba(features)[:, 1] - 0.5


class LinearSvm(ClassifierMixin, BaseEstimator):
    """`train_svm`, as a scikit-learn classifier."""

    def __init__(self, lam: float = 0.0025) -> None:
        self.lam = lam

    def fit(self, features: Floats, labels: Integers) -> Self:
        self.linear_ = train_svm(features, labels, self.lam)
        return self

    def decision_function(self, features: Floats) -> Floats:
        return self.linear_.decision_function(features)


class RbfSvm(ClassifierMixin, BaseEstimator):
    """An SVM with the kernel ``exp(−gamma · ‖a − b‖²)``, for labels of +1 and −1.

    It is scikit-learn's ``SVC(kernel="rbf")`` with no approximation. That class computes the
    kernel a pair of rows at a time, and this one by matrix products, which is far quicker.
    `gamma` defaults to one over the mean squared distance between the training examples.
    """

    def __init__(self, gamma: float | None = None, C: float = 1.0) -> None:
        self.gamma, self.C = gamma, C

    def fit(self, features: Floats, labels: Integers) -> Self:
        count = len(features)
        if count > MAX_EXAMPLES:
            raise HogfaceError(
                f"an exact RBF SVM compares every pair of examples, which for {count:,} takes "
                f"{8e-9 * count**2:.1f} GB: use at most {MAX_EXAMPLES:,}"
            )
        self.gamma_ = 0.5 / float(features.var(axis=0).sum()) if self.gamma is None else self.gamma
        if not (self.gamma_ > 0 and self.C > 0):
            raise HogfaceError(f"gamma and C must be above 0, not {self.gamma_} and {self.C}")
        kernel = np.empty((count, count))
        for start in range(0, count, ROWS):  # it is symmetric, so half of it is enough
            stop = start + ROWS
            block = rbf_kernel(features[start:stop], features[:stop], self.gamma_)
            kernel[start:stop, :stop], kernel[:stop, start:stop] = block, block.T
        np.fill_diagonal(kernel, 1)  # a large gamma would magnify the rounding errors there
        solved = SVC(C=self.C, kernel="precomputed").fit(kernel, labels)
        self.support_vectors_ = features[solved.support_]
        self.pulls_ = solved.dual_coef_[0].astype(features.dtype)
        self.bias_ = float(solved.intercept_[0])
        return self

    def decision_function(self, features: Floats) -> Floats:
        return rbf_kernel(features, self.support_vectors_, self.gamma_) @ self.pulls_ + self.bias_


def squared_distances(first: Floats, second: Floats) -> Floats:
    """``‖a − b‖² = ‖a‖² + ‖b‖² − 2 a·b`` for each row ``a`` of `first` and ``b`` of `second`."""
    distances = (-2 * first) @ second.T
    distances += np.einsum("ij,ij->i", first, first)[:, None]
    distances += np.einsum("ij,ij->i", second, second)
    return distances


def rbf_kernel(first: Floats, second: Floats, gamma: float) -> Floats:
    """``exp(−gamma · ‖a − b‖²)`` for each row ``a`` of `first` and ``b`` of `second`."""
    exponents = squared_distances(first, second)
    exponents *= -gamma
    return np.exp(exponents.clip(LOWEST_EXPONENT, 0, out=exponents), out=exponents)
