"""Which data sets are on this computer, and whether they are whole."""

import hashlib
import os
from collections.abc import Collection
from functools import cache
from pathlib import Path

import platformdirs

from ..._support.checkout import checkout
from ..._support.commands import command
from ..._support.errors import HogfaceError, MissingDataError
from ..._support.folders import user_path
from .sets import SETS as SETS
from .sets import DataSet, Part


def data_folder() -> Path:
    """``$HOGFACE_DATA``, else ``data/`` in the checkout, else the user's data folder."""
    if setting := os.environ.get("HOGFACE_DATA"):
        folder = user_path(setting).resolve()
        if not folder.is_dir():
            raise HogfaceError(f"HOGFACE_DATA names {folder}, and there is no such folder")
        return folder
    root = checkout()
    return root / "data" if root else platformdirs.user_data_path("hogface", appauthor=False)


def describe(name: str) -> DataSet:
    """The data set called `name`."""
    if name not in SETS:
        raise HogfaceError(f"there is no data set {name!r}: choose from {', '.join(SETS)}")
    return SETS[name]


def is_present(name: str) -> bool:
    """Whether the set is here. A partial or damaged one is an error."""
    return bool(_files(name))


def require(name: str) -> Path:
    """The set's folder. Raises `MissingDataError` if the set is not here."""
    if not is_present(name):
        raise MissingDataError(
            f"this needs the {name} data set: get it with {command(f'data {name}')} "
            f"(about {SETS[name].megabytes} MB)"
        )
    return data_folder() / name


def fingerprint(name: str) -> str:
    """A digest of the sizes and dates of the set's files as they are now, or ``"absent"``."""
    if not (paths := _files(name)):
        return "absent"
    try:
        states = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, paths)]
    except FileNotFoundError:  # list them again, which says what is missing
        _checked_files.cache_clear()
        if _files(name) == paths:
            raise
        return fingerprint(name)
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]


def _files(name: str) -> list[str]:
    """The set's files. They are listed once in a process, and again if the set is replaced."""
    data_set, folder = describe(name), data_folder() / name
    if not folder.exists() or not any(folder.iterdir()):
        return []
    return _checked_files(data_set, folder, folder.stat().st_ctime_ns)


@cache
def _checked_files(data_set: DataSet, folder: Path, changed: int) -> list[str]:
    check(data_set, folder)
    parts = data_set.parts + data_set.extras
    return [str(folder / name) for part in parts for name in files_of(part, folder)]


def check(data_set: DataSet, folder: Path, thorough: bool = False) -> None:
    """Raise, saying how to mend it, unless `folder` holds every part of the set."""
    for part in data_set.parts:
        if fault := find_fault(part, folder, thorough):
            raise HogfaceError(
                f"the {data_set.name} data set is partial or damaged: {fault}. "
                f"Move or delete {folder}, then run {command(f'data {data_set.name}')}"
            )


def find_fault(part: Part, folder: Path, thorough: bool) -> str | None:
    """What is wrong with the part's files, if anything. Only a `thorough` look reads them."""
    names = files_of(part, folder)
    if fault := find_fault_in_names(part, names):
        return fault
    sizes = [(folder / name).stat().st_size for name in names]
    if 0 in sizes:
        return f"{names[sizes.index(0)]} is empty"
    if part.size not in (None, sum(sizes)) or (
        thorough and part.digest and contents_digest(folder, names) != part.digest
    ):
        return f"{part.pattern} does not have the expected contents"
    return None


def find_fault_in_names(part: Part, names: Collection[str]) -> str | None:
    """What is wrong with `names` as the part's files, if anything."""
    if len(names) != part.count:
        return f"{part.pattern} matches {len(names):,} files, not {part.count:,}"
    if names_digest(sorted(names)) != part.names:
        return f"the files in {part.pattern} do not have the expected names"
    return None


def files_of(part: Part, folder: Path) -> list[str]:
    """The part's files in `folder`, as sorted relative names. Hidden files do not count."""
    paths = (path for path in folder.glob(part.pattern) if not path.name.startswith("."))
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def names_digest(names: list[str]) -> str:
    """A digest of sorted file names."""
    return hashlib.sha256("\n".join(names).encode()).hexdigest()[:12]


def contents_digest(folder: Path, names: list[str]) -> str:
    """A digest of the named files' bytes."""
    each = (hashlib.sha256((folder / name).read_bytes()).digest() for name in names)
    return hashlib.sha256(b"".join(each)).hexdigest()[:32]
