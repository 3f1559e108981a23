"""How much of a figure, or of a difference between two, is chance?

Two things are left to chance: the seed, and which pictures happen to be in the set. The bootstrap
draws both again, with replacement, many times over. Two detectors are compared on the same draws
(*paired*), so a picture that is hard for both does not widen the interval.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..._support.arrays import Floats
from ..._support.errors import HogfaceError, as_count, require_whole
from ...detection.evaluation import WRONG, Evaluation, Verdict, average_precision
from ...detection.own_detectors import DetectorLike
from ...detection.recipe import Recipe
from .runs import Run, measure
from .sweeps import measure_all

DRAWS = 1000

#: A figure for each draw, from its hits and false positives so far ``(draws, points)`` and its
#: number of objects ``(draws, 1)``.
Metric = Callable[[Floats, Floats, Floats], Floats]

#: A recipe to run with several seeds, a detector or function to run once, or finished runs.
Subject: TypeAlias = Recipe | DetectorLike | Run | Evaluation | Sequence[Run | Evaluation]


def ap(hits: Floats, false: Floats, objects: Floats) -> Floats:
    """Average precision, in percent."""
    return 100 * average_precision(hits / np.maximum(hits + false, 1), hits / objects)


def recall_at(false_positives: int = 10) -> Metric:
    """The recall, in percent, before there are more false positives than this."""
    return lambda hits, false, n: 100 * (hits / n * (false <= false_positives)).max(axis=1)


def precision_at(recall: float) -> Metric:
    """The best precision, in percent, with at least this recall (0 to 1)."""
    return lambda hits, false, n: (
        100 * (hits / np.maximum(hits + false, 1) * (hits / n >= recall)).max(axis=1)
    )


def detection_count(hits: Floats, false: Floats, objects: Floats) -> Floats:
    """How many detections there are."""
    return hits[:, -1] + false[:, -1]


@dataclass(frozen=True)
class Estimate:
    """A figure's `mean` over the seeds, its 95% interval, and its value for each seed."""

    mean: float
    low: float
    high: float
    seeds: tuple[float, ...]
    is_difference: bool = False

    @property
    def spread(self) -> float:
        """The distance from the lowest seed's value to the highest's."""
        return max(self.seeds) - min(self.seeds)

    def covers(self, value: float) -> bool:
        """Whether the interval holds the value."""
        return self.low <= value <= self.high

    def __repr__(self) -> str:
        form = "+.1f" if self.is_difference else ".1f"
        text = f"{self.mean:{form}} [{self.low:{form}}, {self.high:{form}}]"
        if len(self.seeds) > 1:
            text += f"; seeds {min(self.seeds):{form}} to {max(self.seeds):{form}}"
        return text


def estimate(subject: Subject, metric: Metric = ap, seeds: int = 3, on: str = "test") -> Estimate:
    """A figure with its interval. A recipe is run with so many `seeds`, `on` those scenes.

    >>> figure = hf.estimate(hf.DENSE, seeds=2)
    >>> figure.low < figure.mean < figure.high
    True
    """
    return _summary(_resampled(evaluations(subject, seeds, on), metric), is_difference=False)


def compare(
    subject: Subject, baseline: Subject, metric: Metric = ap, seeds: int = 3, on: str = "test"
) -> Estimate:
    """By how much `subject` beats `baseline`, with the interval of a paired bootstrap.

    >>> hf.compare(hf.DENSE, hf.DENSE.but(scales=[1.0]), seeds=1).low > 0
    True
    """
    first, second = (evaluations(one, seeds, on) for one in (subject, baseline))
    if not np.array_equal(first[0].labelled, second[0].labelled):
        raise HogfaceError("a paired comparison needs both to be scored on the same scenes")
    if len(first) != len(second) and min(len(first), len(second)) > 1:
        raise HogfaceError(f"{len(first)} seeds cannot be paired with {len(second)}")
    return _summary(_resampled(first, metric) - _resampled(second, metric), is_difference=True)


def evaluations(subject: Subject, seeds: int = 3, on: str = "test") -> Sequence[Evaluation]:
    """One evaluation for each seed, counting up from the recipe's own."""
    if isinstance(subject, Recipe):
        require_whole("seeds", seeds := as_count(seeds), 1)
        recipes = [subject.but(seed=subject.seed + offset) for offset in range(seeds)]
        return [run.evaluation for run in measure_all(recipes, on)]
    if not isinstance(subject, Run | Evaluation | list | tuple):
        subject = measure(subject, on)  # type: ignore[arg-type]
    given = subject if isinstance(subject, list | tuple) else [subject]
    runs = [run.evaluation if isinstance(run, Run) else run for run in given]
    if not runs or not all(isinstance(run, Evaluation) for run in runs):
        raise HogfaceError("give a recipe, a detector, a function, or a list of evaluations")
    return runs


def _resampled(runs: Sequence[Evaluation], metric: Metric) -> Floats:
    """The metric for each run ``(runs, 1 + DRAWS)``: on the set as it is, then on each draw."""
    pictures = len(runs[0].labelled)
    draws = np.random.default_rng(0).multinomial(pictures, np.full(pictures, 1 / pictures), DRAWS)
    times_drawn = np.vstack([np.ones(pictures), draws])
    objects = np.maximum(times_drawn @ runs[0].labelled, 1)[:, None]
    counts = map(_counts, runs)
    return np.array([metric(times_drawn @ h, times_drawn @ f, objects) for h, f in counts])


def _counts(run: Evaluation) -> list[Floats]:
    """Each picture's hits and false positives, down to every hit's score and to the very end."""
    hit = run.verdicts == Verdict.HIT
    points = np.append(np.unique(-run.scores[hit]), np.inf)
    counts = []
    for kind in hit, np.isin(run.verdicts, WRONG):
        table = np.zeros((len(run.labelled), len(points)))
        np.add.at(table, (run.picture[kind], np.searchsorted(points, -run.scores[kind])), 1)
        counts.append(table.cumsum(axis=1))
    return counts


def _summary(values: Floats, is_difference: bool) -> Estimate:
    seeds = np.random.default_rng(1).integers(len(values), size=(len(values), DRAWS))
    means = np.take_along_axis(values[:, 1:], seeds, axis=0).mean(axis=0)
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    as_it_is = values[:, 0]
    return Estimate(float(as_it_is.mean()), low, high, tuple(as_it_is.tolist()), is_difference)
