"""Tables: one row for each recipe, with its accuracy and its time."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._support.errors import HogfaceError
from ..._support.progress import progress
from ..._support.threads import in_threads, thread_count
from ...detection.own_detectors import DetectorLike, OwnDetector, as_detector
from ...detection.recipe import Recipe
from ..datasets.loading import load_scenes, using_practice
from .reports import reported_ap
from .runs import Run, check_group, measure, train

#: Trainings run side by side only while their features add up to less than this, in bytes.
TRAINING_BYTES = 1.5e9


def sweep(
    base: Recipe | DetectorLike | Mapping[str, Recipe | DetectorLike],
    on: str = "test",
    **values: Any,
) -> pd.DataFrame:
    """Train and score every combination of `values`, as changes to the `base` recipe.

    ``sweep(DENSE, cell_size=[6, 4], step=[1, 3])`` has four rows. `base` may also be several
    recipes, detectors or functions by name. A value that is not a list holds for every row, and
    a dict gives each of its values a name to show. The columns are AP, recall at 10 false
    positives, the seconds of the scan, and the reported AP if there is one.

    Each row is cached as it finishes, so a sweep that is changed or interrupted repeats nothing.
    """
    if isinstance(base, list | tuple) or (isinstance(base, Mapping) and not base):
        raise HogfaceError("a sweep starts from a recipe, a detector, or a dict of them by name")
    named = base if isinstance(base, Mapping) else {"": base}
    choices = [_choices(name, given) for name, given in values.items()]
    labels, subjects = [], []
    for (name, subject), *picked in itertools.product(named.items(), *choices):
        shown = {key: label for key, (label, _) in zip(values, picked, strict=True)}
        labels.append(({"recipe": name} if name != "" else {}) | shown)
        subjects.append(_changed(subject, {k: v for k, (_, v) in zip(values, picked, strict=True)}))
    rows = [
        label | _figures(run, subject, on)
        for label, subject, run in zip(labels, subjects, measure_all(subjects, on), strict=True)
    ]
    table = labelled(pd.DataFrame(rows))
    return table.dropna(axis="columns", how="all")


def measure_all(subjects: Iterable[Recipe | DetectorLike], on: str = "test") -> list[Run]:
    """`measure` each. The trainings run side by side, and then the scans one at a time, so that
    nothing else is running while a scan is timed."""
    check_group(on)
    load_scenes(on)  # a missing set should stop us now, and not after the training
    given = [one if isinstance(one, Recipe) else as_detector(one) for one in subjects]
    recipes = list(dict.fromkeys(one.for_training() for one in given if isinstance(one, Recipe)))
    largest = max(map(_training_bytes, recipes), default=1)
    jobs = max(min(thread_count(), int(TRAINING_BYTES // largest)), 1)
    trainings = progress(in_threads(train, recipes, jobs), "Training", len(recipes))
    trained = dict(zip(recipes, trainings, strict=True))
    detectors = [
        replace(trained[one.for_training()], recipe=one) if isinstance(one, Recipe) else one
        for one in given
    ]
    return [measure(detector, on) for detector in progress(detectors, "Rows")]


def _training_bytes(recipe: Recipe) -> int:
    """Roughly: the float32 features of the negatives, and of some 20,000 faces and their copies."""
    return 4 * math.prod(recipe.shape) * (recipe.negatives + 20_000 * (1 + recipe.augment))


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """The table, with a note in its corner if it comes from practice data."""
    return table.rename_axis(columns="practice data") if using_practice() else table


def _choices(name: str, given: Any) -> list[tuple[Any, Any]]:
    """The values to try for one parameter, each with its label in the table."""
    if isinstance(given, Mapping):
        options = list(given.items())
    else:
        several = isinstance(given, list | range | np.ndarray) or (
            isinstance(given, tuple) and name != "window"
        )
        if name == "scales" and several:  # one pyramid is itself a list
            several = not all(np.isscalar(scale) for scale in given)
        options = [(_label(value), value) for value in (given if several else [given])]
    if not options:
        raise HogfaceError(f"the list of values for {name} is empty")
    return options


def _label(value: Any) -> Any:
    """A value as a table shows it: a function by its name, and a classifier as it prints."""
    if hasattr(value, "fit"):
        return type(value).__name__ if type(value).__repr__ is object.__repr__ else repr(value)
    if value is None:
        return "built in"
    return getattr(value, "__name__", repr(value)) if callable(value) else value


def _changed(subject: Recipe | DetectorLike, changes: dict[str, Any]) -> Recipe | DetectorLike:
    """The subject of one row."""
    if "threshold" in changes:  # a row scores all that is listed, so this can only mean the floor
        changes["floor"] = changes.pop("threshold")
    if not isinstance(subject, Recipe):
        subject = as_detector(subject)
    if isinstance(subject, OwnDetector):
        if changes:
            raise HogfaceError(f"a function has no {', '.join(changes)} for a sweep to change")
        return subject
    return subject.but(**changes)


def _figures(run: Run, subject: Recipe | DetectorLike, on: str) -> dict[str, float | None]:
    comparable = isinstance(subject, Recipe) and on == "test" and not using_practice()
    return {
        "AP": round(run.evaluation.ap, 2),
        "reported AP": reported_ap(run.detector.recipe) if comparable else None,
        "recall at 10 FP": round(run.evaluation.recall_at(10), 1),
        "seconds": round(run.seconds, 2),
    }
