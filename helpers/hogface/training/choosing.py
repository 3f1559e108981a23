"""Settings that follow from the labels: how to train on these objects, whatever they are."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..detection.recipe import Recipe
from ..formats.scenes import Scene
from ..vision.hog import Hog
from ..vision.pyramid import crop, geometric_scales
from .augmentation import Augmentation
from .backpropagation import Filters
from .plans import CELL, Plan, StageConfig
from .preparing import PROPOSED_SIDE, Survey

#: A template has about so many cells, and at least so many each way.
TEMPLATE_CELLS, FEWEST_CELLS = 100, 3

#: Objects lie at any angle if fewer than this share can be told from their own quarter turns.
#: Chance is a quarter.
UPRIGHT = 0.42


def plan_for(labels: Survey, mirror: bool = True, turn: bool = False, seed: int = 0) -> Plan:
    """The two networks. The more objects and pictures there are, the longer they learn."""
    looks = Augmentation(
        degrees=20 / max(labels.aspect, 1 / labels.aspect),  # turning moves a long thing's ends far
        stretch=0.15,
        fade=2,
        noise=4,
        cover=0.15,
        edge=0.08,
        mirror=mirror,
        turn=turn,
    )
    examples, pictures = labels.objects, max(len(labels.scenes), 30)
    if turn:
        examples, pictures = 4 * examples, max(pictures, 50)
    patches = min(3300 * min(examples, pictures), round(26_000 * pictures**0.5), 600_000)
    # The weights shrink as much in all, however long it takes, and less if they have more to learn.
    decay = (30_000 if turn else 100_000) / patches
    proposal = StageConfig(
        layers=(Filters(16, side=1), Filters(32, stride=2), Filters(32), Filters(32)),
        object_size=PROPOSED_SIDE,
        patches=patches,
        augmentation=replace(looks, shift=0.26, zoom=0.32),
        positive_share=0.25,
        negatives=patches // 8,
        rate=0.008,
        decay=decay,
    )
    second = StageConfig(
        layers=(
            Filters(16, side=1),
            Filters(32, stride=2),
            Filters(64),
            Filters(64),
            Filters(64, 2),
        ),
        object_size=34,
        patches=patches * 3 // 4,
        augmentation=replace(looks, shift=0.16, zoom=0.25, reshape=0.2 + labels.spread / 2),
        negatives=patches // 16,
        decay=decay,
        threshold=-math.inf,
        nms_iou=0.5,
    )
    return Plan(
        proposal=proposal,
        second=second,
        smallest=labels.smallest,
        ratio=0.75,
        aspect=labels.aspect,
        seed=seed,
    )


def recipe_for(labels: Survey, mirror: bool = True, seed: int = 0) -> Recipe:
    """A linear template, which learns more than networks do from a handful of objects."""
    length = max(labels.aspect, 1 / labels.aspect)
    short = max(round((TEMPLATE_CELLS / length) ** 0.5), FEWEST_CELLS)
    long = round(short * length)
    # A long window has more cells than the usual one, so it gets fewer examples in that memory.
    positives = max(30 * labels.objects, 600) * min(TEMPLATE_CELLS / (short * long), 1)
    return Recipe(
        window=(CELL * long, CELL * short) if labels.aspect >= 1 else (CELL * short, CELL * long),
        cell_size=CELL,
        caltech=False,
        mirror=mirror,
        augment=math.ceil(positives / labels.objects),
        negatives=round(2 * positives),
        lam=min(1 / labels.objects, 0.1),
        mining="add",
        mining_threshold=-0.7,
        scales=geometric_scales(0.8, 32, first=CELL * short / labels.smallest),
        padding=min(2, short // 3),
        floor=-1.2,
        seed=seed,
    )


def upright_share(scenes: Sequence[Scene]) -> float:
    """The share of the objects that look more like those of the other pictures as they lie than
    after any quarter turn."""
    hog, described = Hog(6), []
    for scene in [scene for scene in scenes if len(scene.boxes)][:200]:
        patches = crop(scene.image, scene.boxes[:10], 36)
        turns = np.array([hog.describe(np.rot90(patches, k, (1, 2))) for k in range(4)])
        described.append(turns - turns.mean(axis=0))
    total = sum(turns[0].sum(axis=0) for turns in described)
    best = [(turns @ (total - turns[0].sum(axis=0))).argmax(axis=0) for turns in described]
    return float(np.mean(np.concatenate(best) == 0))
