"""Downloading one archive, and saying why if that fails."""

import hashlib
import time
from http import HTTPStatus
from pathlib import Path

import requests

from ..._support.errors import HogfaceError
from ..._support.progress import progress
from .archives import open_members
from .sets import DataSet

#: How often an address is tried again, and the seconds of silence that count as a failure.
RETRIES, TIMEOUT = 2, 60

#: How servers turn scripts away. figshare's "Accepted" comes with nothing, or a test for browsers.
_REFUSALS = (HTTPStatus.ACCEPTED, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


def fetch_archive(data_set: DataSet, address: str, target: Path) -> None:
    """Write the archive at `address` to `target`. A `HogfaceError` gives the last try's fault."""
    for attempt in range(1 + RETRIES):
        time.sleep(attempt)
        try:
            _stream(data_set, address, target)
            return _verify(data_set, target)
        except (HogfaceError, requests.RequestException) as error:
            reason = _reason(error)
    raise HogfaceError(reason)


def _stream(data_set: DataSet, address: str, target: Path) -> None:
    with requests.get(address, stream=True, timeout=TIMEOUT) as response:
        status = f"HTTP {response.status_code} {response.reason}"
        if response.status_code in _REFUSALS:
            raise HogfaceError(f"the server refused to give it to a script ({status})")
        if response.status_code != HTTPStatus.OK:
            raise HogfaceError(f"the server answered {status}")
        total = int(response.headers.get("Content-Length", data_set.megabytes * 10**6))
        bar = progress(None, f"Downloading {data_set.name}", total, unit="B", unit_scale=True)
        with bar, target.open("wb") as file:
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))


def _verify(data_set: DataSet, archive: Path) -> None:
    with archive.open("rb") as file:
        start = file.read(100).strip()
        if not start or start.startswith(b"<"):
            sent = "a web page" if start else "nothing"
            raise HogfaceError(f"the server sent {sent} in place of the archive")
        file.seek(0)
        digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
    if digest != data_set.archive_hash:
        with open_members(archive):  # which raises if it was cut short
            if data_set.archive_hash:
                raise HogfaceError("the archive is not the expected one: its SHA256 differs")


def _reason(error: Exception) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection could be made"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no connection"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut short"
    return str(error)
