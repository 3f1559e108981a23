"""A small convolutional network: layers of filters, with a ReLU between them.

A filter is a small template, and a layer slides many of them over a map, as chapter 4 slides one.
Maps are ``(rows, columns, n, channels)``, for ``n`` pictures of one size. Nothing is padded, so a
network gives one output for a window, and a whole score map for a scene.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from .._support.arrays import Floats
from .._support.errors import HogfaceError
from .products import NARROW, Four, convolved


@dataclass(frozen=True, eq=False)
class Layer:
    """Filters with `weights` ``(height, width, channels, count)`` and `biases` ``(count,)``.

    They are tried at every `stride`-th place. Of each square of `pool` places, the strongest
    response is kept. A dense layer is one whose filters are as large as its input.
    """

    weights: Floats
    biases: Floats
    stride: int = 1
    pool: int = 1

    def __post_init__(self) -> None:
        fits = self.weights.ndim == 4 and self.biases.shape == self.weights.shape[3:]
        if not (fits and self.weights.size and min(self.stride, self.pool) >= 1):
            raise HogfaceError("a layer needs (height, width, channels, count) weights and biases")

    def __call__(self, maps: Floats, relu: bool = False) -> Floats:
        """The filters' responses to the maps. With `relu`, the negative ones become 0."""
        if (channels := self.weights.shape[2]) != maps.shape[3]:
            raise HogfaceError(
                f"the filters take {channels} channels, and the map has {maps.shape[3]}"
            )
        floor = 0.0 if relu else -np.inf
        responses = convolved(*in_memory(maps), *self._widened, self.stride, floor)
        responses = responses[..., : len(self.biases)]
        return responses if self.pool == 1 else _pooled(responses, self.pool)

    @cached_property
    def _widened(self) -> tuple[Floats, Floats]:
        return widened(self.weights), widened(self.biases)


@dataclass(frozen=True, eq=False)
class Network:
    """`layers` in turn. The last one's outputs are a score, then any box deltas."""

    layers: tuple[Layer, ...]

    def __call__(self, maps: Floats) -> Floats:
        """The outputs at every `stride`-th place of the maps: ``(rows, columns, n, outputs)``."""
        for layer in self.layers[:-1]:
            maps = layer(maps, relu=True)
        return self.layers[-1](maps)

    @cached_property
    def shape(self) -> tuple[int, int, int]:
        """The ``(rows, columns, channels)`` that one output depends on: its receptive field."""
        field = np.ones(2, int)
        for layer in reversed(self.layers):
            field = (field * layer.pool - 1) * layer.stride + layer.weights.shape[:2]
        return int(field[0]), int(field[1]), self.layers[0].weights.shape[2]

    @cached_property
    def stride(self) -> int:
        """The cells between neighbouring outputs."""
        return int(np.prod([layer.stride * layer.pool for layer in self.layers]))

    def predict(self, features: Floats) -> Floats:
        """The outputs ``(n, outputs)`` for ``n`` windows, each given as one row of features."""
        return self(as_maps(features, self.shape))[0, 0]

    def decision_function(self, features: Floats) -> Floats:
        """The windows' scores."""
        return self.predict(features)[:, 0]

    def without_deltas(self) -> "Network":
        """The same network with the score as its only output, so that it moves no box."""
        *hidden, last = self.layers
        return Network(
            (*hidden, replace(last, weights=last.weights[..., :1], biases=last.biases[:1]))
        )

    def __repr__(self) -> str:
        count = sum(layer.weights.size for layer in self.layers)
        return f"Network({len(self.layers)} layers, {count:,} weights)"


def as_maps(features: Floats, shape: tuple[int, ...]) -> Floats:
    """Rows of features, each of that ``(rows, columns, channels)``, as maps. Nothing is copied."""
    return features.reshape(len(features), *shape).transpose(1, 2, 0, 3)


def in_memory(maps: Floats) -> tuple[Floats, Four, Four]:
    """The maps' numbers in one run, with the shape and the strides that say which is which."""
    values = maps.ravel("K")  # in the order of memory, so usually no copy
    if values.base is None or values.dtype != np.float32 or not values.flags.writeable:
        maps = np.array(maps, np.float32, order="C")
        values = maps.ravel()
    return values, maps.shape, maps.strides


def widened(matrix: Floats) -> Floats:
    """The matrix with columns of zeros added, up to a width that `product` takes."""
    wide = np.zeros((*matrix.shape[:-1], -(-matrix.shape[-1] // NARROW) * NARROW), np.float32)
    wide[..., : matrix.shape[-1]] = matrix
    return wide


def _pooled(maps: Floats, side: int) -> Floats:
    down = reduce(np.maximum, (maps[row::side] for row in range(side)))
    return reduce(np.maximum, (down[:, column::side] for column in range(side)))
