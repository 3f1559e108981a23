"""The positive examples that a recipe asks for."""

import numpy as np

from ..._support.arrays import Pixels
from ...detection.recipe import Recipe
from ...training.augmentation import augment, with_mirrors
from ...vision.pyramid import crop
from .framings import FRAMINGS
from .loading import affordable, load_faces, load_portraits


def lfw_faces(framing: str = "head", size: int | tuple[int, int] = 36) -> Pixels:
    """Every LFW portrait as a patch, in the ``"head"``, ``"tight"`` or ``"whole"`` framing."""
    box = FRAMINGS[Recipe(framing=framing).framing]
    return np.concatenate([crop(portrait, box, size) for portrait in load_portraits()])


def positive_patches(recipe: Recipe) -> Pixels:
    """The recipe's faces, as ``(n, height, width)`` patches of the window's size."""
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
        faces = lfw_faces(recipe.framing, recipe.size)
        faces = with_mirrors(faces) if recipe.mirror else faces
        if recipe.lfw != "all":
            faces = random.choice(faces, affordable(recipe.lfw))
        groups.append(faces)
    faces = np.concatenate(groups)
    faces = np.concatenate([faces, *(augment(faces, seed=random) for _ in range(recipe.augment))])
    return resample(faces, affordable(recipe.negatives), random) if recipe.balance else faces


def resample(patches: Pixels, count: int, random: np.random.Generator) -> Pixels:
    """Exactly `count` of the patches, none of them repeated more often than it must be."""
    return patches[np.resize(random.permutation(len(patches)), count)]
