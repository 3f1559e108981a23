"""Tables: one row for each recipe, with its accuracy and its time."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..._support.errors import HogfaceError, as_count
from ..._support.progress import progress
from ..._support.threads import in_threads, thread_count
from ...detection.detector import Detector
from ...detection.own_detectors import DetectorLike, OwnDetector, as_detector
from ...detection.recipe import Recipe, whole_cells
from ...training.sampling import check_negatives, negative_boxes
from ..datasets.catalogue import looking_once
from ..datasets.loading import load_scenes, using_practice
from .cache import holds_other_code
from .reports import reported_ap
from .runs import Run, check_group, measure, train

#: Trainings run side by side only while their features add up to less than this, in bytes.
TRAINING_BYTES = 1.5e9

Subject: TypeAlias = Recipe | DetectorLike


def sweep(
    base: Subject | Mapping[str, Subject],
    on: str = "test",
    **values: Any,
) -> pd.DataFrame:
    """Train and score every combination of `values`, as changes to the `base` recipe.

    ``sweep(DENSE, cell_size=[6, 4], step=[1, 3])`` has four rows. `base` may also be several
    recipes, detectors or functions by name. A value that is not a list holds for every row, and
    a dict gives each of its values a name to show. The columns are AP, recall at 10 false
    positives, the seconds of the scan, and the reported AP if there is one.

    If a cell size does not divide the window, that row gets the nearest window that it divides,
    and the table shows it. A row that asks for more negatives than exist shows how many do.

    Each row is cached as it finishes, so a sweep that is changed or interrupted repeats nothing.

    >>> hf.sweep(hf.DENSE, cell_size=[6, 5])[["cell_size", "window"]].values.tolist()
    [[6, 36], [5, 35]]
    """
    if isinstance(base, list | tuple) or (isinstance(base, Mapping) and not base):
        raise HogfaceError("a sweep starts from a recipe, a detector, or a dict of them by name")
    named = base if isinstance(base, Mapping) else {"": base}
    choices = [_choices(name, given) for name, given in values.items()]
    labels, subjects, refitted = [], [], False
    for (name, subject), *picked in itertools.product(named.items(), *choices):
        shown = {key: label for key, (label, _) in zip(values, picked, strict=True)}
        labels.append(({"recipe": name} if name != "" else {}) | shown)
        subjects.append(_changed(subject, {k: v for k, (_, v) in zip(values, picked, strict=True)}))
        if isinstance(subject, Recipe) and "window" not in values:
            refitted |= subjects[-1].window != subject.window
    runs = measure_all(subjects, on)
    table = pd.DataFrame(labels)
    recipes = [run.detector.recipe for run in runs]
    if refitted:
        table["window"] = pd.Series([recipe.window for recipe in recipes])
    if "negatives" in values:
        counts = map(_negatives_that_exist, recipes)
        table["negatives"] = [
            label if isinstance(label, str) else count
            for label, count in zip(table["negatives"], counts, strict=True)
        ]
    figures = [_figures(run, subject, on) for run, subject in zip(runs, subjects, strict=True)]
    return labelled(table.join(pd.DataFrame(figures).dropna(axis="columns", how="all")))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or the stop button, during a sweep or a comparison."""

    _render_traceback_ = HogfaceError._render_traceback_  # one line in a notebook


@looking_once()
def measure_all(subjects: Iterable[Subject], on: str = "test") -> list[Run]:
    """`measure` each. The trainings run side by side, and then the scans one at a time, so that
    nothing else is running while a scan is timed."""
    check_group(on)
    given = [one if isinstance(one, Recipe) else as_detector(one) for one in subjects]
    runs: list[Run] = []
    try:
        load_scenes(on)  # a missing set should stop us now, and not after the training
        trained = _train_all([one for one in given if isinstance(one, Recipe)])
        for one in progress(given, "Rows"):
            if isinstance(one, Recipe):
                one = replace(trained[one.for_training()], recipe=one)
            runs.append(measure(one, on))
    except KeyboardInterrupt:
        kept = "The finished rows and trainings are kept, so running it again goes on from there"
        if holds_other_code(given):
            kept += ", except for those with your own code, which is never cached"
        raise Interrupted(f"stopped after {len(runs)} of {len(given)} rows. {kept}") from None
    return runs


def _train_all(recipes: list[Recipe]) -> dict[Recipe, Detector]:
    different = list(dict.fromkeys(recipe.for_training() for recipe in recipes))
    for recipe in different:
        check_negatives(recipe)
    largest = max(map(_training_bytes, different), default=1)
    jobs = max(min(thread_count(), int(TRAINING_BYTES // largest), len(different)), 1)
    detectors = list(progress(in_threads(train, different, jobs), "Training", len(different)))
    return dict(zip(different, detectors, strict=True))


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
        several = isinstance(given, list | range | np.ndarray | Iterator | pd.Series) or (
            isinstance(given, tuple) and name != "window"
        )
        given = list(given) if several else given
        if name == "scales" and several:  # one pyramid is itself a list
            several = not all(np.isscalar(scale) for scale in given)
        options = [(_label(value), value) for value in (given if several else [given])]
    if not options:
        raise HogfaceError(f"the list of values for {name} is empty")
    return options


def _label(value: Any) -> Any:
    """A value as a table shows it: a function by its name, and a classifier as it prints."""
    if hasattr(value, "fit"):
        plain = type(value).__repr__ is object.__repr__
        return type(value).__name__ if plain else " ".join(repr(value).split())
    if value is None:
        return "built in"
    if isinstance(value, list | np.ndarray):  # a table cannot be grouped by these
        return tuple(value.tolist() if isinstance(value, np.ndarray) else value)
    return getattr(value, "__name__", repr(value)) if callable(value) else value


def _changed(subject: Subject, changes: dict[str, Any]) -> Any:
    """The subject of one row."""
    if "threshold" in changes:  # a row scores all that is listed, so this can only mean the floor
        changes["floor"] = changes.pop("threshold")
    if not isinstance(subject, Recipe):
        subject = as_detector(subject)
    if isinstance(subject, OwnDetector):
        if changes:
            raise HogfaceError(f"a function has no {', '.join(changes)} for a sweep to change")
        return subject
    cell = as_count(changes.get("cell_size"))
    if isinstance(subject, Recipe) and isinstance(cell, Integral) and int(cell) > 0:
        window = changes.setdefault("window", whole_cells(subject.window, int(cell)))
        if isinstance(window, Integral) and window % cell:
            raise HogfaceError(
                f"a window of {window} px is not a whole number of {cell} px cells: leave the "
                "window out, and each cell size gets the nearest one that fits"
            )
    return subject.but(**changes)


def _negatives_that_exist(recipe: Recipe) -> int:
    if recipe.sampling in ("random", "corner"):  # these never run out
        return recipe.negatives
    return len(negative_boxes(recipe, load_scenes("non-face"), recipe.negatives)[0])


def _figures(run: Run, subject: Subject, on: str) -> dict[str, float | None]:
    comparable = isinstance(subject, Recipe) and on == "test" and not using_practice()
    return {
        "AP": round(run.evaluation.ap, 2),
        "reported AP": reported_ap(run.detector.recipe) if comparable else None,
        "recall at 10 FP": round(run.evaluation.recall_at(10), 1),
        "seconds": round(run.seconds, 2),
    }
