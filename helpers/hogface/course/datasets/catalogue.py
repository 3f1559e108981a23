"""Which data sets are on this computer, and whether they are whole."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from ..._support.checkout import checkout
from ..._support.commands import command
from ..._support.errors import HogfaceError, MissingDataError
from ..._support.folders import user_path
from .sets import SETS as SETS
from .sets import DataSet, Part

_held: list[Callable[[str], str]] = []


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


def is_missing(name: str) -> bool:
    """Whether none of the set is here, which is not so of a partial or damaged one."""
    folder = data_folder() / describe(name).name
    return not folder.exists() or not any(folder.iterdir())


def is_present(name: str) -> bool:
    """Whether the set is here. A partial or damaged one is an error."""
    if is_missing(name):
        return False
    folder = data_folder() / name
    _check_once(describe(name), folder, folder.stat().st_ctime_ns)
    return True


def require(name: str) -> Path:
    """The folder of a set that is whole now. Raises `MissingDataError` if it is not here."""
    return locate(name)[0]


def locate(place: str) -> tuple[Path, str]:
    """`require` the set of a `place`, and give its folder with the place's `fingerprint`."""
    name = place.partition("/")[0]
    if is_missing(name):
        raise MissingDataError(
            f"this needs the {name} data set: get it with {command(f'data {name}')} "
            f"(about {SETS[name].megabytes} MB)"
        )
    folder, state = data_folder() / name, fingerprint(place)
    _check_once(describe(name), folder, state)
    return folder, state


def fingerprint(place: str) -> str:
    """A digest of the sizes and dates of some files now, whole or not, or ``"absent"``.

    The `place` is a set's name, or a folder in it such as ``"course/test_scenes"``, which spares
    a look at thousands of other files.
    """
    return (_held[-1] if _held else _fingerprint)(place)


@contextmanager
def looking_once() -> Iterator[None]:
    """A context in which each place is fingerprinted only once, and not for each row of a table."""
    _held.append(cache(_fingerprint))
    try:
        yield
    finally:
        _held.pop()


def _fingerprint(place: str) -> str:
    name, _, under = place.partition("/")
    if is_missing(name):
        return "absent"
    folder, states = data_folder() / name, []
    prefix = f"{folder}/"
    files = _listing(describe(name), folder, folder.stat().st_ctime_ns)
    for file in (file for file in files if file.startswith(under)):
        try:
            status = os.stat(prefix + file)  # noqa: PTH116 - a Path takes thrice as long
        except FileNotFoundError:
            continue
        states.append((file, status.st_size, status.st_mtime_ns))
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]


@cache
def _listing(data_set: DataSet, folder: Path, changed: int) -> list[str]:
    return [name for part in data_set.parts + data_set.extras for name in files_of(part, folder)]


@cache
def _check_once(data_set: DataSet, folder: Path, state: object) -> None:
    check(data_set, folder)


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
