"""Scenes, in whichever form a caller gives them."""

import os
from collections.abc import Iterable
from pathlib import Path

from .._support.errors import HogfaceError
from .scenes import Scene


def as_scenes(scenes: Iterable[Scene] | Scene | str | Path) -> list[Scene]:
    """A list of scenes, from several, from one, or from the path of their labels."""
    if isinstance(scenes, str | os.PathLike):
        from .labels import read_labels

        return list(read_labels(scenes))
    listed = list(scenes) if isinstance(scenes, Iterable) else [scenes]
    for scene in listed:
        if not isinstance(scene, Scene):
            raise HogfaceError(
                f"scenes are wanted, not a {type(scene).__name__}: get them from read_labels or "
                "load_scenes, or make each with Scene(name, picture, boxes)"
            )
    return listed
