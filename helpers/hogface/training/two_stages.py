"""Carrying out a `Plan`. Each network learns from the mistakes that have been made so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .._support.arrays import Boxes, Integers
from ..detection.detector import Detector
from ..detection.network import Network
from ..detection.stages import Crop, Stage
from ..formats.arguments import as_scenes
from ..formats.scenes import Scene
from ..vision.pyramid import Pyramid
from .mining import hardest_windows
from .networks import NetworkTrainer
from .plans import Plan, StageConfig
from .samplers import Sampler
from .sampling import at_smallest, negative_boxes

#: The proposal network mines its own mistakes when these shares of its training are done.
MINING_AT = (0.1, 0.4)

#: The share of its negatives that stay random windows after that.
RANDOM_SHARE = 0.2

#: Mining skips a box that overlaps a stronger one by more than this IoU.
MINING_IOU = 0.6


def train_cascade(plan: Plan, objects: Sampler, scenes: Sequence[Scene]) -> Iterator[Detector]:
    """Yield the detector as it grows: the proposal network alone, then with the second stage.

    `objects` are the positives. Negatives come from the unlabelled parts of `scenes`.

    >>> layers = hf.Filters(16, side=1), hf.Filters(16, stride=2), hf.Filters(16, side=4)
    >>> plan = hf.Plan(proposal=hf.StageConfig(layers=layers, object_size=24, patches=2000))
    >>> scenes = [hf.Scene("portrait", image, [165, 52, 287, 186])]
    >>> [detector.network for detector in hf.train_cascade(plan, hf.objects_of(scenes), scenes)]
    [Network(4 layers, 6,976 weights)]
    """
    background = Background(as_scenes(scenes))
    detector = train_proposals(plan, objects, background)
    yield detector
    if plan.second:
        yield add_second_stage(detector, plan, objects, background)


def two_looks(network: Network, crop: Crop, config: StageConfig) -> tuple[Stage, Stage]:
    """A second stage looks at each proposal, and again at the corrected boxes of those that pass:
    in a mirror, if it has learned mirror images.

    Each new score is blended with the one before, so that their errors partly cancel.
    """
    first = Stage(network, config.threshold, crop, carry=0.4, nms_iou=config.nms_iou)
    mirror = config.augmentation.mirror
    return first, Stage(network, view=crop, carry=0.5, mirror=mirror, nms_iou=0.4)


class Background:
    """The parts of some scenes that hold no object."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.scenes, self._pyramids = scenes, [Pyramid(scene.image) for scene in scenes]

    def anywhere(self, plan: Plan, count: int) -> Sampler:
        """Windows of any place and size."""
        return self._sampler(*negative_boxes(at_smallest(plan.recipe), self.scenes, count))

    def mistakes(self, detector: Detector, count: int) -> Sampler:
        """The detector's strongest false positives, from all the scenes and not only the worst."""
        each, loose = 2 * count // len(self.scenes) + 1, detector.but(overlap=MINING_IOU)
        found, picture = hardest_windows(loose, self.scenes, -np.inf, count, each, suppress=True)
        return self._sampler(found.boxes, picture)

    def _sampler(self, boxes: Boxes, picture: Integers) -> Sampler:
        return Sampler([self._pyramids[index] for index in picture], boxes, np.ones(len(boxes)))


def train_proposals(plan: Plan, objects: Sampler, background: Background) -> Detector:
    """The proposal network alone. It starts on random windows, and twice mines its mistakes."""
    config, random = plan.proposal, np.random.default_rng([plan.seed, 3])
    recipe = plan.recipe.but(floor=config.threshold)
    trainer = NetworkTrainer(config, recipe, objects, random, sliding=True)
    negatives = anywhere = background.anywhere(plan, config.negatives // 2 + 1)
    for share in MINING_AT:
        # With no box deltas, the boxes that are mined are the windows that the network saw.
        scorer = trainer.train(negatives, until=share).without_deltas()
        mined = background.mistakes(Detector(recipe, None, network=scorer), config.negatives)
        negatives = Sampler.mixed((anywhere, RANDOM_SHARE), (mined, 1 - RANDOM_SHARE))
    return Detector(recipe, None, propose_above=config.threshold, network=trainer.train(negatives))


def add_second_stage(
    detector: Detector, plan: Plan, objects: Sampler, background: Background
) -> Detector:
    """The detector with a second stage, trained on its mistakes."""
    config, random = plan.second, np.random.default_rng([plan.seed, 4])
    assert config is not None
    trainer = NetworkTrainer(config, plan.recipe, objects, random)
    mistakes = background.mistakes(detector, config.negatives)
    network = trainer.train(mistakes or background.anywhere(plan, config.negatives))
    stages = two_looks(network, trainer.crop, config)
    return replace(detector, stages=stages, recipe=plan.recipe)
