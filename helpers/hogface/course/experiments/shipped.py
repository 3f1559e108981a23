"""How the shipped models are made. Every choice was made on WIDER's and FDDB's validation sets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._support.errors import HogfaceError
from ...detection.detector import Detector
from ...detection.evaluation import evaluate
from ...detection.model_files import SHIPPED
from ...detection.recipe import Recipe
from ...formats.scenes import Scene
from ...training.augmentation import Augmentation
from ...training.backpropagation import Filters
from ...training.plans import Plan, StageConfig
from ...training.rounds import training_rounds
from ...training.samplers import Sampler, objects_of
from ...training.two_stages import train_cascade
from ...vision.pyramid import geometric_scales
from ..datasets.faces import face_sampler
from ..datasets.loading import PRACTICE_SHARE, load_scenes, using_practice
from ..datasets.patches import negative_patches, positive_patches
from ..datasets.wider import load_wider
from .cache import cached

#: A model's threshold finds the most faces that it can at this precision, on each validation set.
PRECISION = 0.981

#: The share of the faces in a batch that come from WIDER.
WIDER_SHARE = 0.62

#: The template of the first chapters, with more faces, more scales, and negatives from FDDB too.
LINEAR = Recipe(
    cell_size=4,
    lfw=8000,
    negatives=30_000,
    lam=0.003,
    mining="top",
    mining_threshold=-0.5,
    mining_top=20,
    scales=geometric_scales(0.85, 44),
    padding=2,
    floor=-1,
)

#: The ways in which a face in a photograph differs from a portrait.
LOOKS = Augmentation(
    degrees=22,
    stretch=0.14,
    blur=1.2,
    gamma=1.6,
    fade=2,
    noise=4,
    tilt=0.17,
    cover=0.15,
    mask=0.07,
    sketch=0.03,
    edge=0.06,
    close_up=0.05,
    mirror=True,
)

#: Sees 11 × 11 cells round a 24 px face, every 8 px. So a face may be far off its window.
PROPOSAL = StageConfig(
    layers=(Filters(32, side=1), Filters(32, stride=2), Filters(32), Filters(32)),
    object_size=24,
    patches=6_000_000,
    augmentation=replace(LOOKS, shift=0.26, zoom=0.32),
    positive_share=0.25,
    negatives=1_000_000,
    rate=0.006,
    decay=0.03,
)

#: Sees 15 × 15 cells round a 38 px face, which the proposal network has nearly centred.
SECOND = StageConfig(
    layers=(
        *(Filters(32, side=1), Filters(64, stride=2), Filters(64)),
        *(Filters(96), Filters(128), Filters(128, side=1)),
    ),
    object_size=38,
    patches=7_000_000,
    augmentation=replace(LOOKS, shift=0.14, zoom=0.22, blur=1.8, noise=5, cover=0.25),
    negatives=1_000_000,
    rate=0.003,
    decay=0.08,
    threshold=-1.5,
)

#: Sees 17 × 17 cells, since hair and shoulders give away a face that is turned or hidden.
LARGER = replace(
    SECOND,
    layers=(
        *(Filters(32, side=1), Filters(64, stride=2), Filters(96)),
        *(Filters(96), Filters(128), Filters(192, side=2)),
    ),
    object_size=36,
    patches=8_000_000,
    augmentation=replace(SECOND.augmentation, tilt=0.12, mask=0.03, sketch=0.02, close_up=0.02),
    threshold=-2,
    nms_iou=0.5,
)

PLANS = {
    "default": Plan(proposal=PROPOSAL, second=SECOND),
    "accurate": Plan(proposal=PROPOSAL, second=LARGER),
}

#: Training mines far more proposals than are worth their time in use.
SCANS: dict[str, dict[str, Any]] = {
    "default": {"propose_above": -1.1, "floor": -4},
    "accurate": {"propose_above": -1.7, "floor": -5},
}


def train_shipped(name: str, wider: str | Path, seed: int = 0) -> Detector:
    """Train a shipped model from scratch. `wider` is the folder of a copy of WIDER FACE."""
    if name not in SHIPPED:
        raise HogfaceError(f"there is no shipped model {name!r}: choose from {', '.join(SHIPPED)}")
    sets = {"FDDB": load_scenes("validation"), "WIDER": load_wider(wider, "val")}
    if name == "linear":
        recipe, scenes = LINEAR.but(seed=seed), _backgrounds()
        patches = positive_patches(recipe), negative_patches(recipe, scenes)
        return calibrated([*training_rounds(recipe, *patches, scenes)][-1].detector, sets)
    crowds, others = load_wider(wider, "train"), face_sampler(fddb=0.3, lfw=0.3, caltech=0.4)
    faces = Sampler.mixed((objects_of(crowds), WIDER_SHARE), (others, 1 - WIDER_SHARE))
    *_, both = train_cascade(replace(PLANS[name], seed=seed), faces, [*_backgrounds(), *crowds])
    return calibrated(both.but(**SCANS[name]), sets)


def calibrated(detector: Detector, sets: Mapping[str, Sequence[Scene]]) -> Detector:
    """The detector with a threshold for practical use, and its figures on those sets."""
    results = {name: evaluate(detector.detect_all(one), one) for name, one in sets.items()}
    threshold, scores = max(one.threshold_for(PRECISION) for one in results.values()), {}
    for name, result in results.items():
        kept = result.above(threshold)
        figures = result.ap, 100 * kept.precision[-1], 100 * kept.recall[-1]
        for what, figure in zip(("AP", "precision", "recall"), figures, strict=True):
            scores[f"{name} {what}"] = round(float(figure), 2)
    return replace(detector, threshold=threshold, scores=scores)


@cached
def train_on_faces(plan: Plan) -> list[Detector]:
    """Carry out a plan on the workbook's data. The detector comes back after each stage."""
    plan = plan.reduced(1 / PRACTICE_SHARE) if using_practice() else plan
    return list(train_cascade(plan, face_sampler(), _backgrounds()))


def _backgrounds() -> list[Scene]:
    return [*load_scenes("non-face"), *load_scenes("training")]
