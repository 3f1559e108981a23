"""Model files: a zip of plain arrays and one JSON description, as ``numpy.savez`` writes it.

Nothing in one is ever unpickled, so opening a stranger's model runs none of their code.
"""

import dataclasses
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from .._support.arrays import Floats
from .._support.errors import HogfaceError
from .._support.files import write_atomically
from .._support.folders import user_path
from ..vision.hog import Hog
from .detector import Detector
from .recipe import Recipe
from .scorers import Linear, Network, Scorer
from .stages import Crop, Stage

FORMAT = "hogface model"
VERSION = 1

SHIPPED = ("linear", "default", "accurate")
DEFAULT_MODEL = "default"

#: The most that a model's arrays may unpack to, in bytes.
MAX_BYTES = 500_000_000


def save(detector: Detector, path: str | Path) -> None:
    """Write a detector to a model file, which appears whole or not at all.

    It may replace another model file, but no other kind of file.
    """
    if not isinstance(detector, Detector):
        raise HogfaceError(f"save takes a detector and then a path, not {type(detector).__name__}")
    path = model_path(path)
    arrays: dict[str, Any] = {}
    description = {
        "format": FORMAT,
        "version": VERSION,
        "recipe": _described(detector.recipe),
        "linear": detector.linear and _pack(detector.linear, "template", arrays),
        "stages": [
            _fields(stage)
            | {"scorer": _pack(stage.scorer, f"stage{index}", arrays)}
            | {"view": stage.view and dataclasses.asdict(stage.view)}
            for index, stage in enumerate(detector.stages)
        ],
        "propose_above": detector.propose_above,
        "threshold": detector.threshold,
        "scores": dict(detector.scores),
    }
    with write_atomically(path) as file:
        text = json.dumps(description, default=np.generic.item)
        np.savez_compressed(file, description=np.frombuffer(text.encode(), np.uint8), **arrays)


def model_path(path: str | Path) -> Path:
    """Where a model that is saved as `path` goes. It is refused if that would cost a file, or if
    `load` would take the name for a shipped model's."""
    if str(path) in SHIPPED:
        raise HogfaceError(f"{path} means the shipped model; name yours {path}.npz")
    target = user_path(path)
    if target.is_dir():
        raise HogfaceError(f"{path} is a folder; name a file, such as {target / 'model.npz'}")
    empty = target.is_file() and not target.stat().st_size
    if target.exists() and not empty and not _is_model(target):
        raise HogfaceError(f"{path} is not a hogface model file, so it is not replaced")
    return target


def _is_model(path: Path) -> bool:
    """Whether a file says that it is a model, of any format. Its weights are not read."""
    with suppress(*_DAMAGE):
        if path.is_file():
            with zipfile.ZipFile(path) as archive, archive.open("description.npy") as description:
                return json.dumps(FORMAT).encode() in description.read(1_000_000)
    return False


def load(model: str | Path | None = None) -> Detector:
    """A shipped detector by its name, or the one in a model file."""
    model = DEFAULT_MODEL if model is None else model
    source = files("hogface") / "models" / f"{model}.npz" if model in SHIPPED else user_path(model)
    if model in SHIPPED and _is_model(Path(model)):
        raise HogfaceError(
            f"{model} is both a shipped model and a model file here: say ./{model} for the file, "
            "or rename it"
        )
    if not source.is_file():
        raise HogfaceError(f"{model} is neither a file nor a shipped model ({', '.join(SHIPPED)})")
    with source.open("rb") as file:
        if file.read(2) != b"PK":
            raise HogfaceError(f"{model} is not a hogface model file")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as arrays:
                return _detector(arrays)
        except HogfaceError as error:
            raise HogfaceError(f"{model}: {error}") from error
        except _DAMAGE as error:
            raise HogfaceError(f"{model} is a model file that is cut short or damaged") from error


# What zipfile, numpy and our own constructors raise on contents that are not what they should be.
_BAD_ARCHIVE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError
_BAD_VALUE = LookupError, TypeError, ValueError, AttributeError, ArithmeticError
_DAMAGE = _BAD_ARCHIVE + _BAD_VALUE


def _detector(arrays: Any) -> Detector:
    if sum(member.file_size for member in arrays.zip.infolist()) > MAX_BYTES:
        raise HogfaceError(f"it unpacks to more than the limit of {MAX_BYTES // 10**6} MB")
    description = json.loads(arrays["description"].tobytes()) if "description" in arrays else {}
    if description.get("format") != FORMAT:
        raise HogfaceError("it is not a hogface model file")
    if description["version"] > VERSION:
        raise HogfaceError(
            f"it has the newer format {description['version']}, and this hogface reads up to "
            f"format {VERSION}: upgrade hogface"
        )
    recipe, stages = Recipe(**description["recipe"]), []
    features = math.prod(recipe.shape)
    for stage in description["stages"]:
        view = stage["view"]
        view = view and Crop(tuple(view["size"]), Hog(**view["hog"]), float(view["context"]))
        scorer = _unpack(stage["scorer"], arrays, view.features if view else features)
        stages.append(Stage(**stage | {"view": view, "scorer": scorer}))
    linear = description["linear"] and _unpack(description["linear"], arrays, features)
    thresholds = float(description["propose_above"]), float(description["threshold"])
    return Detector(recipe, linear, tuple(stages), *thresholds, dict(description["scores"]))


def _described(recipe: Recipe) -> dict[str, Any]:
    """The recipe as a file holds it, where the floor is called ``threshold``."""
    fields = _fields(recipe)
    for name, value in fields.items():
        if callable(value) or (name == "classifier" and value is not None):
            raise HogfaceError(f"a model file holds no code, so your own {name} cannot be saved")
    fields["threshold"] = fields.pop("floor")
    return {name: value for name, value in fields.items() if value is not None}


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _pack(scorer: Scorer, name: str, arrays: dict[str, Any]) -> dict[str, Any]:
    """Put the scorer's weights in `arrays`, and return the rest of it."""
    if isinstance(scorer, Linear):
        arrays[name] = _compact(scorer.weights.ravel())
        return {"kind": "linear", "name": name, "bias": scorer.bias}
    if isinstance(scorer, Network):
        for layer, (weights, biases) in enumerate(zip(scorer.weights, scorer.biases, strict=True)):
            arrays[f"{name}_weights{layer}"] = _compact(weights)
            arrays[f"{name}_biases{layer}"] = _compact(biases)
        return {
            "kind": "network",
            "name": name,
            "layers": len(scorer.weights),
            "cells": scorer.cells,
            "pools": scorer.pools,
        }
    raise HogfaceError(
        f"only linear and network stages can be saved, not a {type(scorer).__name__}"
    )


def _compact(array: Floats) -> Floats:
    """The array in half the bytes, if that loses nothing."""
    with np.errstate(over="ignore"):
        half = array.astype(np.float16)
    return half if (half == array).all() else array.astype(np.float32)


def _unpack(packed: Mapping[str, Any], arrays: Any, inputs: int) -> Any:
    def read(suffix: str) -> Floats:
        return arrays[packed["name"] + suffix].astype(np.float32)

    scorer: Scorer
    if packed["kind"] == "linear":
        scorer = Linear(read(""), float(packed["bias"]))
    else:
        layers = range(packed["layers"])
        weights, biases = (
            tuple(read(f"_{part}{i}") for i in layers) for part in ("weights", "biases")
        )
        scorer = Network(weights, biases, tuple(packed["cells"]), tuple(packed["pools"]))
    # Weights of the wrong shape should fail now, and not in the middle of a scan.
    if not np.isfinite(scorer.decision_function(np.ones((1, inputs), np.float32))).all():
        raise ValueError("the weights are not finite")
    return scorer
