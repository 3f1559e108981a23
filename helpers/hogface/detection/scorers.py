"""What scores a window: anything with a ``decision_function``, such as a linear template."""

from dataclasses import dataclass
from typing import Protocol

from .._support.arrays import Floats


class Scorer(Protocol):
    """Anything that gives each row of features a score: the higher, the more like the object."""

    def decision_function(self, features: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Linear:
    """The score ``weights · features + bias``.

    >>> hf.Linear(np.array([1.0, -2.0]), bias=0.5).decision_function(np.array([[3.0, 1.0]]))
    array([1.5])
    """

    weights: Floats
    bias: float = 0.0

    def decision_function(self, features: Floats) -> Floats:
        return features @ self.weights.ravel() + self.bias

    def __repr__(self) -> str:
        return f"Linear({self.weights.size:,} weights, bias {self.bias:.3f})"
