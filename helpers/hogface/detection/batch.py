"""Detecting in many files, one result at a time."""

import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from threading import Semaphore

from .._support.errors import HogfaceError
from .._support.folders import find_files
from .._support.threads import in_threads, libraries_on_one_thread, thread_count
from ..formats.labels.rows import blame
from ..vision.boxes import Detections
from ..vision.images import picture_size, read_image
from .detector import Detector
from .model_files import load

#: How an overlay's name ends. Folders are searched without them, so a rerun finds no more.
OVERLAY_SUFFIX = ".hogface.jpg"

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

    Names begin as they were given. A folder that cannot be listed stands for itself, so that
    it is reported like a file that cannot be read.
    """
    given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    names: list[str] = []
    for path in given:
        if not os.path.isdir(path):  # noqa: PTH112 - Path("") would be the current folder
            names.append(path)
            continue
        for file in find_files(path, on_error=lambda error: names.append(error.filename)):
            if not file.name.endswith(OVERLAY_SUFFIX):
                names.append(os.path.join(path, file.relative_to(path)))  # noqa: PTH118 - keeps ./
    if not names:
        raise HogfaceError(f"there are no pictures in {', '.join(given) or 'an empty list'}")
    unique: dict[Path, str] = {}
    for name in names:
        unique.setdefault(Path(name).absolute(), name)
    return list(unique.values())


def detect_files(
    paths: str | Path | Iterable[str | Path],
    detector: Detector | None = None,
    threshold: float | None = None,
    min_size: float | None = None,
    threads: int | None = None,
) -> Iterator[FileResult]:
    """Yield a result for each picture in the files and folders of `paths`, in order.

    A bad file gives a result with an `error`, and the rest go on. The other parameters are
    those of `Detector.detect`.
    """
    names, model, count = list_pictures(paths), detector or load(), thread_count(threads)
    model.detect([[0]], threshold, min_size)  # a bad parameter is one error, not one for each file
    room_for_large = Semaphore(2)

    def scan(name: str) -> FileResult:
        try:
            size = picture_size(name)
            with blame(name):
                searched = model.searched_sizes(size, min_size)
            zoom = max(1, min(model.recipe.size) / searched[0]) if searched else 1
            large = size[0] * size[1] * zoom**2 > LARGE
            # Threads that have no picture of their own help within one.
            within = max(1, count // min(len(names), 2 if large else count))
            with room_for_large if large else nullcontext():
                found = model.detect(read_image(name), threshold, min_size, within)
        except HogfaceError as error:
            return FileResult(name, error=str(error))
        except MemoryError:
            return FileResult(name, error=f"{name}: there is not enough memory to scan it")
        return FileResult(name, found, size, searched)

    def results() -> Iterator[FileResult]:
        with libraries_on_one_thread:
            yield from in_threads(scan, names, min(count, len(names)))

    return results()
