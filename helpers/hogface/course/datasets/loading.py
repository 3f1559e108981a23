"""The workbook's data: the real sets where the course set is present, else the practice set."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..._support.arrays import Pixels
from ..._support.commands import command
from ..._support.errors import HogfaceError, MissingDataError
from ...formats.labels import read_labels
from ...formats.scenes import Scene
from ...vision.boxes import boxes_around, sizes
from ...vision.images import read_image
from ...vision.pyramid import crop
from . import catalogue, practice

#: The groups of scenes, and the data set, or the folder of one, that holds each.
SCENES = {
    "non-face": "course/train_non_face_scenes",
    "test": "course/test_scenes",
    "class": "course/extra_test_scenes",
    "training": "fddb",
    "validation": "fddb",
}

FDDB_FOLDS = {"training": (1, 3, 4), "validation": (5, 10)}

#: An FDDB face whose head box is smaller than this is neither a hit nor a miss.
FDDB_SMALLEST = 36

#: The practice set is tiny, so it gets one in so many of the patches that a recipe asks for.
PRACTICE_SHARE = 20


def using_practice() -> bool:
    """Whether the workbook runs on practice data, as it does without the course set."""
    return not catalogue.is_present("course")


def affordable(count: int) -> int:
    """How many patches to draw when a recipe asks for `count`: all, except on practice data."""
    return -(-count // PRACTICE_SHARE) if using_practice() else count


def load_faces() -> Pixels:
    """The Caltech training faces, ``(6713, 36, 36)``. The array is shared, so it is read-only.

    >>> hf.load_faces().shape[1:]
    (36, 36)
    """
    if using_practice():
        return practice.faces()
    return _read_patches(*catalogue.locate("course"), "caltech_faces/Caltech_CropFaces/*.jpg")


def load_portraits() -> Pixels:
    """The LFW portraits, ``(13233, 125, 125)``. The array is shared, so it is read-only.

    >>> hf.load_portraits().shape[1:]
    (125, 125)
    """
    if using_practice():
        return practice.portraits()
    return _read_patches(*catalogue.locate("lfw"), "*/*.jpg")


def framed_portraits(box: tuple[float, ...], size: tuple[int, int]) -> Pixels:
    """That box of every LFW portrait, as a patch of ``(width, height)`` pixels. It is read-only."""
    return _framed("practice" if using_practice() else catalogue.locate("lfw"), tuple(box), size)


@lru_cache(3)
def _framed(source: object, box: tuple[float, ...], size: tuple[int, int]) -> Pixels:
    return _read_only(np.concatenate([crop(portrait, box, size) for portrait in load_portraits()]))


def load_scenes(group: str) -> Sequence[Scene]:
    """One group of scenes, with their pictures decoded.

    ``"non-face"``: the course's scenes without people, for negatives.
    ``"test"``: CMU+MIT. Nothing is trained or chosen on it.
    ``"class"``: the course's class photos, which have no labels.
    ``"training"``: FDDB folds 1, 3 and 4.
    ``"validation"``: FDDB folds 5 and 10, where our own settings are chosen.

    >>> sum(len(scene.boxes) for scene in hf.load_scenes("non-face"))
    0
    """
    if group not in SCENES:
        raise HogfaceError(f"there are no {group!r} scenes: choose from {', '.join(SCENES)}")
    if using_practice():
        return practice.scenes(group)
    return _read_scenes(*catalogue.locate(SCENES[group]), group)


def _pictures(folder: Path, pattern: str) -> list[Path]:
    # Sorted as text, because paths sort differently on Windows.
    return sorted((p for p in folder.glob(pattern) if p.name[0] != "."), key=Path.as_posix)


def _read_only(pixels: Pixels) -> Pixels:
    pixels.flags.writeable = False
    return pixels


@lru_cache(2)  # the fingerprint keeps what was read from outliving its files
def _read_patches(folder: Path, fingerprint: str, pattern: str) -> Pixels:
    return _read_only(np.stack([read_image(path) for path in _pictures(folder, pattern)]))


@lru_cache(len(SCENES))
def _read_scenes(folder: Path, fingerprint: str, group: str) -> Sequence[Scene]:
    if group in FDDB_FOLDS:
        scenes = [scene for fold in FDDB_FOLDS[group] for scene in _fddb_fold(folder, fold)]
    elif group == "test":
        labels = read_labels(folder / "test_scenes/ground_truth_bboxes.txt")
        boxes = {scene.name: scene.boxes for scene in labels}
        paths = _pictures(folder, "test_scenes/test_jpg/*.jpg")
        scenes = [Scene(p.name, p, boxes.get(p.name, np.empty((0, 4)))) for p in paths]
    else:
        scenes = [Scene(p.name, p) for p in _pictures(folder.parent / SCENES[group], "*.jpg")]
    if not scenes:
        raise MissingDataError(
            f"this needs the class photos, which {folder} lacks: move that folder away, "
            f"and get them with {command('data course')}"
        )
    return tuple(dataclasses.replace(scene, source=_read_only(scene.image)) for scene in scenes)


def _fddb_fold(folder: Path, fold: int) -> Iterator[Scene]:
    """A fold lists each picture's name, a count, and that many ellipses."""
    text = (folder / f"FDDB-folds/FDDB-fold-{fold:02}-ellipseList.txt").read_text("ascii")
    lines = iter(text.strip().splitlines())
    for name in lines:
        ellipses = np.array([next(lines).split() for _ in range(int(next(lines)))], float)
        major, centre = ellipses[:, [0]], ellipses[:, 3:5]
        heads = boxes_around(centre + major * [0, 0.17], major * [1.75, 1.75])
        large = sizes(heads)[:, 0] >= FDDB_SMALLEST
        yield Scene(f"{name}.jpg", folder / f"originalPics/{name}.jpg", heads[large], heads[~large])
