"""Examples that stay in their pictures, to be cut out a little differently each time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Boxes, Floats, Integers, Pixels
from .._support.errors import HogfaceError
from ..formats.scenes import Scene
from ..vision.pyramid import Pyramid
from .augmentation import Augmentation, degrade, warp


@dataclass(frozen=True, eq=False)
class Sampler:
    """Examples: each has a pyramid, a box in it, and a weight that says how often to draw it."""

    pyramids: Sequence[Pyramid]
    boxes: Boxes
    weights: Floats

    def __len__(self) -> int:
        return len(self.boxes)

    @staticmethod
    def of(pyramids: Sequence[Pyramid], boxes: Sequence[Boxes]) -> "Sampler":
        """The boxes of each pyramid, all equally likely."""
        each = [pyramid for pyramid, its in zip(pyramids, boxes, strict=True) for _ in its]
        return Sampler(each, np.vstack(boxes), np.ones(len(each)))

    @staticmethod
    def mixed(*parts: tuple["Sampler", float]) -> "Sampler":
        """Several pools as one, each with its share of the draws."""
        return Sampler(
            [pyramid for pool, _ in parts for pyramid in pool.pyramids],
            np.vstack([pool.boxes for pool, _ in parts]),
            np.concatenate([share * pool.weights / pool.weights.sum() for pool, share in parts]),
        )

    def draw(self, count: int, random: np.random.Generator, boost: Floats | float = 1) -> Integers:
        """The indices of `count` examples, drawn in proportion to ``weights · boost``."""
        chances = self.weights * boost
        return random.choice(len(self), count, p=chances / chances.sum())

    def cut(
        self,
        which: Integers,
        size: tuple[int, int],
        context: float | Floats,
        limits: Augmentation,
        random: np.random.Generator,
    ) -> tuple[Pixels, Floats]:
        """Those examples as disturbed patches, with the moves back to their boxes (see `warp`)."""
        pyramids = [self.pyramids[index] for index in which.tolist()]
        patches, moves = warp(pyramids, self.boxes[which], size, context, limits, random)
        return degrade(patches, limits, random, context), moves


def objects_of(scenes: Sequence[Scene]) -> Sampler:
    """The labelled objects of the scenes."""
    scenes = [scene for scene in scenes if len(scene.boxes)]
    if not scenes:
        raise HogfaceError("the pictures have no labelled object to learn from")
    return Sampler.of([Pyramid(scene.image) for scene in scenes], [scene.boxes for scene in scenes])
