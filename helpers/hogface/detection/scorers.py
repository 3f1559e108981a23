"""The classifiers that can be saved in a model file: a linear one, and a small neural network."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .._support.arrays import Floats
from .layers import convolve, pool


class Scorer(Protocol):
    """Anything that gives each row of features a score: the higher, the more like the object."""

    def decision_function(self, features: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Linear:
    """The score ``weights · features + bias``."""

    weights: Floats
    bias: float = 0.0

    def decision_function(self, features: Floats) -> Floats:
        return features @ self.weights.ravel() + self.bias

    def __repr__(self) -> str:
        return f"Linear({self.weights.size:,} weights, bias {self.bias:.3f})"


@dataclass(frozen=True, eq=False)
class Network:
    """Linear layers with ``max(0, ·)`` between them. The last layer's first output is the score.

    A dense layer's `weights` are ``(inputs, outputs)``; with only those, this is a multi-layer
    perceptron. The first layers may instead slide small filters, ``(height, width, channels,
    count)``, over the window's map of ``(rows, columns)`` `cells`. `pools` has, for each such
    layer, the side of the squares in which only the strongest response is kept.
    """

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    cells: tuple[int, int] = (1, 1)
    pools: tuple[int, ...] = ()

    def layers(self, features: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Each layer's input, its responses, and its output, with the windows on the last axis."""
        values, count = features.T, len(features)
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            if depth < len(self.pools):
                inputs = values if depth else values.reshape(*self.cells, weights.shape[2], count)
                responses = convolve(inputs, weights)
                values = pool(responses, self.pools[depth]) + biases[:, None]
            else:
                inputs = values.reshape(len(weights), count)
                responses = (inputs.T @ weights).T
                values = responses + biases[:, None]
            if depth < len(self.weights) - 1:
                np.maximum(values, 0, out=values)
            yield inputs, responses, values

    def predict(self, features: Floats) -> Floats:
        """Every output, ``(n, outputs)``."""
        *_, (_, _, outputs) = self.layers(features)
        return outputs.T

    def decision_function(self, features: Floats) -> Floats:
        return self.predict(features)[:, 0]

    def __repr__(self) -> str:
        count = sum(weights.size for weights in self.weights)
        return f"Network({len(self.weights)} layers, {count:,} weights)"
