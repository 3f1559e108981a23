"""Charts that compare runs: what each costs, and how much of a difference is chance."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .style import BLACK, BLUE, MARKERS, ORANGE, Plot, frame, label, line_style


def accuracy_against_time(table: pd.DataFrame, by: str, mark: str, title: str) -> Figure:
    """A sweep's AP against its seconds: a line for each `by`, with its points named by `mark`."""
    figure, (axes,) = frame(title)
    for index, (name, rows) in enumerate(table.groupby(by, sort=False)):
        marker = MARKERS[index % len(MARKERS)]
        axes.plot(rows["seconds"], rows["AP"], marker=marker, label=str(name), **line_style(index))
        for value, *point in zip(rows[mark], rows["seconds"], rows["AP"], strict=True):
            text = f"{mark} {value}"
            axes.annotate(text, (point[0], point[1]), (6, -9), textcoords="offset points", size=8)
    label(axes, "seconds to scan all the pictures", "AP")
    axes.margins(x=0.15, y=0.1)
    axes.set_xlim(left=0)
    axes.legend(title=by, loc="lower right")
    return figure


def intervals(
    named: Mapping[str, Any], title: str, x: str, reported: Mapping[str, float] | None = None
) -> Figure:
    """Each `compare` result with its interval, its seeds, and any `reported` figure."""
    figure, axes = _rows(list(named), title, x)
    rows, found = np.arange(len(named)), list(named.values())
    lows, highs = [one.low for one in found], [one.high for one in found]
    axes.hlines(rows, lows, highs, color=BLUE, linewidth=2, label="95% interval")
    axes.plot([one.mean for one in found], rows, "o", color=BLUE, label="mean")
    seeds = np.array([(value, row) for row, one in enumerate(found) for value in one.seeds])
    axes.plot(seeds[:, 0], seeds[:, 1] + 0.25, "|", color=BLACK, label="each seed")
    if reported and not Plot.stamp:  # a stamped figure is not comparable with a report
        places = [list(named).index(name) for name in reported]
        axes.plot(list(reported.values()), places, "D", color=ORANGE, label="reported")
    figure.legend(loc="outside right center", frameon=False)
    return figure


def strips(named: Mapping[str, Sequence[float]], title: str, x: str) -> Figure:
    """Each named group of differences, as a row of dots."""
    figure, axes = _rows(list(named), title, x)
    for row, values in enumerate(named.values()):
        spread = np.linspace(-0.15, 0.15, len(values))  # so that equal values do not hide
        axes.plot(values, row + spread, "o", color=BLUE, alpha=0.7)
    return figure


def _rows(names: Sequence[str], title: str, x: str) -> tuple[Figure, Axes]:
    figure, (axes,) = frame(title, each=(8, 0.9 + 0.45 * len(names)))
    label(axes, x, "")
    axes.axvline(0, color=BLACK, linewidth=0.8)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    return figure, axes
