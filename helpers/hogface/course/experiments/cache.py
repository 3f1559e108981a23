"""A disk cache for results, so that only what has changed is computed again."""

import functools
import hashlib
import importlib.metadata
import inspect
import io
import os
import pickle
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

import joblib
import platformdirs

from ..._support.files import write_atomically
from ..._support.folders import user_path
from ..datasets import catalogue

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

#: An edit to these layers can change a result. An edit to a plot cannot.
COMPUTING_LAYERS = (
    "_support",
    "vision",
    "formats",
    "detection",
    "training",
    "course/datasets",
    "course/experiments",
)

LIBRARIES = ("numba", "numpy", "pillow", "scikit-image", "scikit-learn", "scipy")

#: The packages whose code the key covers. A call that involves any other is never cached.
COVERED = ("builtins", "copyreg", "hogface", "numpy", "scipy", "sklearn")


def cache_folder() -> Path:
    """``$HOGFACE_CACHE``, else the user's cache folder. It is always safe to delete."""
    setting = os.environ.get("HOGFACE_CACHE")
    return user_path(setting) if setting else platformdirs.user_cache_path("hogface", False)


def _code_digest() -> str:
    import cv2

    package, digest = Path(__file__).parents[2], hashlib.sha256(cv2.__version__.encode())
    for path in sorted(p for layer in COMPUTING_LAYERS for p in (package / layer).rglob("*.py")):
        digest.update(path.read_bytes())
    digest.update(" ".join(map(importlib.metadata.version, LIBRARIES)).encode())
    return digest.hexdigest()


# Read now, as the code is: a file that is edited later is not the code that this process runs.
_CODE = _code_digest()


def cached(
    function: Callable[Arguments, Result], reads: Callable[..., Iterable[str]] | None = None
) -> Callable[Arguments, Result]:
    """Keep the function's results on disk, under a key made of its arguments, the data, the
    source of the computing layers and the libraries' versions.

    `reads` names the data sets, or folders of them, that a call uses, if that is not all of them.
    """

    @functools.wraps(function)
    def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        if not _covered(function.__module__) or holds_other_code(call.arguments):
            return function(*args, **kwargs)
        sets = reads(*args, **kwargs) if reads else catalogue.SETS
        data = [catalogue.fingerprint(name) for name in sets]
        try:
            key = joblib.hash((function.__module__, call.arguments, data, _CODE), "sha1")
        except (TypeError, ValueError):  # as for the masked arrays of a fitted GridSearchCV
            return function(*args, **kwargs)
        path = cache_folder() / f"{function.__name__.lstrip('_')}-{key}.pickle"
        with suppress(Exception):  # absent, or damaged, for which pickle may raise anything
            return pickle.loads(path.read_bytes())
        result = function(*args, **kwargs)
        try:
            with write_atomically(path) as file:
                pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
        except OSError as error:  # a full disk should not cost the result
            advice = f"results cannot be kept in {path.parent} ({error.strerror})"
            warnings.warn(f"{advice}: set HOGFACE_CACHE to another folder", stacklevel=1)
        return result

    return remembering


def _covered(module: str) -> bool:
    return module.partition(".")[0] in COVERED


def holds_other_code(value: Any) -> bool:
    """Whether `value` holds a class or function from a notebook or from the reader's own files."""

    class Inspector(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, type | FunctionType) and not _covered(part.__module__):
                raise pickle.PicklingError
            return NotImplemented

    try:
        Inspector(io.BytesIO(), pickle.HIGHEST_PROTOCOL, buffer_callback=lambda _: None).dump(value)
    except Exception:  # an object of the reader's may refuse to be pickled in any way
        return True
    return False
