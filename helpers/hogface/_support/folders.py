"""Paths as users give them, and finding pictures in nested folders."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from .errors import HogfaceError

#: The endings, in any case, by which a picture is known among a folder's other files.
PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".gif", ".bmp"}
    | {".pbm", ".pgm", ".ppm", ".pnm", ".heic", ".heif", ".hif", ".avif"}
)

#: The endings of photos and films that are not read, which a user should hear of, and their kinds.
UNREAD_SUFFIXES = {
    f".{ending}": kind
    for kind, endings in {
        "a camera raw file": "dng cr2 cr3 crw nef nrw arw sr2 srw raf orf rw2 rwl pef 3fr iiq x3f",
        "a video": "mp4 m4v mov avi mkv webm wmv mpg mpeg m2ts mts 3gp flv",
        "a JPEG XL picture": "jxl",
        "a JPEG 2000 picture": "jp2 j2k jpf",
        "a Photoshop file": "psd",
        "an OpenEXR picture": "exr",
        "a Targa picture": "tga",
        "a DICOM picture": "dcm",
    }.items()
    for ending in endings.split()
}

#: How an overlay's name ends. An overlay is a result, and never a picture to scan or learn from.
OVERLAY_SUFFIX = ".hogface.jpg"


def user_path(path: str | Path) -> Path:
    """`path` with a leading ``~`` spelled out. A slip such as ``~data`` stays as it is."""
    if not isinstance(path, str | os.PathLike):
        raise HogfaceError(f"expected the name of a file or folder, not {type(path).__name__}")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises RuntimeError


def _stop(error: OSError) -> None:
    raise error


def find_files(
    folder: str | Path,
    suffixes: Collection[str] = PICTURE_SUFFIXES,
    on_error: Callable[[OSError], None] = _stop,
) -> Iterator[Path]:
    """Yield the pictures, or other files, in and below `folder`, in order of name.

    Hidden files and folders, and overlays, are passed over. Links are followed, and no folder is
    entered twice. `on_error` is told of a folder that cannot be listed.
    """
    seen = set()
    for name, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        here = Path(name)
        if (real := here.resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_visible, folders))
        paths = (here / file for file in sorted(filter(_visible, files)))
        yield from (path for path in paths if path.suffix.lower() in suffixes)


def _visible(name: str) -> bool:
    hidden = name.startswith(".") or name in ("__MACOSX", "@eaDir")
    return not hidden and not name.endswith(OVERLAY_SUFFIX)
