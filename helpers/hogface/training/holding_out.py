"""Choosing the pictures that a detector does not learn from, and is measured on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .._support.errors import HogfaceError, warn
from ..formats.scenes import Scene

#: One photo in so many is held out.
HOLD_OUT_EVERY = 5


def hold_out(scenes: Sequence[Scene], seed: int = 0) -> list[int]:
    """The indices of a fifth of the photos that have objects, and a fifth of those with none.

    Whole photos go, with all their copies: a detector that has learned one object of a photo, or
    a turned copy of it, does better on that photo than it will on new ones.
    """
    copies: dict[str | int, list[int]] = defaultdict(list)
    for index, scene in enumerate(scenes):
        copies[_original(scene.name) or index].append(index)
    photos = [*copies.values()]
    full: list[list[int]] = []
    empty: list[list[int]] = []
    for photo in (photos[n] for n in np.random.default_rng([seed, 4]).permutation(len(photos))):
        (full if any(len(scenes[index].boxes) for index in photo) else empty).append(photo)
    if len(full) == 1 and len(full[0]) > 1:
        raise HogfaceError(
            f"every labelled picture is a copy of one photo, as {scenes[full[0][0]].name} is, "
            "so none can be held out: label at least two photos"
        )
    held = full[::HOLD_OUT_EVERY] + empty[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY]
    return sorted(index for photo in held for index in photo)


def without_copies(scenes: Sequence[Scene], held_out: Sequence[Scene]) -> list[Scene]:
    """The scenes, less those that are among the `held_out` ones or are copies of them."""

    def photo(scene: Scene) -> object:
        return _original(scene.name) or (scene.source if isinstance(scene.source, Path) else scene)

    held = {*map(photo, held_out)}
    if copies := [scene.name for scene in scenes if photo(scene) in held]:
        warn(
            f"Copies of held-out photos are not learned from: {len(copies):,}, such as {copies[0]}"
        )
    return [scene for scene in scenes if photo(scene) not in held]


def _original(name: str) -> str | None:
    """The photo of which this is one of Roboflow's augmented copies, ``NAME.rf.HASH.jpg``."""
    photo, mark, _ = name.rpartition("/")[2].partition(".rf.")
    return photo if mark else None
