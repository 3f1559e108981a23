"""Small pictures with training faces at known places, for the milestones to try `detect` on."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..._support.arrays import Integers, Pixels
from ...formats.scenes import Scene


def typical(faces: Pixels, count: int = 6) -> Integers:
    """The indices of the faces that are most like the mean face. Any detector should find them."""
    rows = faces.reshape(len(faces), -1).astype(np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1
    return np.argsort(-(rows @ rows.mean(axis=0)), kind="stable")[:count]


def probe(shape: tuple[int, int], placed: Sequence[tuple[Pixels, int, int, int]] = ()) -> Scene:
    """A faint texture of ``(height, width)`` pixels, with each ``(face, x, y, side)`` on it."""
    noise = np.random.default_rng(shape).normal(0, 1, shape)
    image = 120 + 12 * cv2.GaussianBlur(noise, (0, 0), 1.5)
    for face, x, y, side in placed:
        # The face's edge fades outwards, since a sharp square is something no photograph has.
        around = (y, shape[0] - y - side), (x, shape[1] - x - side)
        large = cv2.resize(face, (side, side), interpolation=cv2.INTER_CUBIC)
        fade = [
            (1 - 6 * np.maximum(start - at, at - start - side + 1) / side).clip(0, 1)
            for start, at in ((y, np.arange(shape[0])), (x, np.arange(shape[1])))
        ]
        image += np.outer(*fade) * (np.pad(large, around, "edge") - image)
    boxes = np.array([[x, y, x + side, y + side] for _, x, y, side in placed], float)
    return Scene("probe", image.round().clip(0, 255).astype(np.uint8), boxes)


def patches_without_faces(images: Sequence[Pixels], count: int, side: int = 36) -> Pixels:
    """Windows from random places in the pictures."""
    random, patches = np.random.default_rng(0), []
    for index in random.integers(len(images), size=count):
        y, x = random.integers(np.array(images[index].shape) - side + 1)
        patches.append(images[index][y : y + side, x : x + side])
    return np.stack(patches)
