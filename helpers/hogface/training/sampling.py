"""The negative examples: ways to sample windows that hold no object, and cutting them out."""

import math
from collections.abc import Sequence

import numpy as np

from .._support.arrays import Boxes, Integers, Mask, Pixels
from .._support.errors import HogfaceError
from .._support.threads import in_threads
from ..detection.recipe import Recipe, require_recipe
from ..formats.arguments import as_scenes
from ..formats.scenes import Scene
from ..vision.boxes import DEFAULT_IOU, as_boxes, boxes_around, centres, iou, share_inside, sizes
from ..vision.pyramid import Pyramid

GRID_SCALES = (1.0, 0.8, 0.64)

#: The most memory that a training set's features, or its patches, may take, in bytes.
MAX_BYTES = 4e9


def check_room(recipe: Recipe, count: int) -> None:
    """Refuse so many examples, before any is made, if they would not fit in memory."""
    features = math.prod(recipe.shape)
    if count * max(4 * features, math.prod(recipe.size)) > MAX_BYTES:
        raise HogfaceError(
            f"{count:,} examples of {features:,} features would take over {MAX_BYTES / 1e9:.0f} "
            "GB: use fewer examples, larger cells or a smaller window"
        )


def check_negatives(recipe: Recipe) -> None:
    """`check_room` for the negatives. A grid has only so many, however many are asked for."""
    require_recipe(recipe)
    if recipe.sampling != "grid":
        check_room(recipe, recipe.negatives)


def sample_negatives(recipe: Recipe, scenes: Sequence[Scene]) -> Pixels:
    """The recipe's negatives from those scenes, as ``(n, height, width)`` patches.

    ``"grid"`` patches come with the recipe's halo on every side. With that their features equal
    the windows of the scene's HoG map, which is what that recipe trains on.
    """
    scenes, grid = as_scenes(scenes), recipe.sampling == "grid"
    check_negatives(recipe)
    boxes, picture = negative_boxes(recipe, scenes, recipe.negatives)
    check_room(recipe, len(boxes))
    return cut_patches(scenes, boxes, picture, recipe.size, margin=recipe.halo if grid else 0)


def negative_boxes(recipe: Recipe, scenes: Sequence[Scene], count: int) -> tuple[Boxes, Integers]:
    """Where up to `count` negatives lie: their boxes, and the index of each one's scene."""
    if not len(scenes):
        raise HogfaceError("there are no pictures to take negatives from")
    random = np.random.default_rng([recipe.seed, 1])
    shares = random.multinomial(count, np.full(len(scenes), 1 / len(scenes))).tolist()
    found = []
    for scene, share in zip(scenes, shares, strict=True):
        boxes = _sample(recipe, scene.image, share, random)
        found.append(boxes[clear_of_objects(boxes, scene)])
    picture = np.repeat(np.arange(len(scenes)), [len(boxes) for boxes in found])
    if not len(picture):
        raise HogfaceError(
            "the sampling found no room for a window that holds no object: add pictures without one"
        )
    chosen = np.sort(random.permutation(len(picture))[:count])
    return np.vstack(found)[chosen], picture[chosen]


def at_smallest(recipe: Recipe) -> Recipe:
    """Sampling starts from the window's size. If the scan enlarges, this starts where it does."""
    cells = np.divide(recipe.size, recipe.cell_size * max(*recipe.scales, 1)).clip(1).astype(int)
    return recipe.but(window=(cells * recipe.cell_size).tolist(), features=None)


def _sample(recipe: Recipe, image: Pixels, count: int, random: np.random.Generator) -> Boxes:
    """One picture's windows."""
    extent, window = np.array(image.shape[::-1]), np.array(recipe.size, float)
    if (extent < window).any():
        return np.empty((0, 4))
    if callable(recipe.sampling):
        return _checked(recipe.sampling(image, count, recipe.size, random) if count else [], extent)
    if recipe.sampling == "corner":
        return np.tile([0, 0, *window], (count, 1))
    if recipe.sampling == "grid":
        return np.vstack([_tiles(extent, window / scale) for scale in GRID_SCALES])
    size = window / random.uniform((window / extent).max(), 1, (count, 1))
    corner = random.uniform(0, 1, size.shape) * (extent - size)
    return np.hstack([corner, corner + size])


def _checked(chosen: Boxes | list[Boxes], extent: Integers) -> Boxes:
    wanted = "sampling(image, count, size, random) must return the windows' boxes"
    try:
        boxes = as_boxes(chosen)
    except HogfaceError as error:
        raise HogfaceError(f"{wanted}: {error}") from None
    if not ((sizes(boxes) > 0) & (boxes[:, :2] < extent) & (boxes[:, 2:] > 0)).all():
        raise HogfaceError(f"{wanted}: x0, y0, x1, y1 in the picture, with x0 < x1 and y0 < y1")
    return boxes


def _tiles(extent: Integers, size: Boxes) -> Boxes:
    corners = np.indices([int(count) for count in extent // size]).reshape(2, -1).T * size
    return np.hstack([corners, corners + size])


def clear_of_objects(boxes: Boxes, scene: Scene) -> Mask:
    """Which boxes could serve as negatives: those that are no object, ignored or not."""
    labels = np.vstack([scene.boxes, scene.ignored])

    def clear(some: Boxes) -> Mask:
        near, inside = iou(some, labels) >= DEFAULT_IOU, share_inside(some, scene.ignored) > 0.5
        return np.hstack([near, inside]).sum(axis=1) == 0

    parts = np.array_split(boxes, 1 + len(boxes) * len(labels) // 2_000_000)  # to bound memory
    return np.concatenate([*map(clear, parts)])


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


def margin_of(patches: Pixels, recipe: Recipe) -> int:
    """The whole cells that the patches have beyond the window on every side, in pixels."""
    if patches.ndim == 3:
        cell = recipe.cell_size
        margin = (patches.shape[1] - recipe.size[1]) // (2 * cell) * cell
        inner = [recipe.hog.cells(side - 2 * margin) * cell for side in patches.shape[1:]]
        if margin >= 0 and tuple(inner[::-1]) == recipe.size:
            return int(margin)
    raise HogfaceError(
        f"patches of shape {patches.shape[1:]} do not fit a window {recipe.size[1]} px high and "
        f"{recipe.size[0]} px wide: cut them with the same recipe"
    )


def resample(patches: Pixels, count: int, random: np.random.Generator) -> Pixels:
    """Exactly `count` of the patches, none of them repeated more often than it must be."""
    return patches[np.resize(random.permutation(len(patches)), count)]
