"""Augmentation: more examples from the same pictures, each changed a little at random."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from .._support.arrays import Boxes, Floats, Pixels
from .._support.compiling import kernel
from ..detection.stages import Crop
from ..vision.boxes import centres, sizes
from ..vision.hog import Hog
from ..vision.pyramid import Pyramid

#: The most that a patch is turned by when it is tilted, in degrees.
TILT = 50


@dataclass(frozen=True, kw_only=True)
class Augmentation:
    """How patches are changed. Small changes are drawn more often than large ones.

    The most by which the window is off its box, which a network learns to correct:
        shift, zoom, reshape: as a share of its side, of its size, and of its aspect ratio.
    The most by which the picture changes:
        degrees: rotation either way.
        stretch: widening and shear, as a share of the side.
        blur: the standard deviation of a Gaussian blur, in pixels.
        gamma: intensities are raised to a power from ``1 / gamma`` to `gamma`.
        fade: contrast is divided by up to this.
        noise: the standard deviation of noise, in grey levels.
    The chance that a patch is:
        tilt: turned by any angle up to 50°.
        cover: partly hidden by a piece of another.
        mask: given a face mask.
        sketch: reduced to a line drawing.
        edge, close_up: cut off by the picture's edge on one side, or on all four.
    And whether patches may be:
        mirror: mirrored.
        turn: given any number of quarter turns.

    >>> hf.Augmentation(degrees=30, mirror=True).degrees
    30
    """

    shift: float = 0.05
    zoom: float = 0.1
    reshape: float = 0
    degrees: float = 12
    stretch: float = 0
    blur: float = 1
    gamma: float = 1.6
    fade: float = 1
    noise: float = 5
    tilt: float = 0
    cover: float = 0
    mask: float = 0
    sketch: float = 0
    edge: float = 0
    close_up: float = 0
    mirror: bool = False
    turn: bool = False


GENTLE = Augmentation()


class Warped(NamedTuple):
    """`patches`, the box `deltas` that would put each window on its box, and the `frames`: each a
    matrix that takes a point of the box, from −½ to ½ each way, to its pixel in the patch."""

    patches: Pixels
    deltas: Floats
    frames: Floats


def with_mirrors(patches: Pixels) -> Pixels:
    """The patches, followed by their left-right mirror images.

    >>> hf.with_mirrors(np.array([[[1, 2]]], np.uint8)).tolist()
    [[[1, 2]], [[2, 1]]]
    """
    return np.concatenate([patches, patches[:, :, ::-1]])


def augment(
    patches: Pixels, augmentation: Augmentation = GENTLE, seed: int | np.random.Generator = 0
) -> Pixels:
    """One randomly changed copy of each of the ``(n, height, width)`` patches.

    >>> hf.augment(np.zeros((5, 36, 36), np.uint8), hf.Augmentation(degrees=30)).shape
    (5, 36, 36)
    """
    random, (count, height, width) = np.random.default_rng(seed), patches.shape
    whole = np.tile([0.0, 0.0, width, height], (count, 1))
    pyramids = [Pyramid(patch) for patch in patches]
    warped = warp(pyramids, whole, Crop((width, height), Hog(1)), augmentation, random)
    return degrade(warped, augmentation, random)


def warp(
    pyramids: Sequence[Pyramid],
    boxes: Boxes,
    crop: Crop,
    most: Augmentation,
    random: np.random.Generator,
    aspect: float | None = None,
    margin: int = 0,
) -> Warped:
    """Cut each box from its own pyramid, a little askew, as the `crop` says.

    A window has its box's shape, or else is `aspect` times as wide as it is high. The patches
    have a `margin` of so many more pixels on every side.
    """
    count, size = len(boxes), (crop.size[0] + 2 * margin, crop.size[1] + 2 * margin)
    context = crop.context * np.divide(size, crop.size)
    degrees, zoom, stretch, shear, *shift = random.triangular(-1, 0, 1, (6, count))
    side = np.where(most.mirror & (random.random(count) < 0.5), -1, 1)
    degrees, reshape = degrees * most.degrees, np.zeros(count)
    if most.tilt:
        tilted = _chosen(most.tilt, count, random)
        degrees[tilted] = random.uniform(-TILT, TILT, len(tilted))
    if most.turn:
        degrees += 90 * random.integers(4, size=count)
    if most.reshape:
        reshape = random.triangular(-most.reshape, 0, most.reshape, count)

    angle, widen = np.radians(degrees), np.exp(stretch * most.stretch)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    skew = np.array([[side * widen, shear * most.stretch / 2], [np.zeros(count), 1 / widen**0.5]])
    # A turned object gets the box of the ellipse in its own, so a square keeps its size.
    extent = np.hypot(*(turn * sizes(boxes).T[:, None])).T
    if aspect:
        reshape += np.log(extent[:, 0] / extent[:, 1] / aspect).round(6)
    deltas = np.column_stack([*np.multiply(shift, most.shift), zoom * most.zoom, reshape / 2])
    pitch = extent * np.exp(-deltas[:, [2]] - deltas[:, [3]] * [1, -1]) * context / size

    # Each matrix takes a pixel of the patch to its place in the picture.
    linear = turn.transpose(2, 0, 1) @ (skew.transpose(2, 0, 1) * pitch[:, None, :])
    centre = ((np.array(size) - 1) / 2 + deltas[:, :2] * size / context)[:, :, None]
    matrices = np.concatenate([linear, centres(boxes)[:, :, None] - linear @ centre], axis=2)
    frames = np.concatenate([np.linalg.inv(linear) * sizes(boxes)[:, None], centre], axis=2)

    patches = np.empty((count, size[1], size[0]), np.uint8)
    octaves = np.array([*map(Pyramid.octave_for, pyramids, (1 / pitch.min(axis=1)).tolist())])
    matrices = matrices / 2 ** octaves[:, None, None] - [0, 0, 0.5]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for pyramid, octave, matrix, patch in zip(pyramids, octaves, matrices, patches, strict=True):
        cv2.warpAffine(pyramid.octaves[octave], matrix, size, patch, flags, cv2.BORDER_REPLICATE)
    return Warped(patches, deltas, frames)


def degrade(warped: Warped, most: Augmentation, random: np.random.Generator) -> Pixels:
    """The patches as a worse photograph would show them: hidden, blurred, dim, noisy, cut off."""
    patches, _, frames = warped
    count = len(patches)
    for index in _chosen(most.cover, count, random):
        _cover(patches[index], patches[random.integers(count)], frames[index], random)
    for index in _chosen(most.mask, count, random) if most.mask else []:
        _mask(patches[index], frames[index], random)
    for index in _chosen(most.sketch, count, random) if most.sketch else []:
        _sketch(patches[index], random)
    _relight(patches, most, random)
    for index in _chosen(most.edge, count, random):
        kept = np.where(np.arange(4) == random.integers(4), random.uniform(0.1, 0.5), 9)
        _cut_off(patches[index], frames[index], kept)
    for index in _chosen(most.close_up, count, random) if most.close_up else []:
        _cut_off(patches[index], frames[index], random.uniform(0.22, 0.5) + 0.1 * random.random(4))
    return patches


def _chosen(chance: float, count: int, random: np.random.Generator) -> list[int]:
    return np.flatnonzero(random.random(count) < chance).tolist()


def _cover(patch: Pixels, other: Pixels, frame: Floats, random: np.random.Generator) -> None:
    middle, reach = frame @ [*random.uniform(-0.5, 0.5, 2), 1], np.hypot(*frame[:, :2].T)
    half = reach * random.uniform(0.12, 0.35, 2)
    (left, top), (right, bottom) = np.maximum([middle - half, middle + half], 0).astype(int)
    turned = other.T[::-1].reshape(patch.shape)  # so that it is no face
    patch[top:bottom, left:right] = turned[top:bottom, left:right]


def _mask(patch: Pixels, frame: Floats, random: np.random.Generator) -> None:
    """A six-sided cloth over the nose and chin: plain, or with some of the face's shading."""
    lowest, highest = [0.27, -0.07, 0, 0.33, 0.4, 0], [0.42, 0.08, 0.08, 0.5, 1, 0.5]
    half, top, nose, bottom, taper, shading = random.uniform(lowest, highest)
    x = [-half, 0, half, half * taper, 0, -half * taper]
    y = [top, top - nose, top, bottom, bottom + nose / 2, bottom]
    inside = np.zeros_like(patch)
    cv2.fillConvexPoly(inside, (frame @ [x, y, np.ones(6)]).T.round().astype(np.int32), (1,))
    shading = max(2 * shading - 0.4, 0)
    cloth = (1 - shading) * 255 * random.random() ** 0.7 + shading * cv2.blur(patch, (7, 7))
    np.copyto(patch, cloth, "unsafe", inside > 0)


def _sketch(patch: Pixels, random: np.random.Generator) -> None:
    """Ink wherever a pixel is clearly darker than its surroundings."""
    darker = cv2.subtract(cv2.GaussianBlur(patch, (0, 0), random.uniform(1, 2.5)), patch)
    ink = darker / (darker.std() + 1) - random.uniform(0.8, 2)
    patch[:] = 255 * (1 - ink.clip(0, 1))


def _relight(patches: Pixels, most: Augmentation, random: np.random.Generator) -> None:
    count, height, width = patches.shape
    blur, fade, noise = random.random((3, count, 1), np.float32) ** 3
    power = most.gamma ** random.triangular(-1, 0, 1, (count, 1)).astype(np.float32)
    levels = np.linspace(0, 1, 256, dtype=np.float32) ** power
    curves = 12 + 231 * levels / most.fade**fade  # the margins leave room for the noise
    # Drawing fresh noise for every pixel would cost more than all the rest.
    grain = random.standard_normal((height + count, width), np.float32)
    for patch, sigma in zip(patches, (most.blur * blur[:, 0]).tolist(), strict=True):
        if sigma > 0.35:
            cv2.GaussianBlur(patch, (0, 0), sigma, patch)
    _tone(patches.reshape(count, height * width), curves, grain, most.noise * noise[:, 0])


@kernel
def _tone(patches: Pixels, curves: Floats, grain: Floats, strengths: Floats) -> None:
    """Put each flattened patch through its curve, and add the grain from its own row on."""
    for index in range(len(patches)):
        patch, curve, noise = patches[index], curves[index], grain[index:].ravel()
        for i in range(len(patch)):
            toned = curve[patch[i]] + strengths[index] * noise[i] + np.float32(0.5)
            patch[i] = np.int32(min(max(toned, np.float32(0)), np.float32(255)))


def _cut_off(patch: Pixels, frame: Floats, kept: Floats) -> None:
    """End the picture at these shares of the box to the left of its centre, above, to the right
    and below. Past that the edge repeats, as it does in a scan."""
    ends = frame[:, 2] + np.hypot(*frame[:, :2].T) * kept.reshape(2, 2) * [[-1], [1]]
    (left, top), (right, bottom) = ends.clip(0, np.array(patch.shape[::-1]) - 1).astype(int)
    patch[:top], patch[bottom:] = patch[top], patch[bottom]
    patch[:, :left], patch[:, right:] = patch[:, [left]], patch[:, [right]]
