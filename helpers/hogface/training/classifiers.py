"""Any classifier as a stage's scorer, and our two SVMs in scikit-learn's form."""

import threading
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.svm import SVC
from sklearn.utils import check_array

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

#: The log-odds that stand for a probability of exactly 1. Those of any float under 1 are less.
CERTAIN = 40.0

# A forest swaps the process's warning filters while it predicts, so two threads must take turns.
_PREDICTING = threading.Lock()


def fit_scorer(classifier: Any, features: Floats, labels: Integers, seed: int = 0) -> Scorer:
    """A fitted copy of a classifier, which scores what it takes for an object over 0.

    The `seed` fills in every scikit-learn ``random_state`` that was left open.
    """
    if isinstance(classifier, type) or not hasattr(classifier, "fit"):
        raise HogfaceError(
            f"{classifier!r} is not a classifier with fit(features, labels): make one, brackets "
            "and all, such as LogisticRegression()"
        )
    if not (hasattr(classifier, "decision_function") or hasattr(classifier, "predict_proba")):
        raise HogfaceError(
            f"{classifier!r} cannot rank windows: it needs decision_function or predict_proba"
        )
    model = clone(classifier, safe=False)
    if hasattr(model, "get_params") and hasattr(model, "set_params"):
        unset = [name for name, value in model.get_params().items() if value is None]
        model.set_params(**{name: seed for name in unset if name.endswith("random_state")})
    model.fit(features, labels)
    if hasattr(model, "decision_function"):
        _check_scores(model.decision_function, features, (), "one score for each row")
        return model
    _check_scores(model.predict_proba, features, (2,), "each row's probabilities of −1 and +1")
    return LogOdds(model)


def _check_scores(method: Any, features: Floats, each: tuple[int, ...], meaning: str) -> None:
    sample = features[:5].copy()
    scores, wanted = np.asarray(method(sample)), (len(sample), *each)
    if scores.shape != wanted:
        raise HogfaceError(
            f"a classifier's {method.__name__} must return {meaning}: for {len(sample)} rows "
            f"that is shape {wanted}, not {scores.shape}"
        )
    if np.isnan(scores.astype(float)).any():
        raise HogfaceError(f"the classifier's {method.__name__} returns NaN")


@dataclass(frozen=True, eq=False)
class LogOdds:
    """Scores a window by ``log(p / (1 − p))``, where a fitted `model` gives the probability p.

    Probabilities round to 1 long before their log-odds tie, and AP depends on the ranking.
    """

    model: Any

    def decision_function(self, features: Floats) -> Floats:
        odds = self._odds(features)
        if (rounded := odds == np.inf).any():  # in float64, p reaches 1 twice as late
            odds[rounded] = self._odds(features[rounded].astype(np.float64))
        return np.nan_to_num(odds, nan=np.nan, posinf=CERTAIN, neginf=-CERTAIN)

    def _odds(self, features: Floats) -> Floats:
        with _PREDICTING, np.errstate(divide="ignore"):
            if hasattr(self.model, "predict_log_proba"):
                logs = np.asarray(self.model.predict_log_proba(features))
            else:
                logs = np.log(self.model.predict_proba(features))
        return logs[:, 1] - logs[:, 0]


class _Svm(ClassifierMixin, BaseEstimator):
    """What scikit-learn expects of a classifier with two classes. The greater is the object."""

    def _signs(self, labels: ArrayLike) -> Integers:
        self.classes_, which = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2:
            raise HogfaceError(f"an SVM needs labels of two classes, not {len(self.classes_)}")
        return 2 * which - 1

    def predict(self, features: Floats) -> Any:
        return self.classes_[(self.decision_function(features) > 0).astype(int)]


class LinearSvm(_Svm):
    """`train_svm`, as a scikit-learn classifier.

    >>> hf.LinearSvm(lam=0.01).fit([[0], [1], [3], [4]], [-1, -1, 1, 1]).predict([[0.5], [5]])
    array([-1,  1])
    """

    def __init__(self, lam: float = 0.0025) -> None:
        self.lam = lam

    def fit(self, features: Floats, labels: Integers) -> Self:
        self.linear_ = train_svm(features, self._signs(labels), self.lam)
        return self

    def decision_function(self, features: Floats) -> Floats:
        return self.linear_.decision_function(np.asarray(features))


class RbfSvm(_Svm):
    """An SVM with the kernel ``exp(−gamma · ‖a − b‖²)``.

    It is scikit-learn's ``SVC(kernel="rbf")`` with no approximation. That class computes the
    kernel a pair of rows at a time, and this one by matrix products, which is far quicker.
    `gamma` defaults to one over the mean squared distance between the training examples.

    >>> hf.RbfSvm(gamma=1).fit([[0], [2], [2], [4]], [-1, 1, 1, -1]).predict([[2.1], [4.1]])
    array([ 1, -1])
    """

    def __init__(self, gamma: float | None = None, C: float = 1.0) -> None:
        self.gamma, self.C = gamma, C

    def fit(self, features: Floats, labels: Integers) -> Self:
        features = check_array(features, dtype=[np.float64, np.float32])
        count, labels = len(features), self._signs(labels)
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
        self.dual_coef_ = solved.dual_coef_[0].astype(features.dtype)
        self.bias_ = float(solved.intercept_[0])
        return self

    def decision_function(self, features: Floats) -> Floats:
        kernel = rbf_kernel(np.asarray(features), self.support_vectors_, self.gamma_)
        return kernel @ self.dual_coef_ + self.bias_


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
