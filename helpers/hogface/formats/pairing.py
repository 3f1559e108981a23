"""Lining up a file's detections with labelled scenes."""

import filecmp
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from .._support.errors import HogfaceError, warn
from ..vision.boxes import Detections
from .arguments import as_scenes
from .labels.locating import is_file
from .labels.splits import split_named
from .names import folded, match_names
from .scenes import Scene


def pair_with_scenes(
    detections: Mapping[str, Detections], scenes: Sequence[Scene], folder: str | Path = ""
) -> tuple[list[Detections], list[Scene]]:
    """Line up detections with `scenes`, ready for `evaluate`.

    A name means the scene whose file it is, from here or from `folder`, or else the one with
    which it shares a unique path suffix. A picture that has no scene is added at the end with no
    boxes, so its detections are false positives.

    >>> found, labelled = hf.pair_with_scenes(hf.read_detections("found.csv"), "labels.csv")
    >>> hf.evaluate(found, labelled).ap
    100.0
    """
    if not isinstance(detections, Mapping):
        raise HogfaceError("expected detections by picture name, as read_detections gives them")
    scenes = as_scenes(scenes)
    pairs = _pairs(detections, scenes, Path(folder))
    parts = defaultdict(list)
    for name, scene_name in pairs.items():
        parts[scene_name].append(detections[name])
    if absent := [scene.name for scene in scenes if scene.name not in parts]:
        warn(
            f"Labelled pictures with no row: {len(absent):,} of {len(scenes):,}, such as "
            f"{absent[0]}. Either nothing was found in them, or they were not scanned."
        )
    if others := [name for name, found in detections.items() if name not in pairs and len(found)]:
        warn(
            f"Pictures with no label: {len(others):,}, such as {others[0]}. "
            "Their detections count as false positives."
        )
    return (
        [Detections.join(parts[scene.name]) for scene in scenes] + [detections[n] for n in others],
        [*scenes, *(Scene(name, Path(name)) for name in others)],
    )


def _pairs(names: Mapping[str, object], scenes: list[Scene], folder: Path) -> dict[str, str]:
    """The name of the scene for each of the `names` that has one."""
    sources = {scene.name: scene.source for scene in scenes if isinstance(scene.source, Path)}
    files = {_real(source): name for name, source in sources.items()}
    pairs = {
        name: files[file]
        for name in names
        for file in (_real(folder / name), _real(name))
        if file in files
    }
    taken = set(pairs.values())
    alike = match_names(
        [name for name in names if name not in pairs],
        [scene.name for scene in scenes if scene.name not in taken],
    )
    for name, other in alike.items():
        if other in sources and _differ(name, folder, sources[other]):
            raise HogfaceError(
                f"the detections are for {name} and the labels for {sources[other]}, which is "
                "another file: detect in the labelled pictures"
            )
    if names and scenes and not pairs and not alike:
        raise HogfaceError(
            "no picture of the detections is in the labels: the detections have names like "
            f"{next(iter(names))!r}, and the labels like {scenes[0].name!r}"
        )
    pairs |= alike
    spelled = {folded(name): other for name, other in pairs.items()}  # A.JPG beside a.jpg
    rest = (name for name in names if not (is_file(name) or is_file(folder / name)))
    return {name: spelled[folded(name)] for name in rest if folded(name) in spelled} | pairs


def _differ(name: str, folder: Path, labelled: Path) -> bool:
    """Whether two pictures of like names are known not to be copies of each other."""
    ours, theirs = (
        next(filter(None, map(split_named, path.parts[-2:-4:-1])), "")
        for path in (Path(name), labelled)
    )
    if ours and theirs and ours != theirs:
        return True
    files = [*filter(is_file, (Path(name), folder / name))] if is_file(labelled) else []
    return bool(files) and not any(filecmp.cmp(file, labelled, shallow=False) for file in files)


def _real(path: str | Path) -> str:
    return os.path.realpath(str(path).replace("\0", ""))
