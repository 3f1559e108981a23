"""One step of training a network: forward, the loss's gradient, backward, and an update.

While it learns, every hidden layer is followed by batch normalisation (Ioffe and Szegedy 2015).
That is folded into the weights afterwards, so it costs detection nothing. The optimiser is AdamW
(Loshchilov and Hutter 2019).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Floats, Integers, Mask
from .._support.compiling import kernel
from .._support.errors import HogfaceError, require_whole
from ..detection.network import Layer, Network, in_memory
from ..detection.products import NARROW, product, under_filters

#: Box deltas are small numbers. They are learned in units of this, to weigh like the score.
DELTA_UNIT = 0.12

#: How much a wrong delta counts beside a wrong score.
DELTA_WEIGHT = 0.3

#: A score and four box deltas.
OUTPUTS = 5

#: Places whose share of a weight's gradient is added up at a time: few enough for the cache.
PLACES = 1024


@dataclass(frozen=True)
class Filters:
    """A hidden layer: `count` filters of `side` × `side` cells, at every `stride`-th place.

    >>> hf.Filters(32, stride=2)
    Filters(count=32, side=3, stride=2)
    """

    count: int
    side: int = 3
    stride: int = 1

    def __post_init__(self) -> None:
        for name in ("count", "side", "stride"):
            require_whole(f"the filters' {name}", getattr(self, name), 1, 1024)
        if self.count % NARROW:
            raise HogfaceError(f"the filters' count must be a multiple of {NARROW}: {self.count}")


class Parameter:
    """Some `values` that are learned, with AdamW's running averages of their gradient."""

    def __init__(self, values: Floats, decay: float = 0) -> None:
        self.values, self.decay = values.astype(np.float32), decay
        self.gradient = np.zeros_like(self.values)
        self._averages = np.zeros((2, values.size), np.float32)

    def update(self, rate: float, step: int) -> None:
        """Move against the gradient, by about `rate`, and shrink towards zero."""
        unbiased = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        sizes = np.float32(unbiased), np.float32(1 - rate * self.decay)
        _adam(self.values.ravel(), self.gradient.ravel(), *self._averages, *sizes)


class Convolution:
    """A `Layer` without biases, which remembers its input for the way back."""

    def __init__(self, weights: Parameter, stride: int = 1) -> None:
        self.weights, self.stride = weights, stride

    def forward(self, maps: Floats) -> Floats:
        weights = self.weights.values
        self._shape = maps.shape
        self._under = _under(maps, weights.shape[:2], self.stride)
        values, starts, offsets, places = self._under
        matrix = weights.reshape(-1, weights.shape[3])
        return _times(values, starts, offsets, matrix).reshape(*places, -1)

    def learn(self, gradient: Floats) -> None:
        """Set the weights' gradient: the inputs under each weight, times the outputs' gradient."""
        (values, starts, offsets, _), flat = self._under, gradient.reshape(-1, gradient.shape[3])
        parts = (slice(first, first + PLACES) for first in range(0, len(starts), PLACES))
        total = sum(_times(values, offsets, starts[part], flat[part]) for part in parts)
        self.weights.gradient = np.reshape(total, self.weights.values.shape)

    def backward(self, gradient: Floats) -> Floats:
        """The input's gradient: each cell of a filter hands the outputs' back to where it lay."""
        transposed, stride = self.weights.values.swapaxes(2, 3).copy(), self.stride
        values, starts, offsets, places = _under(gradient, (1, 1), 1)
        if transposed.shape[:2] == (1, 1) and stride == 1:
            return _times(values, starts, offsets, transposed[0, 0]).reshape(self._shape)
        total = np.zeros(self._shape, np.float32)
        for row, column in np.ndindex(transposed.shape[:2]):
            share = _times(values, starts, offsets, transposed[row, column]).reshape(*places, -1)
            total[row::stride, column::stride][: places[0], : places[1]] += share
        return total


class BatchNormRelu:
    """Gives each channel a mean of 0 and a spread of 1 in the batch, then a learned `gain` and
    `shift`, then the ReLU. `mean` and `variance` are running averages, for use after training."""

    def __init__(self, channels: int) -> None:
        self.gain, self.shift = Parameter(np.ones(channels)), Parameter(np.zeros(channels))
        self.mean, self.variance = np.zeros(channels), np.ones(channels)

    def forward(self, maps: Floats) -> Floats:
        self._inputs = _long_rows(maps)
        self._mean, square = self._means(self._inputs, self._inputs)
        variance = np.maximum(square - self._mean**2, 0) + 1e-5
        self.mean += 0.05 * (self._mean - self.mean)
        self.variance += 0.05 * (variance - self.variance)
        self._spread = np.sqrt(variance)
        scale = self.gain.values / self._spread
        self._line = self._tiled(scale, self.shift.values - self._mean * scale)
        return _relu_of_line(self._inputs, *self._line).reshape(maps.shape)

    def backward(self, gradient: Floats) -> Floats:
        """The input's gradient, in place. An input also moves its batch's mean and spread."""
        rows, count = _long_rows(gradient), gradient[..., 0].size
        _stop_at_relu(rows, self._inputs, *self._line)
        plain, with_input = self._means(rows, self._inputs)
        with_normal = (with_input - plain * self._mean) / self._spread
        self.shift.gradient, self.gain.gradient = count * plain, count * with_normal
        scale = self.gain.values / self._spread
        tilt = -scale * with_normal / self._spread
        _mix(rows, self._inputs, *self._tiled(scale, tilt, -scale * plain - tilt * self._mean))
        return gradient

    def _means(self, first: Floats, second: Floats) -> Floats:
        return _column_means(first, second).reshape(2, -1, len(self.mean)).mean(axis=1)

    def _tiled(self, *vectors: Floats) -> Floats:
        return np.tile(vectors, self._inputs.shape[1] // len(self.mean))


class NetworkLearner:
    """A network in training, for maps of so many `channels`. `decay` pulls its weights to zero."""

    def __init__(
        self, channels: int, hidden: Sequence[Filters], decay: float, random: np.random.Generator
    ) -> None:
        self.hidden, self.parameters, self.steps = [], [], 0
        for filters in hidden:
            shape = filters.side, filters.side, channels, filters.count
            weights = Parameter(random.normal(0, math.prod(shape[:3]) ** -0.5, shape), decay)
            channels, norm = filters.count, BatchNormRelu(filters.count)
            self.hidden.append((Convolution(weights, filters.stride), norm))
            self.parameters += [weights, norm.gain, norm.shift]
        # Starting from zero, a delta that is never asked for stays zero, so squares stay square.
        self.last = Convolution(Parameter(np.zeros((1, 1, channels, NARROW)), decay))
        self.biases = Parameter(np.zeros(NARROW))
        self.parameters += [self.last.weights, self.biases]

    def forward(self, maps: Floats) -> Floats:
        """The outputs ``(n, OUTPUTS)`` for a batch of windows, ``(rows, columns, n, channels)``."""
        for convolution, norm in self.hidden:
            maps = norm.forward(convolution.forward(maps))
        return (self.last.forward(maps)[0, 0] + self.biases.values)[:, :OUTPUTS]

    def backward(self, for_outputs: Floats) -> None:
        """Give every parameter its gradient, from that of the last batch's outputs."""
        gradient = np.zeros((1, 1, len(for_outputs), NARROW), np.float32)
        gradient[..., :OUTPUTS] = for_outputs
        self.biases.gradient = gradient.sum(axis=(0, 1, 2))
        above = self.last
        for convolution, norm in reversed(self.hidden):
            above.learn(gradient)
            gradient, above = norm.backward(above.backward(gradient)), convolution
        above.learn(gradient)

    def update(self, rate: float) -> None:
        """Take one step, with this learning rate."""
        self.steps += 1
        for parameter in self.parameters:
            parameter.update(rate, self.steps)

    def network(self) -> Network:
        """The network as it stands. Its weights are rounded to 16 bits, to halve a model file."""
        layers = []
        for convolution, norm in self.hidden:
            scale = norm.gain.values / np.sqrt(norm.variance)
            biases = (norm.shift.values - norm.mean * scale).astype(np.float32)
            weights = _rounded(convolution.weights.values * scale)
            layers.append(Layer(weights, biases, convolution.stride))
        units = np.array([1] + [DELTA_UNIT] * (OUTPUTS - 1))
        weights, biases = self.last.weights.values[..., :OUTPUTS], self.biases.values[:OUTPUTS]
        return Network((*layers, Layer(_rounded(weights * units), _rounded(biases * units))))


def loss_gradient(outputs: Floats, positive: Mask, deltas: Floats) -> Floats:
    """Each window's gradient of the loss, for its outputs.

    The loss is the logistic loss of the score plus, for a positive, Huber's loss of its deltas.
    """
    gradient = np.empty_like(outputs)
    gradient[:, 0] = (1 + np.tanh(outputs[:, 0] / 2)) / 2 - positive  # probability less label
    off = outputs[:, 1:] - deltas / DELTA_UNIT
    gradient[:, 1:] = DELTA_WEIGHT * off.clip(-1, 1) * positive[:, None]
    return gradient


def _under(
    maps: Floats, side: tuple[int, int], stride: int
) -> tuple[Floats, Integers, Integers, tuple[int, int, int]]:
    values, shape, strides = in_memory(maps)
    starts, offsets, places = under_filters(shape, strides, side, stride)
    return values, starts, offsets, places


def _times(values: Floats, starts: Integers, offsets: Integers, right: Floats) -> Floats:
    return product(values, starts, offsets, right, np.zeros(right.shape[1], np.float32), -np.inf)


def _rounded(values: Floats) -> Floats:
    return values.astype(np.float16).astype(np.float32)


def _long_rows(maps: Floats) -> Floats:
    """The maps with several windows' channels in each row, since only long loops are quick."""
    return maps.reshape(-1, math.gcd(maps.shape[2], 16) * maps.shape[3])


# Each of these makes one pass over memory, where numpy would make several.


@kernel
def _column_means(first: Floats, second: Floats) -> Floats:
    """The means of `first`, and of ``first * second``."""
    means = np.zeros((2, first.shape[1]), np.float32)
    plain, mixed, share = means[0], means[1], np.float32(1 / len(first))
    for row in range(len(first)):
        for i in range(len(plain)):
            plain[i] += share * first[row, i]
            mixed[i] += share * first[row, i] * second[row, i]
    return means


@kernel
def _relu_of_line(inputs: Floats, scale: Floats, offset: Floats) -> Floats:
    outputs = np.empty_like(inputs)
    for row in range(len(inputs)):
        for i in range(len(scale)):
            outputs[row, i] = max(scale[i] * inputs[row, i] + offset[i], np.float32(0))
    return outputs


@kernel
def _stop_at_relu(gradient: Floats, inputs: Floats, scale: Floats, offset: Floats) -> None:
    for row in range(len(inputs)):
        for i in range(len(scale)):
            gradient[row, i] *= np.float32(scale[i] * inputs[row, i] + offset[i] > 0)


@kernel
def _mix(gradient: Floats, inputs: Floats, scale: Floats, tilt: Floats, offset: Floats) -> None:
    for row in range(len(inputs)):
        for i in range(len(scale)):
            gradient[row, i] = scale[i] * gradient[row, i] + tilt[i] * inputs[row, i] + offset[i]


@kernel
def _adam(
    values: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float, shrink: float
) -> None:
    for i in range(len(values)):
        # The tiny terms keep a dead unit's averages clear of the slow denormal numbers.
        mean[i] += np.float32(0.1) * (gradient[i] - mean[i]) + np.float32(1e-25)
        square[i] += np.float32(0.01) * (gradient[i] * gradient[i] - square[i]) + np.float32(1e-25)
        values[i] = shrink * values[i] - rate * mean[i] / (np.sqrt(square[i]) + np.float32(1e-8))
