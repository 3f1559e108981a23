"""How the few hot loops are compiled."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np
from numba.core import event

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
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable, so compile in every process
        return numba.njit(**options)(function)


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
