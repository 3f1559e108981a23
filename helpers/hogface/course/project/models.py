"""Looking inside a model of the student's choosing, as far as that can be done."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ..._support.arrays import Floats


def _parts(model: Any, depth: int = 4) -> Iterator[Any]:
    """The model, and whatever its tuples, dictionaries and attributes hold."""
    yield model
    if isinstance(model, Mapping):
        inside = list(model.values())
    elif isinstance(model, tuple | list):
        inside = list(model)
    else:
        inside = list(getattr(model, "__dict__", {}).values())
        with suppress(AttributeError):  # scikit-learn's SVC computes this when it is asked
            inside.append(model.coef_)
    if depth:
        for part in inside[:40]:
            yield from _parts(part, depth - 1)


def weights_in(model: Any, width: int) -> list[Floats]:
    """Each array in the model that has a number for every feature, and perhaps one more."""
    arrays = (part for part in _parts(model) if isinstance(part, np.ndarray))
    return [a.ravel()[:width] for a in arrays if a.dtype.kind == "f" and 0 <= a.size - width <= 1]


def numbers_in(model: Any) -> list[float]:
    """Each lone number in the model. One of them may be a bias."""
    return [
        np.asarray(part).item()
        for part in _parts(model)
        if isinstance(part, float | np.floating | np.ndarray) and np.size(part) == 1
        if np.asarray(part).dtype.kind == "f"
    ]


def separation(higher: Floats, lower: Floats) -> float:
    """The chance that a score from `higher` beats one from `lower`: 0.5 if they are alike."""
    ranked = np.sort(lower)
    beaten = np.searchsorted(ranked, higher, "left") + np.searchsorted(ranked, higher, "right")
    return float(beaten.mean() / (2 * len(lower)))


def some(rows: np.ndarray, count: int = 400) -> np.ndarray:
    """Up to `count` rows, spread evenly."""
    return rows[:: -(-len(rows) // count)]


def template_in(model: Any, positives: Floats, negatives: Floats) -> Floats | None:
    """The weights in the model that best tell the examples apart, if it has any."""
    faces, others = some(positives), some(negatives)
    candidates = weights_in(model, positives.shape[1])
    return max(candidates, key=lambda w: separation(faces @ w, others @ w), default=None)


def scorer_in(model: Any, positives: Floats, negatives: Floats) -> Callable[..., Floats] | None:
    """A way to score rows of features with the model, if one can be found."""
    for part in _parts(model):
        for method in ("decision_function", "predict_proba"):
            with suppress(Exception):  # it may lack the method, or want other features

                def score(rows: Floats, call: Any = getattr(part, method)) -> Floats:  # noqa: B008
                    return np.asarray(call(rows)).reshape(len(rows), -1)[:, -1]

                score(positives[:2])
                return score
    weights = template_in(model, positives, negatives)
    return None if weights is None else lambda rows: rows @ weights
