"""The five functions in their order, with each result held to its contract."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..._support.arrays import Floats, Pixels
from ...vision.boxes import Detections
from .student_file import StudentError, StudentFile

#: Only so many of a picture's boxes count, the strongest. A picture has at most 57 faces.
MOST_BOXES = 2000


class Attempt:
    """One version of a student's file, trained on `faces` and on `images` without faces.

    Each step is taken when it is first needed. The student gets copies of the pixels, so
    changing them in place does no harm.
    """

    def __init__(self, file: StudentFile, faces: Pixels, images: Sequence[Pixels]) -> None:
        self.file, self.faces, self.images = file, faces, images
        self._steps: dict[str, Any] = {}

    def describe(self, faces: Pixels) -> Floats:
        """What ``positive_features`` makes of these patches."""
        return _rows("positive_features", self.file.call("positive_features", faces.copy()))

    @cached_property
    def positives(self) -> Floats:
        """The features of the faces."""
        return self.describe(self.faces)

    @cached_property
    def negatives(self) -> Floats:
        """The features of random windows."""
        width = self.positives.shape[1]
        given = self._once("negative_features", self._copies(), np.random.default_rng(0))
        return _rows("negative_features", given, width)

    @cached_property
    def first_model(self) -> Any:
        """The model before mining."""
        return _model(self._once("train", self.positives.copy(), self.negatives.copy()))

    @cached_property
    def hard(self) -> Floats | None:
        """The features of the hard negatives, or None if the student goes without."""
        if not self.file.has("hard_negatives"):
            return None
        model, width = self.first_model, self.positives.shape[1]
        try:
            given = self._once("hard_negatives", self._copies(), model)
        except StudentError as error:
            if isinstance(error.__cause__, NotImplementedError):
                return None
            raise
        if given is None or given is ...:
            return None
        if hasattr(given, "__len__") and not len(given):
            return np.empty((0, width), np.float32)
        return _rows("hard_negatives", given, width)

    @cached_property
    def model(self) -> Any:
        """The finished model: after mining, if there is any."""
        if self.hard is None or not len(self.hard):
            return self.first_model
        negatives = np.vstack([self.negatives, self.hard])
        return _model(self.file.call("train", self.positives.copy(), negatives))

    def detect(self, image: Pixels, model: Any) -> Detections:
        """What ``detect`` finds, strongest first."""
        return as_found(self.file.call("detect", image.copy(), model))

    def _copies(self) -> list[Pixels]:
        return [image.copy() for image in self.images]

    def _once(self, name: str, *arguments: Any) -> Any:
        """Several milestones need the same step. If it fails, each is told without a rerun."""
        if name not in self._steps:
            try:
                self._steps[name] = self.file.call(name, *arguments)
            except StudentError as error:
                self._steps[name] = error
        if isinstance(self._steps[name], StudentError):
            raise self._steps[name]
        return self._steps[name]


def as_found(given: Any) -> Detections:
    """The strongest of the boxes that ``detect`` returned, if it kept to its contract."""
    if isinstance(given, Detections):
        given = given.boxes, given.scores
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise StudentError(f"detect must return two things, boxes and scores, not {_kind(given)}.")
    boxes, scores = _numbers("detect's boxes", given[0]), _numbers("detect's scores", given[1])
    if not boxes.size and not scores.size:
        return Detections(np.empty((0, 4)), np.empty(0))
    if boxes.ndim != 2 or boxes.shape[1] != 4 or scores.size != len(boxes):
        raise StudentError(
            "detect must return boxes of shape (n, 4) and then scores of shape (n,), "
            f"not {boxes.shape} and {scores.shape}."
        )
    found = Detections(boxes.astype(float), scores.ravel().astype(float))
    return found[np.argsort(-found.scores, kind="stable")[:MOST_BOXES]]


def _model(given: Any) -> Any:
    if given is None:
        raise StudentError("train returned None. It must return the model.")
    return given


def _rows(name: str, given: Any, width: int | None = None) -> Floats:
    rows = _numbers(f"The result of {name}", given)
    if rows.ndim != 2 or not rows.size:
        hint = " Flatten each example's features with .ravel()." if rows.ndim > 2 else ""
        raise StudentError(
            f"{name} must return one row for each example, not the shape {rows.shape}.{hint}"
        )
    if width not in (None, rows.shape[1]):
        raise StudentError(
            f"{name} gives {rows.shape[1]:,} features for each example, and positive_features "
            f"gives {width:,}. Use the same window and the same features in both."
        )
    return rows


def _numbers(what: str, given: Any) -> Floats:
    try:
        array = np.asarray(given)
    except (ValueError, TypeError):
        raise StudentError(f"{what} must be an array, but its rows differ in length.") from None
    if array.dtype.kind not in "biuf":
        if array.ndim and array.size:
            first = array.flat[0]
            hint = " Is the () of a call, such as .ravel(), missing?" if callable(first) else ""
            raise StudentError(f"{what} must hold numbers, not a {type(first).__name__}.{hint}")
        raise StudentError(f"{what} must be an array of numbers, not {_kind(given)}.")
    if not np.isfinite(array).all():
        raise StudentError(f"{what} must hold no NaN or infinity. Was something divided by 0?")
    return array


def _kind(given: Any) -> str:
    if given is None:
        return "None. Is a `return` missing"
    size = f" of {len(given)}" if isinstance(given, tuple | list) else ""
    return f"a {type(given).__name__}{size}"
