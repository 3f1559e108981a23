"""Examples that stay in their pictures, to be cut out a little differently each time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Boxes, Floats, Integers, Pixels
from .._support.errors import HogfaceError
from ..detection.stages import Crop
from ..formats.arguments import as_scenes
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
        """Several samplers as one, each with its share of the draws."""
        parts = tuple(part for part in parts if len(part[0]))
        return Sampler(
            [pyramid for pool, _ in parts for pyramid in pool.pyramids],
            np.vstack([pool.boxes for pool, _ in parts]),
            np.concatenate([share * pool.weights / pool.weights.sum() for pool, share in parts]),
        )

    def lottery(self, boost: Floats | float = 1) -> Callable[[Floats], Integers]:
        """Turns random numbers from 0 to 1 into examples, in proportion to ``weights · boost``."""
        ends = np.cumsum(self.weights * boost)
        return lambda tickets: ends.searchsorted(tickets * ends[-1])

    def cut(
        self,
        which: Integers,
        crop: Crop,
        augmentation: Augmentation,
        random: np.random.Generator,
        aspect: float | None = None,
        margin: int = 0,
    ) -> tuple[Pixels, Floats]:
        """Those examples as augmented patches, and the deltas from each patch to its box.

        With an `aspect`, every window has that shape, and not the shape of its box. A patch has
        a `margin` of so many more pixels on every side.
        """
        pyramids = [self.pyramids[index] for index in which.tolist()]
        warped = warp(pyramids, self.boxes[which], crop, augmentation, random, aspect, margin)
        return degrade(warped, augmentation, random), warped.deltas


def objects_of(scenes: Sequence[Scene]) -> Sampler:
    """The labelled objects of the scenes, to train networks on.

    >>> len(hf.objects_of([hf.Scene("portrait", image, [165, 52, 287, 186])]))
    1
    """
    scenes = [scene for scene in as_scenes(scenes) if len(scene.boxes)]
    if not scenes:
        raise HogfaceError("the pictures have no labelled object to learn from")
    return Sampler.of([Pyramid(scene.image) for scene in scenes], [scene.boxes for scene in scenes])
