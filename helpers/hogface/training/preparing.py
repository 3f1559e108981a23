"""Making anybody's labelled pictures fit to train on: sound boxes, and no needless pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._support.arrays import Boxes, Floats
from .._support.errors import HogfaceError, blame
from .._support.progress import progress
from .._support.threads import in_threads
from ..formats.scenes import Scene
from ..vision.boxes import as_boxes, share_inside, sizes
from ..vision.images import as_grey, picture_size
from ..vision.pyramid import Pyramid, check_enlargement

#: The most times as long as it is broad that the typical box may be.
LONGEST = 32

#: A box is odd if its shape is off the typical one by more than the first factor. Where shapes
#: vary widely it may be off by up to the second, which is as far as box deltas reach.
ODD_SHAPE, REACH = 7.0, 20.0

#: Objects that cover more of their pictures than this leave too little background.
FILLED = 0.8

#: A box is too small if it has fewer pixels than a square of this side, or is smaller each way
#: than this share of the typical box. One slip of the mouse must not decide the scan's scales.
SMALLEST_SIDE, SMALLEST_SHARE = 10, 1 / 8

#: Pictures are shrunk until the smallest object's shorter side has so many pixels, and a scan
#: enlarges them until it has at most the second number.
KEPT_SIDE, SCANNED_SIDE = 44, 40

#: The pixels at which the proposal network sees that side.
PROPOSED_SIDE = 24

#: The most pixels that the pictures may add up to, at the size at which they are trained on.
MAX_TOTAL_PIXELS = 1_000_000_000


@dataclass(frozen=True, eq=False)
class Survey:
    """What the labels call for.

    scenes: the scenes, with each box that cannot be learned from moved to the ignored ones.
    objects: how many there are to learn from.
    aspect: the typical box's width over its height. The log of nine boxes' in ten is within the
        `spread` of that one's.
    smallest: the shorter side of the smallest such box to look for, in pixels.
    notes: a sentence for each box that was moved, and for a want of background.
    """

    scenes: list[Scene]
    objects: int
    aspect: float
    spread: float
    smallest: float
    notes: list[str]

    @property
    def shrink(self) -> float:
        """The scale at which the pictures are kept for training."""
        return min(KEPT_SIDE / self.smallest, 1)

    def after_shrinking(self) -> "Survey":
        """The same figures, for the pictures as they are kept."""
        return replace(self, smallest=self.smallest * self.shrink)


def survey(training: Sequence[Scene], held_out: Sequence[Scene] = ()) -> Survey:
    """Look at the boxes and the pictures' sizes, and refuse too much before any decoding."""
    scenes = [_checked(scene) for scene in (*training, *held_out)]
    boxes = np.vstack([np.empty((0, 4)), *(scene.boxes for scene in scenes)])
    if not len(boxes):
        raise HogfaceError("the labels hold no object to learn from")
    shapes = [_shape(scene) for scene in scenes]
    aspect, side = _middle(_aspects(boxes)), _middle(_sides(boxes))
    by_chance = _spread(boxes, 1, 0.5) < 1.5 * _spread(boxes, aspect, 0.5)
    if by_chance or _spread(boxes, aspect, 0.9) > max(np.log(ODD_SHAPE), _spread(boxes, 1, 0.9)):
        aspect = 1  # there are both tall boxes and wide ones
    most_off = np.clip(1.5 * np.exp(_spread(boxes, aspect, 0.75)), ODD_SHAPE, REACH)
    if (length := max(aspect, 1 / aspect)) > LONGEST:
        raise HogfaceError(
            f"the typical box is {length:.0f} times as long as it is broad, and the limit is "
            f"{LONGEST}: label a shorter part of the object, or include some of its surroundings"
        )

    kept, notes = [], []
    for scene, shape in zip(scenes, shapes, strict=True):
        faults = _faults(scene.boxes, shape, aspect, most_off, side)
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
    objects = sum(len(scene.boxes) for scene in kept[: len(training)])
    boxes = np.vstack([scene.boxes for scene in kept])
    if held_out and not 0 < objects < len(boxes):
        raise HogfaceError("both the training pictures and the held-out ones must have objects")
    covered = [sizes(scene.boxes).prod(axis=1).sum() for scene in kept] / np.prod(shapes, axis=1)
    if covered.clip(max=1).mean() > FILLED:
        advice = "the AP is too hopeful, since it met almost no background: add pictures of that"
        notes.insert(0, f"The objects fill their pictures, and {advice}")
    smallest = _smallest(boxes) / length**0.5
    found = Survey(kept, objects, aspect, _spread(boxes, aspect, 0.9), smallest, notes)
    _check_pixels(found, shapes)
    return found


def shrunk(scenes: Sequence[Scene], scale: float) -> list[Scene]:
    """The scenes at `scale`, decoded. Only two pictures are at their full size at a time."""

    def shrink(scene: Scene) -> Scene:
        level, pixel = Pyramid(scene.image).level(scale)
        labels = scene.boxes, scene.ignored, scene.crowds
        return Scene(scene.name, level, *(boxes / np.tile(pixel, 2) for boxes in labels))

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


def _faults(
    boxes: Boxes, shape: tuple[int, ...], aspect: float, most_off: float, side: float
) -> np.ndarray:
    """What is wrong with each box, or an empty string."""
    off, least = _aspects(boxes) / aspect, max(SMALLEST_SIDE, SMALLEST_SHARE * side)
    inside = share_inside(boxes, as_boxes([0, 0, shape[1], shape[0]]))[:, 0]
    faults = {
        "lies mostly outside the picture": inside < 0.5,
        f"is smaller than {least:.0f}×{least:.0f} px": _sides(boxes) < least,
        "is much wider for its height than the others": off > most_off,
        "is much taller for its width than the others": off < 1 / most_off,
    }
    return np.select([*faults.values()], [*faults], "")


def _spread(boxes: Boxes, aspect: float, share: float) -> float:
    """How far that share of the boxes are off this shape at most, as the log of a factor."""
    return float(np.quantile(abs(np.log(_aspects(boxes) / aspect)), share))


def _smallest(boxes: Boxes) -> float:
    """The side of the smallest box but for a few, and some less: the fewer the boxes, the likelier
    a smaller object is to turn up. But no picture is enlarged just in case."""
    side = float(np.quantile(_sides(boxes), 0.02, method="lower"))
    return min(max(side / (1 + 3 / len(boxes) ** 0.5), SCANNED_SIDE), side)


def _check_pixels(found: Survey, shapes: Sequence[tuple[int, ...]]) -> None:
    # A long window's picture is squeezed, or its template has fewer cells across.
    scale = SCANNED_SIDE / found.smallest / max(found.aspect, 1 / found.aspect) ** 0.5
    for scene, shape in zip(found.scenes, shapes, strict=True):
        with blame(scene.name):
            check_enlargement(shape, max(scale, PROPOSED_SIDE / found.smallest))
    total = np.prod(shapes, axis=1).sum() * max(found.shrink, scale) ** 2
    if total > MAX_TOTAL_PIXELS:
        raise HogfaceError(
            f"at the size that the smallest object needs, the pictures add up to "
            f"{total / 1e6:,.0f} MP, and the limit is {MAX_TOTAL_PIXELS / 1e6:,.0f} MP: "
            "use fewer pictures, or mark the smallest objects as ignored"
        )
