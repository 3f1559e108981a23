"""Getting a data set, from the network or from a copy that the user already has."""

import tempfile
from functools import partial
from pathlib import Path

import pooch
import requests

from ..._support.errors import HogfaceError
from ..._support.folders import user_path
from ..._support.progress import progress
from .archives import open_members
from .catalogue import SETS, check, data_folder, describe, is_present
from .sets import DataSet
from .unpacking import holds, unpack

#: How often each address is tried again, and the seconds of silence that count as a failure.
RETRIES, TIMEOUT = 2, 60


def download(name: str, source: str | Path | None = None) -> Path:
    """Get the data set ``"course"``, ``"lfw"`` or ``"fddb"``, and return its folder.

    `source` is a zip, tar archive or folder to copy it from, in place of the network. The set
    appears whole and checked, or not at all. One that is already here is only checked.
    """
    data_set, folder = describe(name), data_folder() / name
    if is_present(name):
        check(data_set, folder, thorough=True)
    elif source is None:
        _fetch(data_set, folder)
    else:
        try:
            _adopt(data_set, user_path(source), folder)
        except HogfaceError as error:
            raise HogfaceError(f"cannot take the {name} data set from {source}: {error}") from error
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


def _adopt(data_set: DataSet, source: Path, folder: Path) -> None:
    with open_members(source) as members, _scratch_beside(folder) as scratch:
        staged = Path(scratch, data_set.name)
        unpack(members, data_set, staged)
        if folder.is_dir():
            folder.rmdir()  # it is empty, or the set would have been present
        staged.rename(folder)


def _fetch(data_set: DataSet, folder: Path) -> None:
    """Try each of the set's addresses in turn."""
    failures = []
    for address in data_set.addresses:
        with _scratch_beside(folder) as scratch:
            store = pooch.create(
                scratch,
                base_url="",
                registry={data_set.name: data_set.archive_hash},
                urls={data_set.name: address},
                retry_if_failed=RETRIES,
            )
            try:
                archive = store.fetch(data_set.name, downloader=partial(_stream, data_set))
                return _adopt(data_set, Path(archive), folder)
            except (ValueError, requests.RequestException) as error:
                failures.append(f"{address}: {_reason(error)}")
    raise HogfaceError(
        f"could not download the {data_set.name} data set ({'; '.join(failures)}). If you can "
        f"get it another way, run `hogface data {data_set.name} --from ZIP_OR_FOLDER`"
    )


def _stream(data_set: DataSet, address: str, target: str, _store: object) -> None:
    """Pooch's downloader. Its own shows no bar without a length, and GitHub sends none."""
    with requests.get(address, stream=True, timeout=TIMEOUT) as response:
        response.raise_for_status()
        total = int(response.headers.get("Content-Length", data_set.megabytes * 10**6))
        bar = progress(None, f"Downloading {data_set.name}", total, unit="B", unit_scale=True)
        with bar, Path(target).open("wb") as file:
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))
    if data_set.archive_hash is None:
        with open_members(Path(target)):  # raises on a cut-off archive, so pooch tries again
            pass


def _reason(error: Exception) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection could be made"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no connection"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut short"
    return str(error)


def _scratch_beside(folder: Path) -> tempfile.TemporaryDirectory[str]:
    """A scratch folder on the same disk as `folder`, so that one rename finishes the job."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent)
