"""The practice set: a small stand-in for the real data, made from pictures inside scikit-image.

Its hundred 25×25 faces are split between training, validation and test, and pasted at known
boxes onto textures and photographs. It shows how everything works. It says nothing about accuracy.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from ..._support.arrays import Boxes, Pixels
from ...formats.scenes import Scene
from ...vision.boxes import iou, resized
from ...vision.images import as_grey
from ...vision.pyramid import crop
from .framings import FRAMINGS, PORTRAIT

PEOPLE = {
    "training": range(60),
    "validation": range(60, 80),
    "test": range(80, 100),
    "class": range(80, 100),
}

#: Where scikit-image cut its faces from the LFW portraits, as a box in `PORTRAIT` pixels.
FACE = np.array([39, 35, 86, 97.5])

BACKGROUNDS = ("brick", "grass", "gravel", "coffee", "rocket", "coins", "page", "moon", "text")


@cache
def portraits() -> Pixels:
    """Stands in for LFW: each training face, twice, in the middle of a large background."""
    random = np.random.default_rng(0)
    pictures = [_background(random, PORTRAIT, PORTRAIT) for _ in range(120)]
    for index, picture in enumerate(pictures):
        _paste(picture, PEOPLE["training"][index // 2], np.array(FRAMINGS["head"]))
    return np.stack(pictures)


@cache
def faces() -> Pixels:
    """Stands in for the Caltech faces: slightly different crops of the portraits' heads."""
    random = np.random.default_rng(1)
    heads = FRAMINGS["head"] + random.normal(0, 1.5, (len(portraits()), 3, 4))
    return np.concatenate([crop(*pair) for pair in zip(portraits(), heads, strict=True)])


@cache
def scenes(group: str) -> Sequence[Scene]:
    """Stands in for the real scenes of that group."""
    random = np.random.default_rng(list(group.encode()))
    if group == "class":
        names = ("crowd_easy", "crowd_hard")
        crowds = [_scene(random, name, group, 30, (400, 640), 64) for name in names]
        return tuple(Scene(crowd.name, crowd.source) for crowd in crowds)
    counts = [0] * 18 if group == "non-face" else [index % 5 for index in range(1, 16)]
    return tuple(
        _scene(random, f"{group}_{index:02}", group, count, (180, 240), 96)
        for index, count in enumerate(counts)
    )


def _scene(
    random: np.random.Generator,
    name: str,
    group: str,
    count: int,
    shape: tuple[int, int],
    largest: int,
) -> Scene:
    picture, boxes = _background(random, *shape), np.empty((0, 4))
    for _ in range(20 * count):
        side = random.uniform(38, largest)
        corner = random.uniform(0, np.array(shape[::-1]) - side)
        box = np.concatenate([corner, corner + side])
        if len(boxes) < count and not iou(resized(box, 1.1), boxes).any():
            _paste(picture, random.choice(PEOPLE[group]), box, random.normal(0, 7))
            boxes = np.vstack([boxes, box])
    return Scene(f"{name}.png", picture, boxes)


def _background(random: np.random.Generator, height: int, width: int) -> Pixels:
    source = _shipped(str(random.choice(BACKGROUNDS)))
    size = np.array([width, height], float)
    size *= (source.shape[::-1] / size).min() * random.uniform(0.5, 1)
    corner = random.uniform(0, source.shape[::-1] - size)
    return crop(source, [*corner, *(corner + size)], (width, height))[0]


def _paste(picture: Pixels, person: int, head: Boxes, degrees: float = 0) -> None:
    """Blend a face into the picture through a soft oval, so that its head fills the box."""
    frame = np.array(FRAMINGS["head"])
    zoom = (head[2] - head[0]) / (frame[2] - frame[0])
    stretch = (FACE[2:] - FACE[:2]) / 25 * zoom
    corner = head[:2] + (FACE[:2] - frame[:2]) * zoom + stretch / 2 - 0.5
    placing = np.array([[stretch[0], 0, corner[0]], [0, stretch[1], corner[1]], [0, 0, 1]])
    centre = (head[0] + head[2]) / 2, (head[1] + head[3]) / 2
    matrix = cv2.getRotationMatrix2D(centre, degrees, 1) @ placing
    y, x = np.mgrid[-12:13, -12:13] / 12.5
    oval = np.clip(5 * (1 - np.hypot(x, y)), 0, 1)
    face, weight = (
        cv2.warpAffine(layer, matrix, picture.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        for layer in (
            _shipped("lfw_subset")[person] * 255.0,
            oval * (np.maximum(abs(x), abs(y)) < 0.95),
        )
    )
    picture[:] = weight * face + (1 - weight) * picture


@cache
def _shipped(name: str) -> Pixels:
    import skimage.data

    pixels = getattr(skimage.data, name)()
    return pixels if name == "lfw_subset" else as_grey(pixels)
