"""From anybody's labelled pictures to a detector: choose a plan, carry it out, and measure it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._support.errors import require_whole
from ..detection.detector import Detector
from ..detection.evaluation import Evaluation, evaluate
from ..detection.recipe import Recipe
from ..detection.stages import Crop
from ..formats.scenes import Scene
from ..vision.hog import Hog
from ..vision.pyramid import geometric_scales
from .augmentation import Augmentation
from .holding_out import hold_out
from .networks import Filters
from .plans import Look, NetworkPlan, Plan
from .preparing import CELL, CELLS, reshaped, shrunk, survey
from .samplers import objects_of
from .stagewise import train_cascade

#: With fewer objects than this, networks do no better than the template alone.
ENOUGH_FOR_NETWORKS = 40

#: Each level of the scan is this share of the one before.
RATIO = 0.8

#: With fewer held-out objects than this, the summary warns that its figures are rough.
FEW_HELD_OUT = 30


@dataclass(frozen=True, eq=False)
class Trained:
    """What `train_detector` gives.

    detector: ready to use, or to `save`.
    plan: how it was trained, on the pictures as they were shrunk.
    held_out: the names of the pictures that gave the threshold and the `evaluation`.
    notes: a sentence for each box that was ignored.
    """

    detector: Detector
    plan: Plan
    held_out: list[str]
    evaluation: Evaluation
    notes: list[str]

    @property
    def summary(self) -> str:
        """The held-out figures and what was chosen, in a few lines."""
        recipe, result = self.detector.recipe, self.evaluation
        chosen, (width, height) = result.above(self.detector.threshold), recipe.size
        smallest = "{:.0f}×{:.0f}".format(*np.divide(recipe.size, max(recipe.scales)))
        lines = [
            f"AP {result.ap:.2f} on held-out pictures ({len(self.held_out)})",
            f"Threshold {self.detector.threshold:.2f}: found {chosen.hits} of {result.objects}, "
            f"false positives {chosen.false_positives}",
            f"Window {width}×{height} px, for objects from {smallest} px up",
            f"Model: a template{' and networks' if self.plan.networks else ''}",
        ]
        if not result.hits:
            lines += ["No held-out object was found: check the labels, and label more pictures"]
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
    """Train a detector for whatever the scenes' boxes hold. All that lies outside them is taken
    for background.

    `mirror` says whether the object's left-right mirror image is such an object too. `held_out` are
    other scenes, which give the threshold and the AP and are never learned from. Without them, a
    fifth of `scenes` is held out.
    """
    require_whole("seed", seed, 0)
    found = survey([*scenes, *(held_out or [])])
    given = range(len(scenes), len(found.scenes))
    held = given or hold_out(found.scenes, seed)
    objects = sum(len(scene.boxes) for scene in found.scenes[: len(scenes)])
    scenes = shrunk(found.scenes, found.shrink)
    plan = plan_for(found.window, found.first_scale / found.shrink, objects, mirror, seed)

    held_out = [scenes[index] for index in held]
    detector = _fit(plan, [scene for index, scene in enumerate(scenes) if index not in held])
    result = evaluate(detector.detect_all(held_out), held_out)
    if not plan.networks and not given:  # with so few objects none can be spared
        detector = _fit(plan, scenes)

    detector = replace(
        detector.but(scales=_scales(found.first_scale)),  # for the pictures at their full size
        threshold=balanced_threshold(result) if result.hits else 0.0,
        scores={"held-out AP": result.ap, "held-out objects": result.objects},
    )
    return Trained(detector, plan, [scene.name for scene in held_out], result, found.notes)


def balanced_threshold(result: Evaluation) -> float:
    """The threshold with the best F1, the harmonic mean of precision and recall."""
    f1 = 2 * result.precision * result.recall / np.maximum(result.precision + result.recall, 1e-9)
    return result.threshold_for(result.precision[f1.argmax()])


def plan_for(
    window: tuple[int, int], first_scale: float, objects: int, mirror: bool = True, seed: int = 0
) -> Plan:
    """The plan for so many labelled `objects`: the more there are, the more can be learned."""
    cells, length = math.prod(window) / CELL**2, max(window) / min(window)
    # A long window has more cells than the usual one, so it gets fewer examples in that memory.
    positives = round(np.clip(30 * objects, 600, 10_000) * min(CELLS / cells, 1))
    networks = objects >= ENOUGH_FOR_NETWORKS
    recipe = Recipe(
        window=window,
        cell_size=CELL,
        mirror=mirror,
        negatives=2 * positives,
        lam=float(np.clip(1 / objects, 0.005, 0.1)),
        mining="add",
        mining_threshold=-0.7,
        scales=_scales(first_scale),
        padding=min(2, min(window) // CELL // 3),
        floor=-3 if networks else -1.2,
        seed=seed,
    )
    # Turning a long object moves its ends far, so it is turned less.
    gentle = Augmentation(20 / length, 0.08, 0.12, 0.1, 1, 1.6, 2, 4, 0, 0.05, mirror)
    if not networks:
        return Plan(recipe, gentle, positives)

    strong = replace(gentle, degrees=26 / length, shift=0.15, zoom=0.2, cover=0.15)
    windows = min(1000 * objects, 1_000_000)
    # Pooling needs an even number of cells.
    width, height = (2 * CELL * max(round(side / (2 * CELL)), 2) for side in window)
    view = Crop((width, height), Hog(CELL), 1.25)
    # A network that has seen few objects is too sure of itself, so most of a score is carried on.
    on_map = NetworkPlan((32, 32), None, strong, windows // 2, (Look(-1.6, 0.8),), rate=0.0015)
    hidden = Filters(16, 1), Filters(32, 3, 2), 128
    close_up = NetworkPlan(hidden, view, strong, windows, (Look(-3, 0.7, thin=0.6),))
    return Plan(recipe, gentle, positives, -0.9, (on_map, close_up))


def _scales(first: float) -> tuple[float, ...]:
    """Enough levels for any picture. A scan leaves out those too small for the window."""
    return geometric_scales(RATIO, 32, first)


def _fit(plan: Plan, scenes: Sequence[Scene]) -> Detector:
    fitted = [replace(scene, boxes=reshaped(scene.boxes, plan.recipe.size)) for scene in scenes]
    *_, detector = train_cascade(plan, objects_of(fitted), fitted)
    return detector
