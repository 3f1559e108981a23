"""Reading the files in a zip, a tar archive or a folder, without unpacking it."""

import gzip
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any, TypeAlias

from ..._support.errors import HogfaceError

#: Each file's name, in the order of storage, and a function that reads it.
Members: TypeAlias = dict[PurePosixPath, Callable[[], bytes]]

#: No file of any set comes near this, so a larger one is not read into memory.
MAX_FILE_BYTES = 50_000_000

_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError)


@contextmanager
def open_members(source: Path) -> Iterator[Members]:
    """The files in `source`. A folder's names begin with the folder's own name.

    An archive's links are left out. One with a name that leads outside it is refused.
    """
    if not source.exists():
        raise HogfaceError(f"there is no file or folder {source}")
    try:
        if source.is_dir():
            yield _members_of_folder(source)
        elif zipfile.is_zipfile(source):
            with zipfile.ZipFile(source) as zipped:
                entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
                if any(entry.flag_bits & 1 for entry in entries):
                    raise HogfaceError("the archive needs a password: unpack it first")
                yield {
                    _inside(entry.filename): partial(_read, zipped.open, entry, entry.filename)
                    for entry in entries
                }
        elif tarfile.is_tarfile(source):
            with tarfile.open(source) as tar:
                yield {
                    _inside(entry.name): partial(_read, tar.extractfile, entry, entry.name)
                    for entry in tar
                    if entry.isfile()
                }
        else:
            raise HogfaceError("the file is cut short, or is not a zip or tar archive")
    except (*_DAMAGE, NotImplementedError) as error:
        raise HogfaceError(f"the archive is damaged or unreadable ({error})") from error


def _members_of_folder(folder: Path) -> Members:
    folder = folder.resolve()
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {
        PurePosixPath(*path.relative_to(folder.parent).parts): partial(
            _read, partial(open, mode="rb"), path, path.name
        )
        for path in paths
    }


def _inside(name: str) -> PurePosixPath:
    path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    if path.anchor or ".." in path.parts:
        raise HogfaceError(f"the archive is unsafe: {name!r} leads outside it")
    return PurePosixPath(*path.parts)


def _read(open_entry: Callable[[Any], IO[bytes] | Any], entry: object, name: str) -> bytes:
    with open_entry(entry) as file:
        content: bytes = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise HogfaceError(f"{name} is too large to belong to a data set")
    return content
