"""Training a small neural network to score a window and to correct its box.

scikit-learn's ``MLPClassifier`` has the same optimiser, Adam (Kingma and Ba 2015). But it has no
filters, and cannot learn a box from the positives alone while it learns a score from everything.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._support.arrays import Floats, Mask
from .._support.compiling import kernel
from .._support.errors import HogfaceError
from ..detection.layers import pool, strips
from ..detection.scorers import Network

#: Moves are small numbers. They are learned in units of this, so that they weigh like the score.
MOVE_UNIT = 0.12

#: How much a wrong move counts beside a wrong score.
MOVE_WEIGHT = 0.3


@dataclass(frozen=True)
class Filters:
    """A layer of `count` filters of `side` × `side` cells, pooled over `pool` × `pool` places."""

    count: int
    side: int
    pool: int = 1

    def places(self, cells: int) -> int:
        """How many outputs the layer has along a side of so many `cells`."""
        places = cells - self.side + 1
        if places < 1 or places % self.pool:
            raise HogfaceError(
                f"{self} does not fit a side of {cells} cells: the filter has {max(places, 0)} "
                f"places there, and needs a multiple of {self.pool} that is above 0"
            )
        return places // self.pool


class NetworkLearner:
    """A network that is being trained, one batch at a time.

    `sample` is some typical windows, ``(n, rows, columns, channels)``, which give each channel's
    mean and spread. `hidden` has the layers of `Filters`, then the widths of the dense layers.
    `decay` pulls every weight towards zero.
    """

    def __init__(
        self,
        sample: Floats,
        hidden: Sequence[Filters | int],
        decay: float,
        random: np.random.Generator,
    ) -> None:
        _, rows, columns, channels = sample.shape
        self.mean, self.decay, self.steps = sample.mean(axis=(0, 1, 2)), decay, 0
        self.gain = np.float32(1 / (sample - self.mean).std())
        self._means = np.tile(self.mean, rows * columns)
        weights, cells = [], (rows, columns)
        for layer in [*hidden, 4]:
            shape: tuple[int, ...]
            if isinstance(layer, Filters):
                shape = layer.side, layer.side, channels, layer.count
                rows, columns = layer.places(rows), layer.places(columns)
            else:
                shape, rows, columns = (rows * columns * channels, layer), 1, 1
            weights.append(random.standard_normal(shape, np.float32) / math.prod(shape[:-1]) ** 0.5)
            channels = shape[-1]
        biases = [np.zeros(layer.shape[-1], np.float32) for layer in weights]
        pools = tuple(layer.pool for layer in hidden if isinstance(layer, Filters))
        #: The network for standardised features, whose arrays change in place.
        self.inner = Network(tuple(weights), tuple(biases), cells, pools)
        self._moments = [np.zeros((2, values.size), np.float32) for values in weights + biases]

    def learn(self, features: Floats, positive: Mask, moves: Floats, rate: float) -> Floats:
        """Take one step of size `rate` on a batch. Returns each window's error, from 0 to 1."""
        errors, gradients = self.gradients((features - self._means) * self.gain, positive, moves)
        self.steps += 1
        settled = (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        every = self.inner.weights + self.inner.biases
        for values, gradient, moments in zip(every, gradients, self._moments, strict=True):
            shrink = np.float32(1 - rate * self.decay * (values.ndim > 1))
            _adam(values.ravel(), gradient.ravel(), *moments, np.float32(rate * settled), shrink)
        return errors

    def gradients(
        self, standardised: Floats, positive: Mask, moves: Floats
    ) -> tuple[Floats, list[Floats]]:
        """Each window's error, and the loss's gradient for the weights and then for the biases.

        The loss is the logistic loss of the score plus, for a positive, Huber's loss of its move.
        """
        layers = list(self.inner.layers(standardised))
        outputs = layers[-1][2]
        slope = np.empty_like(outputs)
        slope[0] = (1 + np.tanh(outputs[0] / 2)) / 2 - positive
        slope[1:] = MOVE_WEIGHT * (outputs[1:] - moves.T / MOVE_UNIT).clip(-1, 1) * positive
        errors, slope = abs(slope[0]), slope / len(positive)

        for_weights: list[Floats] = []
        for_biases: list[Floats] = []
        for depth, (inputs, responses, values) in reversed(list(enumerate(layers))):
            weights, slope = self.inner.weights[depth], slope.reshape(values.shape)
            for_biases.append(slope.reshape(-1, *values.shape[-2:]).sum(axis=0).sum(axis=1))
            if weights.ndim == 2:
                for_weights.append(inputs @ slope.T)
                slope = weights @ slope if depth else slope
            else:
                slope = _unpool(slope, responses, self.inner.pools[depth])
                for_weights.append(_filter_gradient(inputs, slope, weights.shape))
                slope = _map_gradient(inputs, slope, weights) if depth else slope
            if depth:
                slope *= inputs > 0
        return errors, for_weights[::-1] + for_biases[::-1]

    def network(self) -> Network:
        """The network as it stands, for raw features. Its weights are rounded to 16 bits, which
        halves a model file."""
        weights, biases = list(self.inner.weights), [layer.copy() for layer in self.inner.biases]
        units = np.array([1, MOVE_UNIT, MOVE_UNIT, MOVE_UNIT], np.float32)
        weights[0] = weights[0] * self.gain
        weights[-1], biases[-1] = weights[-1] * units, biases[-1] * units
        weights = [layer.astype(np.float16).astype(np.float32) for layer in weights]
        biases[0] -= self.mean @ weights[0].reshape(-1, len(self.mean), len(biases[0])).sum(axis=0)
        return replace(self.inner, weights=tuple(weights), biases=tuple(biases))


def _unpool(slope: Floats, responses: Floats, side: int) -> Floats:
    """Hand each pooled slope back to the response that was the strongest."""
    if side == 1:
        return slope
    squares = responses.reshape(len(slope), side, slope.shape[1], side, *slope.shape[2:])
    strongest = squares == pool(responses, side)[:, None, :, None]
    return (strongest * slope[:, None, :, None]).reshape(responses.shape)


def _filter_gradient(maps: Floats, slope: Floats, shape: tuple[int, ...]) -> Floats:
    runs, slope = strips(maps, shape[1]), slope.swapaxes(2, 3)
    rows = [(runs[row : row + len(slope)] @ slope).sum(axis=(0, 1)) for row in range(shape[0])]
    return np.reshape(rows, shape)


def _map_gradient(maps: Floats, slope: Floats, filters: Floats) -> Floats:
    gradient = np.zeros_like(maps)
    for row, column in np.ndindex(filters.shape[:2]):
        gradient[row:, column:][: len(slope), : slope.shape[1]] += filters[row, column] @ slope
    return gradient


@kernel
def _adam(
    values: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float, shrink: float
) -> None:
    """One pass over memory, where numpy would make ten."""
    for i in range(len(values)):
        # The tiny terms keep a dead unit's averages clear of the slow denormal numbers.
        mean[i] += np.float32(0.1) * (gradient[i] - mean[i]) + np.float32(1e-20)
        square[i] += np.float32(0.01) * (gradient[i] * gradient[i] - square[i]) + np.float32(1e-20)
        values[i] = shrink * values[i] - rate * mean[i] / (np.sqrt(square[i]) + np.float32(1e-8))
