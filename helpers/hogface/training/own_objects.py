"""From anybody's labelled pictures to a detector.

1. Survey the labels, and hold some pictures out.
2. Train on the rest, and let the held-out pictures choose the model and its thresholds.
3. If objects are scarce, train the chosen model again on all the pictures.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._support.errors import require_whole
from ..detection.detector import Detector
from ..detection.evaluation import Evaluation, evaluate
from ..detection.recipe import Recipe
from ..detection.stages import Crop
from ..formats.arguments import as_scenes
from ..formats.scenes import Scene
from ..vision.boxes import boxes_around, centres, sizes
from .augmentation import Augmentation
from .choosing import UPRIGHT, plan_for, recipe_for, upright_share
from .holding_out import hold_out
from .plans import Plan
from .preparing import shrunk, survey
from .rounds import training_rounds
from .samplers import objects_of
from .sampling import at_smallest, cut_patches, negative_boxes
from .thresholds import balanced_threshold, network_threshold, proposal_threshold
from .two_stages import train_cascade

#: Networks are tried from the first number of objects on, and a template up to the second.
NETWORKS_FROM, TEMPLATE_UNDER = 15, 40

#: With fewer objects than this none can be spared, so the model is trained again on all...
PLENTY = 300

#: ...and the first training, which only has to choose, is this share as long.
REHEARSAL = 0.4

#: With fewer held-out objects than this, the summary warns that its figures are rough.
FEW_HELD_OUT = 30


@dataclass(frozen=True, eq=False)
class Trained:
    """What `train_detector` gives.

    detector: ready to use, or to `save`.
    plan: how it was trained, on the pictures as they were shrunk. A template's is a `Recipe`.
    held_out: the names of the pictures that gave the threshold and the `evaluation`.
    tried: the held-out AP of each kind of model that was trained, and `kept` names the chosen one.
    notes: a sentence for each box that was ignored, and for a want of background.
    """

    detector: Detector
    plan: Plan | Recipe
    held_out: list[str]
    evaluation: Evaluation
    tried: dict[str, float]
    kept: str
    notes: list[str]

    @property
    def summary(self) -> str:
        """The held-out figures and what was chosen, in a few lines."""
        recipe, result = self.detector.recipe, self.evaluation
        chosen, (width, height) = result.above(self.detector.threshold), recipe.size
        smallest = "{:.0f}×{:.0f}".format(*np.divide(recipe.size, max(recipe.scales)))
        others = [f"{name} had {ap:.2f}" for name, ap in self.tried.items() if name != self.kept]
        lines = [
            f"AP {result.ap:.2f} on held-out pictures ({len(self.held_out)})",
            f"Threshold {self.detector.threshold:.2f}: found {chosen.hits} of {result.objects}, "
            f"false positives {chosen.false_positives}",
            f"Window {width}×{height} px, for objects from {smallest} px up",
            "; ".join([f"Model: {self.kept}", *others]),
        ]
        if isinstance(self.plan, Plan) and self.plan.proposal.augmentation.turn:
            lines += ["The objects seem to lie at any angle, so they were learned turned too"]
        if not result.hits:
            lines += ["No held-out object was found: more pictures, or more alike ones, may help"]
        elif result.objects < FEW_HELD_OUT:
            lines += ["So few objects give only a rough AP and threshold"]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return "\n".join([*self.notes, self.summary])


def train_detector(
    scenes: Sequence[Scene],
    mirror: bool = True,
    seed: int = 0,
    held_out: Sequence[Scene] | None = None,
) -> Trained:
    """Train a detector for whatever the scenes' boxes hold. All else is taken for background.

    `mirror` says whether the object's left-right mirror image is such an object too. `held_out` are
    other scenes, which give the threshold and the AP and are never learned from. Without them, a
    fifth of `scenes` is held out.

    >>> scenes = [hf.Scene(name, image, [165, 52, 287, 186]) for name in ("one", "other")]
    >>> hf.train_detector(scenes).kept
    'a template'
    """
    require_whole("seed", seed, 0)
    scenes, given = as_scenes(scenes), as_scenes(held_out) if held_out else []
    labels = survey(scenes, given)
    held = range(len(scenes), len(labels.scenes)) or hold_out(labels.scenes, seed)
    every = shrunk(labels.scenes, labels.shrink)
    training = [scene for index, scene in enumerate(every) if index not in held]
    testing, small = [every[index] for index in held], labels.after_shrinking()
    again = not given and labels.objects < PLENTY

    models: dict[str, tuple[Plan | Recipe, Detector]] = {}
    if labels.objects < TEMPLATE_UNDER:
        recipe = recipe_for(small, mirror, seed)
        models["a template"] = recipe, _train_template(recipe, training)
    if labels.objects >= NETWORKS_FROM:
        turn = 2 / 3 < labels.aspect < 3 / 2 and upright_share(every[: len(scenes)]) < UPRIGHT
        plan = plan_for(small, mirror, turn, seed)
        alone, both = train_cascade(
            plan.reduced(REHEARSAL if again else 1), objects_of(training), training
        )
        cut = proposal_threshold(alone, testing)
        plan = replace(plan, proposal=replace(plan.proposal, threshold=cut))
        models["one network"] = replace(plan, second=None), alone.but(floor=cut)
        models["two networks"] = plan, both.but(propose_above=cut)

    results = {
        name: evaluate(one.detect_all(testing), testing) for name, (_, one) in models.items()
    }
    kept = _best(results)
    (chosen, detector), result = models[kept], results[kept]
    if again and isinstance(chosen, Plan):
        *_, detector = train_cascade(chosen, objects_of(every), every)
    elif again and isinstance(chosen, Recipe):
        detector = _train_template(chosen, every)
    threshold = network_threshold(result) if detector.network else balanced_threshold(result)
    at_full_size = np.multiply(detector.recipe.scales, labels.shrink)
    detector = replace(
        detector.but(scales=at_full_size),
        threshold=max(threshold, detector.floor),
        scores={"held-out AP": result.ap, "held-out objects": result.objects},
    )
    tried = {name: one.ap for name, one in results.items()}
    return Trained(
        detector, chosen, [one.name for one in testing], result, tried, kept, labels.notes
    )


def _best(results: dict[str, Evaluation]) -> str:
    """The model with the best AP. Within one object's worth, the later and stronger wins."""
    top = max(result.ap - 100 / result.objects for result in results.values())
    return [name for name, result in results.items() if result.ap > top + 1e-6][-1]


def _train_template(recipe: Recipe, scenes: Sequence[Scene]) -> Detector:
    """The first chapters' method, with each box given the window's shape, and its own area."""
    random, window = np.random.default_rng([recipe.seed, 3]), np.array(recipe.size)

    def reshaped(scene: Scene) -> Scene:
        zoom = (sizes(scene.boxes).prod(axis=1, keepdims=True) / window.prod()) ** 0.5
        return replace(scene, boxes=boxes_around(centres(scene.boxes), zoom * window))

    scenes = [*map(reshaped, scenes)]
    changes = Augmentation(
        degrees=20 * window.min() / window.max(),
        shift=0.08,
        zoom=0.12,
        stretch=0.1,
        fade=2,
        noise=4,
        edge=0.05,
        mirror=recipe.mirror,
    )
    crop = Crop(recipe.size, recipe.hog)
    copies = np.arange(sum(len(scene.boxes) for scene in scenes)).repeat(1 + recipe.augment)
    positives, _ = objects_of(scenes).cut(copies, crop, changes, random, margin=recipe.halo)
    boxes, picture = negative_boxes(at_smallest(recipe), scenes, recipe.negatives)
    negatives = cut_patches(scenes, boxes, picture, recipe.size, recipe.halo)
    *_, last = training_rounds(recipe, positives, negatives, scenes)
    return last.detector
