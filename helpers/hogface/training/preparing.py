"""Making anybody's labelled pictures fit to train on: one shape of box, and no needless pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._support.arrays import Boxes, Floats
from .._support.errors import HogfaceError, blame
from .._support.progress import progress
from .._support.threads import in_threads
from ..formats.scenes import Scene
from ..vision.boxes import as_boxes, boxes_around, centres, share_inside, sizes
from ..vision.images import as_grey, picture_size
from ..vision.pyramid import Pyramid, check_enlargement

#: A window has about `CELLS` cells of `CELL` pixels, and at least `FEWEST_CELLS` each way.
CELL, CELLS, FEWEST_CELLS = 4, 100, 3

#: The most times as long as it is broad that the typical box may be.
LONGEST = 32

#: A box is odd if its shape is off by more than this factor. Up to there, a window of the usual
#: shape can still overlap it by an IoU of over 0.5.
ODD_SHAPE = 2.0

#: A box is too small if it has fewer pixels than a square of this side, or is smaller each way
#: than this share of the typical box. One slip of the mouse must not decide the scan's scales.
SMALLEST_SIDE, SMALLEST_SHARE = 10, 1 / 8

#: Pictures keep so many times the pixels, each way, that the scan's largest level needs.
DETAIL = 1.5

#: The most pixels that the pictures may add up to, at the size at which they are trained on.
MAX_TOTAL_PIXELS = 1_000_000_000


@dataclass(frozen=True, eq=False)
class Survey:
    """What the labels call for.

    scenes: the scenes, with each box that cannot be learned from moved to the ignored ones.
    window: the ``(width, height)`` of the window, in pixels.
    first_scale: the scan's largest scale.
    notes: a sentence for each box that was moved.
    """

    scenes: list[Scene]
    window: tuple[int, int]
    first_scale: float
    notes: list[str]

    @property
    def shrink(self) -> float:
        """The scale at which the pictures are kept for training."""
        return min(DETAIL * self.first_scale, 1)


def survey(scenes: Sequence[Scene]) -> Survey:
    """Look at the boxes and the pictures' sizes, and refuse too much before any decoding."""
    scenes = [_checked(scene) for scene in scenes]
    boxes = np.vstack([np.empty((0, 4)), *(scene.boxes for scene in scenes)])
    if not len(boxes):
        raise HogfaceError("the labels hold no object to learn from")
    shapes = [_shape(scene) for scene in scenes]
    aspect, side = _middle(_aspects(boxes)), _middle(_sides(boxes))
    window = window_for(aspect)

    kept, notes = [], []
    for scene, shape in zip(scenes, shapes, strict=True):
        faults = _faults(scene.boxes, shape, aspect, side)
        odd = faults != ""
        for (x, y, x1, y1), fault in zip(scene.boxes[odd], faults[odd], strict=True):
            box = f"{x1 - x:.0f}×{y1 - y:.0f} box at {x:.0f}, {y:.0f}"
            notes.append(f"{scene.name}: the {box} is ignored: it {fault}")
        ignored = np.vstack([scene.ignored, scene.boxes[odd]])
        kept.append(replace(scene, boxes=scene.boxes[~odd], ignored=ignored))
    if sum(len(scene.boxes) > 0 for scene in kept) < 2:
        raise HogfaceError(
            "training needs objects in at least two pictures, so that one can be held out"
            + "".join(f"; {note}" for note in notes[:1])
        )
    found = Survey(kept, window, _first_scale(np.vstack([s.boxes for s in kept]), window), notes)
    _check_pixels(found, shapes)
    return found


def window_for(aspect: float) -> tuple[int, int]:
    """The ``(width, height)`` of a window for boxes that are `aspect` times as wide as high."""
    length = max(aspect, 1 / aspect)
    if length > LONGEST:
        raise HogfaceError(
            f"the typical box is {length:.0f} times as long as it is broad, and the limit is "
            f"{LONGEST}: label a shorter part of the object, or include some of its surroundings"
        )
    short = max(round((CELLS / length) ** 0.5), FEWEST_CELLS)
    sides = CELL * round(short * length), CELL * short
    return sides if aspect >= 1 else sides[::-1]


def reshaped(boxes: Boxes, window: tuple[int, int]) -> Boxes:
    """Boxes of the window's shape, each with the centre and the area that it had."""
    return boxes_around(centres(boxes), _sides(boxes)[:, None] * window / np.prod(window) ** 0.5)


def shrunk(scenes: Sequence[Scene], scale: float) -> list[Scene]:
    """The scenes at `scale`, decoded. Only two pictures are at their full size at a time."""

    def shrink(scene: Scene) -> Scene:
        level, pixel = Pyramid(scene.image).level(scale)
        pixel = np.tile(pixel, 2)
        return Scene(scene.name, level, scene.boxes / pixel, scene.ignored / pixel)

    return list(progress(in_threads(shrink, scenes, 2), "Reading", len(scenes)))


def _checked(scene: Scene) -> Scene:
    with blame(scene.name):
        boxes, ignored = as_boxes(scene.boxes), as_boxes(scene.ignored)
        both = np.vstack([boxes, ignored])
        if not (np.isfinite(both).all() and (sizes(both) > 0).all()):
            raise HogfaceError("a box must be finite, with x0 < x1 and y0 < y1")
    return replace(scene, boxes=boxes, ignored=ignored)


def _shape(scene: Scene) -> tuple[int, ...]:
    if not isinstance(scene.source, Path):
        with blame(scene.name):
            return as_grey(scene.source).shape
    if not scene.source.exists():
        raise HogfaceError(
            f"{scene.name} is labelled, but there is no such picture: give the pictures' folder "
            "with --pictures (pictures= in read_labels)"
        )
    return picture_size(scene.source)


def _aspects(boxes: Boxes) -> Floats:
    return sizes(boxes)[:, 0] / sizes(boxes)[:, 1]


def _sides(boxes: Boxes) -> Floats:
    """The side of a square of each box's area."""
    return sizes(boxes).prod(axis=1) ** 0.5


def _middle(values: Floats) -> float:
    """The median, but always one of the values: between tall and wide boxes there may be none."""
    return float(np.sort(values)[len(values) // 2])


def _faults(boxes: Boxes, shape: tuple[int, ...], aspect: float, side: float) -> np.ndarray:
    """What is wrong with each box, or an empty string."""
    off, least = _aspects(boxes) / aspect, max(SMALLEST_SIDE, SMALLEST_SHARE * side)
    inside = share_inside(boxes, as_boxes([0, 0, shape[1], shape[0]]))[:, 0]
    faults = {
        "lies mostly outside the picture": inside < 0.5,
        f"is smaller than {least:.0f}×{least:.0f} px": _sides(boxes) < least,
        "is much wider for its height than the others": off > ODD_SHAPE,
        "is much taller for its width than the others": off < 1 / ODD_SHAPE,
    }
    return np.select([*faults.values()], [*faults], "")


def _first_scale(boxes: Boxes, window: tuple[int, int]) -> float:
    """The scale that fits the smallest object to the window, and some more: the fewer the boxes,
    the likelier a smaller object is to turn up. But no picture is enlarged just in case."""
    needed = float(np.prod(window) ** 0.5 / _sides(boxes).min())
    return max(min(needed * (1 + 3 / len(boxes) ** 0.5), 1), needed)


def _check_pixels(found: Survey, shapes: Sequence[tuple[int, ...]]) -> None:
    for scene, shape in zip(found.scenes, shapes, strict=True):
        with blame(scene.name):
            check_enlargement(shape, found.first_scale)
    total = np.prod(shapes, axis=1).sum() * max(found.shrink, found.first_scale) ** 2
    if total > MAX_TOTAL_PIXELS:
        raise HogfaceError(
            f"at the size that the smallest object needs, the pictures add up to "
            f"{total / 1e6:,.0f} MP, and the limit is {MAX_TOTAL_PIXELS / 1e6:,.0f} MP: "
            "use fewer pictures, or mark the smallest objects as ignored"
        )
