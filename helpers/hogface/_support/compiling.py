"""How the few hot loops are compiled."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache

COMPILING = "Compiling the detector for this computer. This takes a few seconds, the first time."


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` with numba on its first call, and keep the result on disk.

    Kernels are serial and release the GIL, so a thread pool can run them side by side. They
    call only kernels of their own file, because numba's cache misses edits to other files.
    """
    # Checks for division by zero would stop the loops from being vectorised.
    options = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": {"contract", "nnan", "nsz", "reassoc"},
    }
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError):  # no folder is writable, so compile in every process
        compiled._cache = _ForgivingCache(function)
    return compiled


class _ForgivingCache(FunctionCache):
    """What ``cache=True`` gives, except that a full disk or a damaged file costs only time."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file may raise anything
            return self._forget()

    def save_overload(self, signature: Any, code: Any) -> None:
        try:
            super().save_overload(signature, code)
        except Exception:
            self._forget()  # or the index might point at an older version's code

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def contiguous(array: np.ndarray) -> np.ndarray:
    """The array, or a copy if need be, in the one layout that the kernels are compiled for."""
    return array if array.flags.c_contiguous and array.flags.writeable else array.copy()


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Say once, on standard error, if a kernel has to be compiled and is not just loaded."""
    with event.install_listener("numba:compile", _Announcer()):
        yield


class _Announcer(event.Listener):
    said = False

    def on_start(self, _: object) -> None:
        if not self.said:  # numba compiles under a lock, so threads take turns here
            self.said = True
            print(COMPILING, file=sys.stderr, flush=True)

    def on_end(self, _: object) -> None:
        pass
