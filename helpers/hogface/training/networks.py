"""Training a network on patches that are cut and augmented afresh for every batch."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._support.arrays import Floats, Integers
from .._support.progress import progress
from .._support.threads import in_threads, libraries_on_one_thread
from ..detection.network import Network, as_maps
from ..detection.proposals import pixels_for
from ..detection.recipe import Recipe
from ..detection.stages import Crop
from .backpropagation import NetworkLearner, loss_gradient
from .plans import StageConfig
from .samplers import Sampler

#: Patches in one step of the optimiser, and in one group that a thread prepares.
BATCH = 128
GROUP = 16 * BATCH

#: An example is drawn in proportion to its recent error, but within these bounds: the easy ones
#: must not be forgotten, and the very hardest are often labelled wrongly or not at all.
NEGATIVE_BOUNDS = 0.004, 0.3
POSITIVE_BOUNDS = 0.1, 0.3

#: The share of that recent error that comes from the last time the example was drawn.
NEWEST = 0.7

#: The share of the training in which the learning rate climbs. It then falls to zero.
WARM_UP = 0.04


class NetworkTrainer:
    """Trains one network on `objects`, as the `config` says, a part at a time.

    A `sliding` network will meet the windows of a scene's map. So its patches have the shape of
    the recipe's window, and a halo of one cell that is trimmed off after HoG: otherwise it would
    train on border cells that no scene has.
    """

    def __init__(
        self,
        config: StageConfig,
        recipe: Recipe,
        objects: Sampler,
        random: np.random.Generator,
        sliding: bool = False,
    ) -> None:
        self.config, self.objects, self.random = config, objects, random
        self._halo = int(sliding)
        self._aspect = recipe.size[0] / recipe.size[1] if sliding else None
        features, side = recipe.descriptor, pixels_for(config.cells, recipe)
        self.crop = Crop((side, side), features, context=side / config.object_size)
        self.learner = NetworkLearner(features.channels, config.layers, config.decay, random)
        self._groups, self._done = -(-config.patches // GROUP), 0
        self._positives = min(max(round(config.positive_share * GROUP), 1), GROUP - 1)
        self._object_errors = np.full(len(objects), 0.1)

    def train(self, negatives: Sampler, until: float = 1) -> Network:
        """Go on with these `negatives`, `until` that share of the training is done."""
        groups = max(round(until * self._groups) - self._done, 0)
        negative_errors, positives = np.full(len(negatives), 0.1), self._positives

        def draws() -> Iterator[_Draw]:
            for index, random in enumerate(self.random.spawn(groups)):
                if index % (1 + len(negatives) // (16 * GROUP)) == 0:  # slow if there are many
                    object_at = self.objects.lottery(self._object_errors.clip(*POSITIVE_BOUNDS))
                    negative_at = negatives.lottery(negative_errors.clip(*NEGATIVE_BOUNDS))
                tickets = random.random(GROUP)
                yield _Draw(
                    object_at(tickets[:positives]), negative_at(tickets[positives:]), random
                )

        # Once it has seen so large an array freed, glibc keeps smaller ones for reuse. Otherwise
        # an eighth of the time goes on getting each batch's memory from the system again.
        np.empty(33_000_000, np.uint8)
        # Always two threads: they run a fixed way ahead of the errors, so a seed fixes the result.
        prepared = in_threads(lambda draw: (draw, self._batches(draw, negatives)), draws(), 2)
        with libraries_on_one_thread:
            for draw, batches in progress(prepared, "Training", groups):
                errors = np.empty(GROUP)
                for batch in batches:
                    errors[batch.rows] = self._step(batch)
                _remember(self._object_errors, draw.objects, errors[:positives])
                _remember(negative_errors, draw.negatives, errors[positives:])
        self._done += groups
        return self.learner.network()

    def _batches(self, draw: "_Draw", negatives: Sampler) -> list["_Batch"]:
        """Cut, augment and describe a group's patches, and deal them out at random."""
        changes, crop, cells = self.config.augmentation, self.crop, self.config.cells
        # A negative may lie beside an object, and must not be moved onto it.
        steady = replace(changes, shift=changes.shift / 2, zoom=changes.zoom / 2)
        framing = self._aspect, self._halo * crop.hog.cell_size
        objects, deltas = self.objects.cut(draw.objects, crop, changes, draw.random, *framing)
        others, unused = negatives.cut(draw.negatives, crop, steady, draw.random, *framing)
        patches, deltas = np.concatenate([objects, others]), np.concatenate([deltas, unused])
        shape = cells, cells, crop.hog.channels
        return [
            _Batch(
                rows,
                as_maps(crop.hog.describe(patches[rows], self._halo, "F"), shape),
                deltas[rows],
            )
            for rows in draw.random.permutation(GROUP).reshape(-1, BATCH)
        ]

    def _step(self, batch: "_Batch") -> Floats:
        """Learn from one batch. Returns each patch's error, from 0 to 1."""
        outputs = self.learner.forward(batch.maps)
        gradient = loss_gradient(outputs, batch.rows < self._positives, batch.deltas)
        self.learner.backward(gradient / BATCH)
        done = (self.learner.steps + 0.5) * BATCH / (self._groups * GROUP)
        self.learner.update(self.config.rate * min(done / WARM_UP, 1 - done))
        return abs(gradient[:, 0])


def _remember(recent: Floats, which: Integers, errors: Floats) -> None:
    recent[which] += NEWEST * (errors - recent[which])


class _Draw(NamedTuple):
    objects: Integers
    negatives: Integers
    random: np.random.Generator


class _Batch(NamedTuple):
    rows: Integers  # in its group, where the objects come first
    maps: Floats
    deltas: Floats
