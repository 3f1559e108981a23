"""Generated pictures of keys among spanners, screws, washers and coins, with the keys' boxes.

Each thing is drawn afresh as an outline with random proportions, given a rounded edge, lit from
the scene's own side, and laid on a piece of one of scikit-image's photographs.
"""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
import skimage.data

from ..._support.arrays import Boxes, Floats, Pixels
from ..._support.errors import HogfaceError, require_whole
from ...formats.scenes import Scene
from ...vision.boxes import as_boxes, iou
from ...vision.images import as_grey
from ...vision.pyramid import crop

WIDTH, HEIGHT = 400, 300

#: Photographs in scikit-image that are CC0 or in the public domain.
SURFACES = ("brick", "grass", "gravel", "text", "clock")

#: Things are drawn on a square of this side, about its middle, and are about 200 px long there.
SIDE = 240

Random = np.random.Generator


def key_scenes(count: int, seed: int = 0, tilt: float = 12, pointing: str = "right") -> list[Scene]:
    """`count` scenes with up to three keys each, and none in every fifth. Seeds share no scene.

    A key is turned by up to `tilt` degrees either way, and its tip is `pointing` ``"right"``,
    ``"left"`` or ``"both"`` ways. Its teeth are below.
    """
    require_whole("count", count, 1)
    require_whole("seed", seed, 0)
    chances = {"right": 0, "left": 1, "both": 0.5}
    if pointing not in chances:
        raise HogfaceError(f"pointing must be one of {tuple(chances)}, not {pointing!r}")
    return [_scene(seed, index, tilt, chances[pointing]) for index in range(count)]


def _scene(seed: int, index: int, tilt: float, left: float) -> Scene:
    random = np.random.default_rng([seed, index])
    picture, light = _surface(random), random.uniform(0, 2 * np.pi)
    keys = [_key] * (0 if index % 5 == 4 else int(random.integers(1, 4)))
    taken, boxes = np.empty((0, 4)), []
    for draw in [*keys, _spanner, _screw, _ring, _spanner, _screw, _ring, _ring]:
        outline, turn, flip = draw(random), random.uniform(-1, 1), random.random()
        if flip < (left if draw is _key else 0.5):
            outline = outline[:, ::-1]
        degrees = turn * (tilt if draw is _key else random.choice([15, 180]))
        cover = _turned(outline, degrees, random.uniform(0.28, 0.55))
        size = np.array(cover.shape[::-1])
        corners = random.integers(4, np.subtract((WIDTH - 4, HEIGHT - 4), size), (30, 2))
        places = np.hstack([corners, corners + size])
        for place in places[~iou(places, taken).any(axis=1)][:1]:  # the first that is free
            _lay(picture, cover, place, light, random)
            taken = np.vstack([taken, place])
            boxes += [place] * (draw is _key)
    cv2.GaussianBlur(picture, (0, 0), random.uniform(0.4, 0.9), picture)
    picture += 4 * random.standard_normal(picture.shape, np.float32)
    return Scene(f"keys-{seed}-{index}.png", picture.clip(0, 255).astype(np.uint8), as_boxes(boxes))


@cache
def _photograph(name: str) -> Pixels:
    load: Callable[[], Pixels] = getattr(skimage.data, name)
    return as_grey(load())


def _surface(random: Random) -> Floats:
    photograph = _photograph(str(random.choice(SURFACES)))
    extent = np.array(photograph.shape[::-1])
    size = np.multiply((WIDTH, HEIGHT), (extent / (WIDTH, HEIGHT)).min() * random.uniform(0.6, 1))
    corner = random.random(2) * (extent - size)
    piece = crop(photograph, [*corner, *corner + size], (WIDTH, HEIGHT))[0].astype(np.float32)
    return (piece - piece.mean()) * random.uniform(0.4, 0.8) + random.uniform(70, 170)


def _turned(outline: Pixels, degrees: float, scale: float) -> Floats:
    """How much of each pixel the thing covers, from 0 to 1, cut down to its box."""
    turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), degrees, 1)
    large = cv2.warpAffine(outline, turn, (SIDE, SIDE))
    small = cv2.resize(large, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    x, y, width, height = cv2.boundingRect(small)
    return small[y : y + height, x : x + width].astype(np.float32) / 255


def _lay(picture: Floats, cover: Floats, place: Boxes, light: float, random: Random) -> None:
    """Paint a piece of metal and its shadow. Its edge is bright where it faces the light."""
    cover, (x0, y0, x1, y1) = np.pad(cover, 4), place
    part, towards = picture[y0 - 4 : y1 + 4, x0 - 4 : x1 + 4], (np.sin(light), np.cos(light))
    height = cv2.GaussianBlur(cover, (0, 0), 1.3)
    part *= 1 - 0.5 * np.roll(height, np.multiply(towards, 2.4).astype(int), (0, 1))
    sheen = cv2.resize(
        random.normal(0, 18, (3, 4)), cover.shape[::-1], interpolation=cv2.INTER_CUBIC
    )
    metal = random.uniform(70, 210) + sheen + 260 * np.tensordot(towards, np.gradient(height), 1)
    part += cover * (metal - part)


class _Outline:
    """A drawing whose coordinates count from its middle. Drawing with `ink` 0 cuts a hole."""

    def __init__(self) -> None:
        self.pixels = np.zeros((SIDE, SIDE), np.uint8)

    def polygon(self, x: Floats | list[float], y: Floats | list[float], ink: int = 255) -> None:
        cv2.fillPoly(self.pixels, [(np.column_stack([x, y]) + SIDE / 2).astype(np.int32)], [ink])

    def bar(self, x0: float, x1: float, y0: float, y1: float, ink: int = 255) -> None:
        self.polygon([x0, x1, x1, x0], [y0, y0, y1, y1], ink)

    def disc(self, x: float, radius: float, ink: int = 255, corners: int = 40) -> None:
        angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
        self.polygon(x + radius * np.cos(angles), radius * np.sin(angles), ink)


def _key(random: Random) -> Pixels:
    key, radius, half = _Outline(), random.uniform(34, 46), random.uniform(10, 15)
    head = radius - 100
    key.disc(head, radius, corners=int(random.choice([6, 8, 40, 40])))
    if random.random() < 0.5:  # a flat key, with notches along its blade and a small hole
        x = np.linspace(92, head + radius + 20, 10)
        depth = half + 3 - random.uniform(6, 16, 10) * (np.arange(10) % 2 == 0)
        key.polygon([head, 88, 100, *x, head], [-half, -half, -2, *depth, half + 3])
        key.bar(head + radius + 8, 88, -half / 2, 2 - half / 2, 150)
        key.disc(head - 0.45 * radius, random.uniform(7, 11), 0)
    else:  # an old one, with a ring, a collar and a bit
        key.bar(head, 100, -0.6 * half, 0.6 * half)
        key.bar(head + radius + 8, head + radius + 15, -half, half)
        for x0 in 55, 67, 79:
            key.bar(x0, x0 + 12, 0, random.uniform(18, 40))
        key.disc(head, radius * random.uniform(0.5, 0.7), 0)
    return key.pixels


def _spanner(random: Random) -> Pixels:
    spanner, radius, half = _Outline(), random.uniform(24, 36), random.uniform(9, 13)
    spanner.bar(radius - 100, 80, -half, half)
    spanner.disc(radius - 100, radius)
    spanner.disc(radius - 100, 0.6 * radius, 0, corners=6)
    spanner.disc(80, 24)
    spanner.bar(78, 110, -11, 11, 0)
    return spanner.pixels


def _screw(random: Random) -> Pixels:
    screw, half, x = _Outline(), random.uniform(9, 14), np.linspace(-50, 65, 20)
    thread = half + 4 * (-1) ** np.arange(20)
    screw.polygon([-65, *x, 90, *x[::-1] + 3, -65], [half, *thread, 0, *-thread[::-1], -half])
    screw.polygon([-80, -60, -60, -80], [-2.3 * half, -half, half, 2.3 * half])
    return screw.pixels


def _ring(random: Random) -> Pixels:
    """A washer, a nut or a coin."""
    ring, radius = _Outline(), random.uniform(30, 50)
    ring.disc(0, radius, corners=int(random.choice([6, 40, 40])))
    if random.random() < 0.7:
        ring.disc(0, radius * random.uniform(0.35, 0.65), 0)
    else:
        ring.disc(0, 0.8 * radius, 190)
        ring.disc(0, 0.75 * radius)
    return ring.pixels
