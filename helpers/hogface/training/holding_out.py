"""Choosing the pictures that a detector does not learn from, and is measured on."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from .._support.errors import HogfaceError, warn
from ..formats.scenes import Scene

#: One photo in so many is held out.
HOLD_OUT_EVERY = 5

# What a copy adds to its photo's name: Roboflow's NAME_jpg.rf.HASH, a script's NAME_aug3 or
# NAME_flipped, and a file manager's "NAME copy 2".
_COPY = re.compile(
    r"(_jpe?g|_png)?\.rf\..*"
    r"|([ _-]+(aug|augmented|copy|[hv]?flip|flipped|mirrored|rot|rotated)[ _(-]*\d*\)?)+$",
    re.IGNORECASE,
)


def hold_out(scenes: Sequence[Scene], seed: int = 0) -> list[int]:
    """The indices of a fifth of the photos that have objects, and a fifth of those with none.

    Whole photos go, with all their copies: a detector that has learned one object of a photo, or
    a turned copy of it, does better on that photo than it will on new ones.
    """
    copies = defaultdict(list)
    for index, original in enumerate(_originals(scenes)):
        copies[original].append(index)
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
    originals = _originals([*scenes, *held_out])
    held = {*originals[len(scenes) :]}
    pairs = list(zip(scenes, originals, strict=False))
    if copies := [scene.name for scene, original in pairs if original in held]:
        warn(
            f"Copies of held-out photos are not learned from: {len(copies):,}, such as {copies[0]}"
        )
    return [scene for scene, original in pairs if original not in held]


def _originals(scenes: Sequence[Scene]) -> list[int]:
    """For each scene, a number that it shares only with the other copies of its photo.

    Copies are told by their names, or by being the same byte for byte.
    """
    stems = [PurePosixPath(scene.name).stem for scene in scenes]
    bare = [_COPY.sub("", stem) for stem in stems]
    copied = {name for name, stem in zip(bare, stems, strict=True) if name != stem}
    photos = DisjointSet(range(len(scenes)))
    first: dict[str | bytes, int] = {}
    for index, (scene, name) in enumerate(zip(scenes, bare, strict=True)):
        for key in filter(None, [name if name in copied else None, _digest(scene)]):
            photos.merge(first.setdefault(key, index), index)
    return [photos[index] for index in range(len(scenes))]


def _digest(scene: Scene) -> bytes | None:
    if isinstance(scene.source, Path):
        with suppress(OSError):  # reading the picture will say what is wrong
            return hashlib.sha256(scene.source.read_bytes()).digest()
    return None
