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
from .format1 import upgraded
from .network import Layer, Network
from .recipe import SCAN_PARAMETERS, Recipe
from .scorers import Linear, Scorer
from .stages import Crop, Stage

FORMAT = "hogface model"
VERSION = 2

SHIPPED = ("linear", "default", "accurate")
DEFAULT_MODEL = "default"

#: The most that a model's arrays may unpack to, in bytes.
MAX_BYTES = 500_000_000


def save(detector: Detector, path: str | Path) -> None:
    """Write a detector to a model file, which appears whole or not at all.

    It may replace another model file, but no other kind of file.

    >>> hf.save(hf.load("linear").but(threshold=2), "strict.npz")
    >>> hf.load("strict.npz").threshold
    2.0
    """
    if not isinstance(detector, Detector):
        raise HogfaceError(f"save takes a detector and then a path, not {type(detector).__name__}")
    path = model_path(path)
    arrays: dict[str, Any] = {}
    names: dict[int, str] = {}  # a network that looks twice is stored once
    description = {
        "format": FORMAT,
        "version": VERSION,
        "recipe": _described(detector),
        "network": detector.network and _pack(detector.network, "proposal", arrays),
        "linear": detector.linear and _pack(detector.linear, "template", arrays),
        "stages": [
            _fields(stage)
            | {
                "scorer": _pack(
                    stage.scorer, names.setdefault(id(stage.scorer), f"stage{index}"), arrays
                )
            }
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
    """A shipped detector by its name, or the one in a model file.

    >>> len(hf.load("accurate").detect(image))
    1
    """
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
    if description["version"] == 1:
        description, arrays = upgraded(description, arrays)
    recipe, stages = Recipe(**description["recipe"]), []
    features = math.prod(recipe.shape)
    for stage in description["stages"]:
        view = stage["view"]
        view = view and Crop(tuple(view["size"]), Hog(**view["hog"]), float(view["context"]))
        scorer = _unpack(stage["scorer"], arrays, view.features if view else features)
        stages.append(Stage(**stage | {"view": view, "scorer": scorer}))
    linear, network = description["linear"], description["network"]
    network = network and _unpack(network, arrays)
    if network and network.shape != (network.shape[0], network.shape[0], recipe.shape[2]):
        raise ValueError("the proposal network does not fit the features")
    return Detector(
        recipe,
        linear and _unpack(linear, arrays, features),
        tuple(stages),
        propose_above=float(description["propose_above"]),
        threshold=float(description["threshold"]),
        scores=dict(description["scores"]),
        network=network,
    )


def _described(detector: Detector) -> dict[str, Any]:
    """The recipe as a file holds it, where the floor is called ``threshold``."""
    fields = _fields(detector.recipe)
    for name, value in fields.items():
        if callable(value) or (name == "classifier" and value is not None):
            raise HogfaceError(f"a model file holds no code, so your own {name} cannot be saved")
    if detector.network:  # the rest says how to train a template
        used = "window", "cell_size", "orientations", "variant", "caltech", "seed"
        fields = {name: fields[name] for name in (*used, *SCAN_PARAMETERS)}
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
        for depth, layer in enumerate(scorer.layers):
            arrays[f"{name}_weights{depth}"] = _compact(layer.weights)
            arrays[f"{name}_biases{depth}"] = _compact(layer.biases)
        layers = [{"stride": layer.stride, "pool": layer.pool} for layer in scorer.layers]
        return {"kind": "network", "name": name, "layers": layers}
    raise HogfaceError(
        f"only linear and network stages can be saved, not a {type(scorer).__name__}"
    )


def _compact(array: Floats) -> Floats:
    """The array in half the bytes, if that loses nothing."""
    with np.errstate(over="ignore"):
        half = array.astype(np.float16)
    return half if (half == array).all() else array.astype(np.float32)


def _unpack(packed: Mapping[str, Any], arrays: Any, inputs: int | None = None) -> Any:
    def read(suffix: str) -> Floats:
        array = arrays[packed["name"] + suffix].astype(np.float32)
        if not np.isfinite(array).all():
            raise ValueError("the weights are not finite")
        return array

    scorer: Scorer
    if packed["kind"] == "linear":
        scorer, tried = Linear(read(""), float(packed["bias"])), inputs or 0
    else:
        layers = (
            Layer(read(f"_weights{i}"), read(f"_biases{i}"), int(one["stride"]), int(one["pool"]))
            for i, one in enumerate(packed["layers"])
        )
        scorer = Network(tuple(layers))
        tried = inputs or math.prod(scorer.shape)
        if len(scorer.layers[-1].biases) not in (1, 5) or tried > MAX_BYTES / 100:
            raise ValueError("the network is not one of ours")
    # Weights of the wrong shape should fail now, and not in the middle of a scan.
    if not np.isfinite(scorer.decision_function(np.ones((1, tried), np.float32))).all():
        raise ValueError("the scores are not finite")
    return scorer
