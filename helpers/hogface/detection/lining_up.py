"""One `Detections` for each scene, from whatever a caller has."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .._support.errors import HogfaceError
from ..formats.detection_files import read_detections
from ..formats.pairing import pair_with_scenes
from ..formats.scenes import Scene
from ..vision.boxes import Detections, as_detections
from .own_detectors import as_detector


def lined_up(given: Any, scenes: list[Scene]) -> tuple[list[Detections], list[Scene]]:
    """The detections and their scenes, from a list, a file or its contents, or a detector."""
    if isinstance(given, str | os.PathLike) and Path(given).suffix.lower() in (".csv", ".json"):
        given = read_detections(Path(given))
    if isinstance(given, Mapping):
        given, scenes = pair_with_scenes(given, scenes)
    elif isinstance(given, Detections) or (len(scenes) == 1 and _is_pair(given)):
        given = [given]
    elif isinstance(given, str) or not isinstance(given, Iterable):
        given = as_detector(given).detect_all(scenes)
    detections = [as_detections(found, "each scene's detections") for found in given]
    if len(detections) != len(scenes):
        raise HogfaceError(f"there are {len(scenes)} scenes but detections for {len(detections)}")
    return detections, scenes


def _is_pair(given: object) -> bool:
    return (
        isinstance(given, tuple | list) and len(given) == 2 and not isinstance(given[0], Detections)
    )
