"""Writing a file so that it appears whole or not at all."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from .folders import user_path


@contextmanager
def write_atomically(path: str | Path, replace: bool = True) -> Iterator[BinaryIO]:
    """Open a file that gets the name `path` once it is complete.

    Until then it has no name, so even a killed process leaves nothing. An `OSError` names
    `path`. Without `replace`, a name that is taken by then is a `FileExistsError`.
    """
    try:
        target = user_path(path).resolve() if replace else user_path(path)  # a link stays a link
        with suppress(FileExistsError):  # a file is in the way, which the next line says better
            target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=target.parent) as file:
            yield cast(BinaryIO, file)
            file.seek(0)
            _publish(cast(BinaryIO, file), target, replace)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


def _publish(content: BinaryIO, path: Path, replace: bool) -> None:
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with scratch.open("wb") as file:
            shutil.copyfileobj(content, file)
        if not replace:
            path.touch(exist_ok=False)  # claims the name, even against another process
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
