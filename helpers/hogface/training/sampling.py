"""The negative examples: three ways to sample windows that hold no object."""

from collections.abc import Sequence

import numpy as np

from .._support.arrays import Boxes, Integers, Mask, Pixels
from .._support.errors import HogfaceError
from .._support.threads import in_threads
from ..course.datasets.loading import affordable, load_scenes
from ..detection.recipe import Recipe
from ..formats.scenes import Scene
from ..vision.boxes import boxes_around, centres, iou, share_inside, sizes
from ..vision.hog import HALO
from ..vision.pyramid import Pyramid

GRID_SCALES = (1.0, 0.8, 0.64)

#: A window that overlaps an object by this IoU would be a hit, so it is no negative.
CLEAR = 0.3


def negative_patches(recipe: Recipe, scenes: Sequence[Scene] | None = None) -> Pixels:
    """The recipe's negatives, from the non-face scenes unless others are given.

    ``"grid"`` patches come with two cells of their surroundings on every side. With those their
    features equal the windows of the scene's HoG map, which is what that recipe trains on.
    """
    count = affordable(recipe.negatives) if scenes is None else recipe.negatives
    scenes = load_scenes("non-face") if scenes is None else scenes
    boxes, picture = negative_boxes(recipe, scenes, count)
    margin = HALO * recipe.cell_size if recipe.sampling == "grid" else 0
    return cut_patches(scenes, boxes, picture, recipe.size, margin)


def negative_boxes(recipe: Recipe, scenes: Sequence[Scene], count: int) -> tuple[Boxes, Integers]:
    """Where up to `count` negatives lie: their boxes, and the index of each one's scene."""
    if not len(scenes):
        raise HogfaceError("there are no pictures to take negatives from")
    random, window = np.random.default_rng([recipe.seed, 1]), np.array(recipe.size, float)
    shares = random.multinomial(count, np.full(len(scenes), 1 / len(scenes)))
    found = []
    for scene, share in zip(scenes, shares, strict=True):
        extent = np.array(scene.image.shape[::-1])
        if (extent < window).any():
            boxes = np.empty((0, 4))
        elif recipe.sampling == "corner":
            boxes = np.tile([0, 0, *window], (share, 1))
        elif recipe.sampling == "grid":
            boxes = np.vstack([_tiles(extent, window / scale) for scale in GRID_SCALES])
        else:
            size = window / random.uniform((window / extent).max(), 1, (share, 1))
            corner = random.uniform(0, 1, size.shape) * (extent - size)
            boxes = np.hstack([corner, corner + size])
        found.append(boxes[clear_of_objects(boxes, scene)])
    picture = np.repeat(np.arange(len(scenes)), [len(boxes) for boxes in found])
    if not len(picture):
        raise HogfaceError("the pictures have no room for a window that holds no object")
    chosen = np.sort(random.permutation(len(picture))[:count])
    return np.vstack(found)[chosen], picture[chosen]


def _tiles(extent: Integers, size: Boxes) -> Boxes:
    corners = np.indices([int(count) for count in extent // size]).reshape(2, -1).T * size
    return np.hstack([corners, corners + size])


def clear_of_objects(boxes: Boxes, scene: Scene) -> Mask:
    """Which boxes could serve as negatives: those that are no object, ignored or not."""
    near = iou(boxes, np.vstack([scene.boxes, scene.ignored])) >= CLEAR
    return np.hstack([near, share_inside(boxes, scene.ignored) > 0.5]).sum(axis=1) == 0


def cut_patches(
    scenes: Sequence[Scene], boxes: Boxes, picture: Integers, size: tuple[int, int], margin: int = 0
) -> Pixels:
    """Each box, from the scene that `picture` gives, as a patch of ``(width, height)`` pixels
    plus a `margin` of its surroundings on every side."""
    whole = size[0] + 2 * margin, size[1] + 2 * margin
    boxes = boxes_around(centres(boxes), sizes(boxes) * whole / size)
    patches = np.empty((len(boxes), whole[1], whole[0]), np.uint8)

    def cut(index: int) -> None:
        its = picture == index
        patches[its] = Pyramid(scenes[index].image).crop(boxes[its], whole)

    list(in_threads(cut, np.unique(picture).tolist()))
    return patches
