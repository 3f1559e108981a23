"""Detecting in many files, one result at a time."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from threading import Semaphore
from typing import Any, TypeGuard

from .._support.errors import HogfaceError
from .._support.folders import PICTURE_SUFFIXES, UNREAD_SUFFIXES, find_files, user_path
from .._support.threads import in_threads, libraries_on_one_thread, thread_count
from ..vision.boxes import Detections
from ..vision.images import grey_pixels, open_picture, upright_size
from .detector import Detector
from .model_files import DEFAULT_MODEL
from .own_detectors import DetectorLike, as_detector

#: At most two pictures of more pixels than this, as enlarged, are in memory at once.
LARGE = 8_000_000


@dataclass(frozen=True)
class FileResult:
    """What was `found` in the picture file `image`, or the `error` that kept it from a scan.

    `size` is its upright ``(height, width)``. `searched` is the smallest and the largest size
    looked for, in pixels, or None if no window fits.
    """

    image: str
    found: Detections = field(default_factory=lambda: Detections.join([]))
    size: tuple[int, int] | None = None
    searched: tuple[float, float] | None = None
    error: str | None = None


def list_pictures(paths: str | Path | Iterable[str | Path]) -> list[str]:
    """The named files and the pictures in and below the named folders, each once.

    Names begin as they were given. A raw file, a video and a folder that cannot be listed are
    among them, so that each is reported as a file that cannot be read.
    """
    given = [_as_given(path) for path in (paths if _is_several(paths) else [paths])]
    suffixes = PICTURE_SUFFIXES | UNREAD_SUFFIXES.keys()
    names: list[str] = []
    for path in given:
        if not os.path.isdir(path):  # noqa: PTH112 - Path("") would be the current folder
            names.append(path)
            continue
        for file in find_files(path, suffixes, lambda error: names.append(error.filename)):
            names.append(os.path.join(path, file.relative_to(path)))  # noqa: PTH118 - keeps ./
    if not names:
        raise HogfaceError(f"there are no pictures in {', '.join(given) or 'an empty list'}")
    unique: dict[Path, str] = {}
    for name in names:
        unique.setdefault(Path(name).absolute(), name)
    return list(unique.values())


def _is_several(paths: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(paths, Iterable) and not isinstance(paths, str | bytes)


def _as_given(path: Any) -> str:
    spelled_out = user_path(path)
    return str(spelled_out) if str(path).startswith("~") else os.fspath(path)


def detect_files(
    paths: str | Path | Iterable[str | Path],
    detector: DetectorLike | None = None,
    threshold: float | None = None,
    min_size: float | None = None,
    threads: int | None = None,
) -> Iterator[FileResult]:
    """Yield a result for each picture in the files and folders of `paths`, in order.

    A bad file gives a result with an `error`, and the rest go on. `detector` may be a model's
    name or file, or a function. The other parameters are those of `Detector.detect`.

    >>> [(result.image, len(result.found)) for result in hf.detect_files("face.jpg")]
    [('face.jpg', 1)]
    """
    names, count = list_pictures(paths), thread_count(threads)
    model = as_detector(DEFAULT_MODEL if detector is None else detector)
    if isinstance(model, Detector):  # a bad parameter is one error, and not one for each file
        model.detect([[0]], threshold, min_size)
    room_for_large = Semaphore(2)

    def scan(name: str) -> FileResult:
        try:
            with ExitStack() as room:
                with open_picture(name) as stored:
                    size = upright_size(stored)
                    searched = model.searched_sizes(size, min_size)
                    zoom = max(1, min(model.recipe.size) / searched[0]) if searched else 1
                    if large := size[0] * size[1] * zoom**2 > LARGE:
                        room.enter_context(room_for_large)
                    image = grey_pixels(stored)
                    stored.close()  # frees Pillow's copy of the pixels
                # Threads that have no picture of their own help within one.
                within = max(1, count // min(len(names), 2 if large else count))
                found = model.detect(image, threshold, min_size, within)
        except HogfaceError as error:
            return FileResult(name, error=str(error))
        except MemoryError:
            return FileResult(name, error=f"{name}: there is not enough memory to scan it")
        return FileResult(name, found, size, searched)

    def results() -> Iterator[FileResult]:
        with libraries_on_one_thread:
            yield from in_threads(scan, names, min(count, len(names)))

    return results()
