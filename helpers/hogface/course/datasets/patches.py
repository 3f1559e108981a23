"""The examples that a recipe asks for, from the workbook's data."""

from collections.abc import Sequence

import numpy as np

from ..._support.arrays import Pixels
from ..._support.errors import HogfaceError
from ...detection.recipe import Recipe, require_recipe
from ...formats.scenes import Scene
from ...training.augmentation import augment, with_mirrors
from ...training.sampling import check_negatives, check_room, resample, sample_negatives
from ...vision.pyramid import crop
from .framings import FRAMINGS
from .loading import affordable, framed_portraits, load_faces, load_scenes


def positive_patches(recipe: Recipe) -> Pixels:
    """The recipe's faces, as ``(n, height, width)`` patches of the window's size.

    >>> hf.positive_patches(hf.Recipe(window=24, balance=True, negatives=100)).shape
    (100, 24, 24)
    """
    require_recipe(recipe)
    if not (recipe.caltech or recipe.lfw):
        raise HogfaceError("with caltech=False and lfw=0 there are no faces to train on")
    random, groups = np.random.default_rng([recipe.seed, 0]), []
    if recipe.caltech:
        faces = load_faces()
        height, width = faces.shape[1:]
        if (width, height) != recipe.size:
            # A window of another shape keeps the face's proportions, and trims the crop.
            kept = np.array(recipe.size) * width / max(recipe.size)
            box = np.concatenate([(width - kept) / 2, (width + kept) / 2])
            faces = np.concatenate([crop(face, box, recipe.size) for face in faces])
        groups.append(with_mirrors(faces) if recipe.mirror else faces)
    if recipe.lfw:
        faces = framed_portraits(FRAMINGS[recipe.framing], recipe.size)
        faces = with_mirrors(faces) if recipe.mirror else faces
        if recipe.lfw != "all":
            check_room(recipe, recipe.lfw)
            faces = random.choice(faces, recipe.lfw)
        groups.append(faces)
    faces = np.concatenate(groups)
    check_room(recipe, max(len(faces) * (1 + recipe.augment), recipe.balance * recipe.negatives))
    faces = np.concatenate([faces, *(augment(faces, seed=random) for _ in range(recipe.augment))])
    return resample(faces, recipe.negatives, random) if recipe.balance else faces


def negative_patches(recipe: Recipe, scenes: Sequence[Scene] | None = None) -> Pixels:
    """The recipe's negatives, from the non-face scenes unless others are given.

    ``"grid"`` patches have two more cells on every side, which `examples` trims off.

    >>> hf.negative_patches(hf.Recipe(negatives=200)).shape
    (200, 36, 36)
    """
    check_negatives(recipe)
    return sample_negatives(recipe, load_scenes("non-face") if scenes is None else scenes)


def training_patches(recipe: Recipe) -> tuple[Pixels, Pixels]:
    """The positives and negatives that `train` learns from: on practice data, only a share."""
    check_negatives(recipe)
    lfw = recipe.lfw if recipe.lfw == "all" else affordable(recipe.lfw)
    recipe = recipe.but(negatives=affordable(recipe.negatives), lfw=lfw)
    return positive_patches(recipe), negative_patches(recipe)
