"""Getting a data set, from the network or from a copy that the user already has."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from ..._support.commands import command
from ..._support.errors import HogfaceError
from ..._support.folders import user_path
from .archives import open_members
from .catalogue import SETS, check, data_folder, describe, is_present
from .fetching import fetch_archive
from .sets import DataSet
from .unpacking import holds, unpack

#: A set is put together in a folder with this name, followed by the process's number.
_SCRATCH = ".partial-"


def download(name: str, source: str | Path | None = None) -> Path:
    """Get the data set ``"course"``, ``"lfw"`` or ``"fddb"``, and return its folder.

    `source` is a zip, tar archive or folder to copy it from, in place of the network. The set
    appears whole and checked, or not at all. One that is already here is only checked.

    >>> hf.download("course", source="proj5.zip")  # doctest: +SKIP
    >>> hf.download("faces")
    Traceback (most recent call last):
    hogface._support.errors.HogfaceError: there is no data set 'faces': choose from course, ...
    """
    data_set, folder = describe(name), data_folder() / name
    remove_leftovers()
    if is_present(name):
        check(data_set, folder, thorough=True)
        return folder
    try:
        if source is None:
            _fetch(data_set, folder)
        else:
            _copy(data_set, user_path(source), folder)
    except OSError as error:
        if error.filename and not Path(error.filename).is_relative_to(folder.parent):
            raise  # it is about the source, and names it
        raise HogfaceError(
            f"cannot write the {name} data set to {folder.parent}: {error.strerror}. "
            "HOGFACE_DATA can name another folder"
        ) from error
    return folder


def sets_in(source: Path) -> list[str]:
    """The names of the data sets that a zip, tar archive or folder holds: at least one."""
    try:
        with open_members(source) as members:
            names = [name for name, data_set in SETS.items() if holds(members, data_set)]
    except HogfaceError as error:
        raise HogfaceError(f"cannot read {source}: {error}") from error
    if not names:
        raise HogfaceError(f"{source} holds no whole data set (looked for {', '.join(SETS)})")
    return names


def remove_leftovers() -> None:
    """Delete the scratch folders of processes that were killed before they could."""
    for scratch in data_folder().glob(f"{_SCRATCH}*"):
        process = scratch.name.split("-")[1]
        if not (process.isdecimal() and psutil.pid_exists(int(process))):
            shutil.rmtree(scratch, ignore_errors=True)


def _copy(data_set: DataSet, source: Path, folder: Path) -> None:
    try:
        with _scratch_beside(folder) as scratch:
            _adopt(data_set, source, scratch, folder)
    except HogfaceError as error:
        name = data_set.name
        raise HogfaceError(f"cannot take the {name} data set from {source}: {error}") from error


def _fetch(data_set: DataSet, folder: Path) -> None:
    """Try each of the set's addresses in turn."""
    failures = []
    for address in data_set.addresses:
        with _scratch_beside(folder) as scratch:
            try:
                fetch_archive(data_set, address, scratch / "archive")
                return _adopt(data_set, scratch / "archive", scratch, folder)
            except HogfaceError as error:
                failures.append(f"{address}: {error}")
    raise HogfaceError(
        f"could not download the {data_set.name} data set ({'; '.join(failures)}). If you can "
        "get it another way, such as with a browser, run "
        + command(f"data {data_set.name} --from ZIP_OR_FOLDER")
    )


def _adopt(data_set: DataSet, source: Path, scratch: Path, folder: Path) -> None:
    with open_members(source) as members:
        unpack(members, data_set, scratch / data_set.name)
    if not is_present(data_set.name):  # another process may have been quicker
        if folder.is_dir():
            folder.rmdir()  # it is empty, or the set would have been present
        (scratch / data_set.name).rename(folder)


@contextmanager
def _scratch_beside(folder: Path) -> Iterator[Path]:
    """A scratch folder on the same disk as `folder`, so that one rename finishes the job."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{_SCRATCH}{os.getpid()}-", dir=folder.parent) as name:
        yield Path(name)
