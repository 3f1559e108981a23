"""Tables: one row for each recipe, with its accuracy and its time."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ..._support.errors import HogfaceError
from ..._support.progress import progress
from ..._support.threads import thread_count
from ...detection.detector import Detector
from ...detection.recipe import Recipe
from ..datasets.loading import load_scenes, using_practice
from .reports import reported_ap
from .runs import Run, measure, train

#: Trainings run side by side only while their features add up to less than this, in bytes.
TRAINING_BYTES = 1.5e9


def sweep(
    base: Recipe | Mapping[str, Recipe | Detector], on: str = "test", **values: Any
) -> pd.DataFrame:
    """Train and score every combination of `values`, as changes to the `base` recipe.

    ``sweep(DENSE, cell_size=[6, 4], step=[1, 3])`` has four rows. `base` may also be several
    recipes or detectors by name. A value that is not a list holds for every row, and a dict
    gives each of its values a name to show. The columns are AP, recall at 10 false positives,
    the seconds of the scan, and the reported AP if there is one.

    Each row is cached as it finishes, so a sweep that is changed or interrupted repeats nothing.
    """
    named = base if isinstance(base, Mapping) else {"": base}
    if not named or not all(isinstance(one, Recipe | Detector) for one in named.values()):
        raise HogfaceError("a sweep starts from a recipe, a detector, or a dict of them by name")
    choices = [_choices(name, given) for name, given in values.items()]
    labels, subjects = [], []
    for (name, subject), *picked in itertools.product(named.items(), *choices):
        shown = {key: label for key, (label, _) in zip(values, picked, strict=True)}
        labels.append(({"recipe": name} if name != "" else {}) | shown)
        subjects.append(subject.but(**{k: v for k, (_, v) in zip(values, picked, strict=True)}))
    rows = [
        label | _figures(run, subject, on)
        for label, subject, run in zip(labels, subjects, measure_all(subjects, on), strict=True)
    ]
    table = labelled(pd.DataFrame(rows))
    return table.dropna(axis="columns", how="all")


def measure_all(subjects: Iterable[Recipe | Detector], on: str = "test") -> list[Run]:
    """`measure` each. The trainings run side by side, and then the scans one at a time, so that
    nothing else is running while a scan is timed."""
    subjects = list(subjects)
    load_scenes(on)  # a missing set should stop us now, and not after the training
    recipes = list(dict.fromkeys(s.for_training() for s in subjects if isinstance(s, Recipe)))
    if recipes:
        largest = max(
            4 * math.prod(r.shape) * (r.negatives + 20_000 * (1 + r.augment)) for r in recipes
        )
        jobs = max(min(thread_count(), int(TRAINING_BYTES // largest)), 1)
        workers = Parallel(jobs, backend="threading", return_as="generator_unordered")
        list(progress(workers(map(delayed(train), recipes)), "Training", len(recipes)))
    return [measure(subject, on) for subject in progress(subjects, "Rows")]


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
        options = [(value, value) for value in (given if several else [given])]
    if not options:
        raise HogfaceError(f"the list of values for {name} is empty")
    return options


def _figures(run: Run, subject: Recipe | Detector, on: str) -> dict[str, float | None]:
    comparable = isinstance(subject, Recipe) and on == "test" and not using_practice()
    return {
        "AP": round(run.evaluation.ap, 2),
        "reported AP": reported_ap(run.detector.recipe) if comparable else None,
        "recall at 10 FP": round(run.evaluation.recall_at(10), 1),
        "seconds": round(run.seconds, 2),
    }
