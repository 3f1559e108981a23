"""More examples from the same pictures: mirrors, and random disturbances."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from .._support.arrays import Boxes, Floats, Pixels
from ..vision.boxes import centres, sizes
from ..vision.pyramid import Pyramid


@dataclass(frozen=True)
class Augmentation:
    """The most that a patch is changed by. Small changes are drawn more often than large ones.

    degrees: rotation either way.
    shift: movement either way, as a share of the side.
    zoom: enlargement or reduction, as a share of the side.
    stretch: the same for the width alone, and shear.
    blur: the standard deviation of a Gaussian blur, in pixels.
    gamma: intensities are raised to a power from ``1 / gamma`` to `gamma`.
    fade: contrast is divided by up to this.
    noise: the standard deviation of noise, in grey levels.
    cover: the chance that a piece of another patch hides a part.
    edge: the chance that the picture's edge cuts off a side, which then repeats, as in a scan.
    mirror: whether half of the patches are mirrored.
    """

    degrees: float = 12
    shift: float = 0.05
    zoom: float = 0.1
    stretch: float = 0
    blur: float = 1
    gamma: float = 1.6
    fade: float = 1
    noise: float = 5
    cover: float = 0
    edge: float = 0
    mirror: bool = False


GENTLE = Augmentation()


def with_mirrors(patches: Pixels) -> Pixels:
    """The patches, followed by their left-right mirror images."""
    return np.concatenate([patches, patches[:, :, ::-1]])


def augment(
    patches: Pixels, limits: Augmentation = GENTLE, seed: int | np.random.Generator = 0
) -> Pixels:
    """One randomly disturbed copy of each patch."""
    random, (count, height, width) = np.random.default_rng(seed), patches.shape
    whole = np.tile([0.0, 0.0, width, height], (count, 1))
    pyramids = [Pyramid(patch) for patch in patches]
    return degrade(warp(pyramids, whole, (width, height), 1, limits, random)[0], limits, random)


def warp(
    pyramids: Sequence[Pyramid],
    boxes: Boxes,
    size: tuple[int, int],
    context: float | Floats,
    limits: Augmentation,
    random: np.random.Generator,
) -> tuple[Pixels, Floats]:
    """Cut each box from its own pyramid, a little askew, as a patch of ``(width, height)`` pixels.

    A patch covers `context` times its box. With the patches come the *moves* that would put each
    window back on its box: right and down as shares of its sides, and the log of its growth.
    """
    count = len(boxes)
    degrees, zoom, stretch, shear, *shift = random.triangular(-1, 0, 1, (6, count))
    moves = np.column_stack([*np.multiply(shift, limits.shift), zoom * limits.zoom])
    side = np.where(limits.mirror & (random.random(count) < 0.5), -1, 1)
    angle, widen = np.radians(degrees * limits.degrees), np.exp(stretch * limits.stretch)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    skew = np.array([[side * widen, shear * limits.stretch / 2], [np.zeros(count), 1 / widen**0.5]])
    window = sizes(boxes) * np.exp(-moves[:, 2:])
    pitch = window * context / size

    # Each matrix takes a pixel of the patch to its place in the picture.
    linear = turn.transpose(2, 0, 1) @ (skew.transpose(2, 0, 1) * pitch[:, None, :])
    box_centre = (np.array(size) - 1) / 2 + moves[:, :2] * size / context
    offset = centres(boxes)[:, :, None] - linear @ box_centre[:, :, None]
    matrices = np.concatenate([linear, offset], axis=2)

    patches = np.empty((count, size[1], size[0]), np.uint8)
    octaves = np.array([*map(Pyramid.octave_for, pyramids, (1 / pitch.min(axis=1)).tolist())])
    matrices = matrices / 2 ** octaves[:, None, None] - [0, 0, 0.5]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for pyramid, octave, matrix, patch in zip(pyramids, octaves, matrices, patches, strict=True):
        cv2.warpAffine(pyramid.octaves[octave], matrix, size, patch, flags, cv2.BORDER_REPLICATE)
    return patches, moves


def degrade(
    patches: Pixels, limits: Augmentation, random: np.random.Generator, context: float | Floats = 1
) -> Pixels:
    """The patches as a worse photograph would show them: part hidden, blurred, dim, noisy, cut off.

    A patch covers `context` times its object.
    """
    count, height, width = patches.shape
    patches = patches.copy()
    for index in np.flatnonzero(random.random(count) < limits.cover).tolist():
        extent = random.uniform(0.2, 0.5, 2) * (height, width)
        top, left = (random.random(2) * ((height, width) - extent)).astype(int)
        hidden = np.s_[top : top + int(extent[0]), left : left + int(extent[1])]
        other = patches[random.integers(count)].T[::-1]  # turned, so that it is no face
        patches[index][hidden] = other.reshape(height, width)[hidden]

    blur, fade, noise = random.random((3, count, 1), np.float32) ** 3
    power = limits.gamma ** random.triangular(-1, 0, 1, (count, 1)).astype(np.float32)
    levels = np.linspace(0, 1, 256, dtype=np.float32) ** power
    curves = 12 + 231 * levels / limits.fade**fade  # the margins leave room for the noise
    # Drawing fresh noise for every pixel would cost more than all the rest.
    grain = random.standard_normal((height + count, width), np.float32)
    for index, patch in enumerate(patches):
        if (sigma := limits.blur * float(blur[index, 0])) > 0.35:
            cv2.GaussianBlur(patch, (0, 0), sigma, patch)
        toned, strength = cv2.LUT(patch, curves[index]), limits.noise * float(noise[index, 0])
        cv2.addWeighted(toned, 1, grain[index : index + height], strength, 0, patch, cv2.CV_8U)

    for index in np.flatnonzero(random.random(count) < limits.edge).tolist():
        turned = np.rot90(patches[index], int(random.integers(4)))
        edge = int(len(turned) * (0.5 - random.uniform(0.1, 0.5) / np.min(context)))
        turned[:edge] = turned[edge]
    return patches
