"""Carrying out a `Plan`: each step of a cascade learns from the mistakes of those before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._support.arrays import Floats, Integers, Mask, Pixels
from .._support.progress import progress
from .._support.threads import in_threads, libraries_on_one_thread
from ..detection.detector import Detector
from ..detection.recipe import Recipe
from ..detection.scorers import Network
from ..detection.stages import Crop, Stage
from ..formats.scenes import Scene
from ..vision.hog import HALO
from ..vision.pyramid import Pyramid
from .augmentation import Augmentation
from .mining import hardest_windows
from .networks import NetworkLearner
from .plans import NetworkPlan, Plan
from .rounds import training_rounds
from .samplers import Sampler
from .sampling import negative_boxes

#: Windows in one step of the optimiser, and in one group that a thread prepares.
BATCH = 128
GROUP = 16 * BATCH

#: The positives in a group.
POSITIVES = GROUP * 3 // 8

#: A network's negatives are the strongest mistakes so far: at most so many, and so many a scene.
MOST_NEGATIVES = 500_000
MOST_A_SCENE = 1000

#: A stage rejects its own training scenes more firmly than it will reject new ones, so its
#: mistakes are gathered with a threshold that is lower than any it will be used with.
LAX = -4.5

#: A window is drawn in proportion to its recent error, but within these bounds: the easy ones
#: must not be forgotten, and the very hardest are often labelled wrongly or not at all.
NEGATIVE_BOUNDS = 0.004, 0.3
POSITIVE_BOUNDS = 0.1, 0.3

#: The share of that recent error that comes from the last time the window was drawn.
NEWEST = 0.7


@dataclass(frozen=True)
class Sight:
    """What a step of the cascade sees of a training window.

    A step that reads the scan's map gets a halo of real surroundings, which is trimmed off after
    HoG. Otherwise it would train on border cells that no window of a scene has.
    """

    view: Crop
    trim: int

    @staticmethod
    def of(view: Crop | None, recipe: Recipe) -> "Sight":
        return Sight(view, 0) if view else Sight(Crop(recipe.size, recipe.hog), HALO)

    def cut(
        self, pool: Sampler, which: Integers, limits: Augmentation, random: np.random.Generator
    ) -> tuple[Pixels, Floats]:
        width, height = (side + 2 * self.trim * self.view.hog.cell_size for side in self.view.size)
        context = self.view.context * np.divide((width, height), self.view.size)
        return pool.cut(which, (width, height), context, limits, random)


def train_cascade(plan: Plan, objects: Sampler, scenes: Sequence[Scene]) -> Iterator[Detector]:
    """Yield the detector as it grows: the template alone, then with each network in turn.

    `objects` are the positives. Negatives come from the unlabelled parts of `scenes`.
    """
    random = np.random.default_rng([plan.recipe.seed, 3])
    pyramids = [Pyramid(scene.image) for scene in scenes]

    def pool_of(boxes: Floats, picture: Integers) -> Sampler:
        return Sampler([pyramids[index] for index in picture], boxes, np.ones(len(boxes)))

    background = pool_of(*negative_boxes(plan.recipe, scenes, plan.recipe.negatives))
    sight = Sight.of(None, plan.recipe)
    with libraries_on_one_thread:
        positives, _ = sight.cut(objects, objects.draw(plan.positives, random), plan.limits, random)
        negatives, _ = sight.cut(background, np.arange(len(background)), plan.limits, random)
        *_, last = training_rounds(plan.recipe, positives, negatives, scenes)
    detector = replace(last.detector, propose_above=plan.propose_above)
    yield detector

    for step in plan.networks:
        # Only the stages that read the map choose the negatives. What a stage with a view lets
        # through is too little to learn from.
        lax = [replace(stage, threshold=LAX) for stage in detector.stages if stage.view is None]
        floor = -np.inf if lax else plan.propose_above
        found, picture = hardest_windows(
            replace(detector, stages=tuple(lax)), scenes, floor, MOST_NEGATIVES, MOST_A_SCENE, False
        )
        mistakes = pool_of(found.boxes, picture) if len(found) else background
        network = train_network(step, Sight.of(step.view, plan.recipe), objects, mistakes, random)
        stages = [Stage(network, view=step.view, **vars(look)) for look in step.looks]
        detector = replace(detector, stages=(*detector.stages, *stages))
        yield detector


def train_network(
    plan: NetworkPlan,
    sight: Sight,
    objects: Sampler,
    mistakes: Sampler,
    random: np.random.Generator,
) -> Network:
    """Train on freshly disturbed windows, drawing each the more often the harder it is."""
    groups, hog = max(plan.windows // GROUP, 1), sight.view.hog
    hard_objects, hard_mistakes = np.full(len(objects), 0.1), np.full(len(mistakes), 0.1)

    def draws() -> Iterator[_Draw]:
        for own in random.spawn(groups):
            positives = objects.draw(POSITIVES, own, hard_objects.clip(*POSITIVE_BOUNDS))
            negatives = mistakes.draw(GROUP - POSITIVES, own, hard_mistakes.clip(*NEGATIVE_BOUNDS))
            yield _Draw(positives, negatives, own)

    def prepare(draw: _Draw) -> tuple[_Draw, list[_Batch]]:
        positives, moves = sight.cut(objects, draw.positives, plan.limits, draw.random)
        negatives, _ = sight.cut(mistakes, draw.negatives, plan.limits, draw.random)
        patches, order = np.concatenate([positives, negatives]), draw.random.permutation(GROUP)
        moves = np.pad(moves, [(0, len(negatives)), (0, 0)]).astype(np.float32)
        batches: list[_Batch] = [
            (rows, hog.describe(patches[rows], sight.trim, "F"), rows < POSITIVES, moves[rows])
            for rows in order.reshape(-1, BATCH)
        ]
        return draw, batches

    with libraries_on_one_thread:
        sample = np.concatenate([batch[1] for batch in prepare(next(draws()))[1]])
        shape = -1, *map(hog.cells, sight.view.size[::-1]), hog.channels
        learner = NetworkLearner(sample.reshape(shape), plan.hidden, plan.decay, random)
        # Always two threads: they run a fixed way ahead of the errors, so a seed fixes the result.
        for draw, batches in progress(in_threads(prepare, draws(), 2), "Training", groups):
            errors = np.empty(GROUP)
            for rows, features, positive, moves in batches:
                done = (learner.steps + 0.5) * BATCH / (groups * GROUP)
                rate = plan.rate * min(25 * done, 1 - done)  # warm up, then slow down to a stop
                errors[rows] = learner.learn(features, positive, moves, rate)
            missed, fooled = errors[:POSITIVES], errors[POSITIVES:]
            hard_objects[draw.positives] += NEWEST * (missed - hard_objects[draw.positives])
            hard_mistakes[draw.negatives] += NEWEST * (fooled - hard_mistakes[draw.negatives])
    return learner.network()


# A batch's rows in its group, its features, its labels and its moves.
_Batch = tuple[Integers, Floats, Mask, Floats]


class _Draw(NamedTuple):
    positives: Integers
    negatives: Integers
    random: np.random.Generator
