"""Charts that compare runs: what each costs, and how much of a difference is chance."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .curves import lines
from .style import BLACK, BLUE, MARKERS, ORANGE, Plot, frame, label, line_style


def sweep(table: pd.DataFrame, title: str = "Sweep") -> Figure:
    """A sweep's AP against the last parameter that it varies, with a line for each setting of the
    others. Values that span a wide range get a logarithmic axis."""
    *others, last = _varied(table)
    values, by = table[last], ", ".join(others)
    numbers = pd.api.types.is_numeric_dtype(values) and values.dtype != bool
    points = pd.DataFrame({last: values if numbers else values.map(str), "AP": table["AP"]})
    if others:
        points[by] = _names(table, others)
    wide = numbers and 0 < 20 * values.min() < values.max()
    return lines(points, last, "AP", f"{title}: AP against {last}", by or None, wide)


def accuracy_against_time(table: pd.DataFrame, title: str = "AP against time") -> Figure:
    """A sweep's AP against its seconds. Each point is named by the last parameter that the sweep
    varies, and a line joins those that share the others."""
    *others, last = _varied(table)
    figure, (axes,) = frame(title)
    for index, (name, rows) in enumerate(table.groupby(_names(table, others), sort=False)):
        rows, marker = rows.sort_values("AP"), MARKERS[index % len(MARKERS)]
        axes.plot(rows["seconds"], rows["AP"], marker=marker, label=str(name), **line_style(index))
        for value, *point in zip(rows[last], rows["seconds"], rows["AP"], strict=True):
            text = f"{last} {value}"
            axes.annotate(text, (point[0], point[1]), (6, -9), textcoords="offset points", size=8)
    label(axes, "seconds to scan all the pictures", "AP")
    axes.margins(x=0.15, y=0.1)
    axes.set_xlim(left=0)
    if others:
        axes.legend(title=", ".join(others), loc="lower right")
    return figure


def _varied(table: pd.DataFrame) -> list[str]:
    """The parameters that tell a sweep's rows apart. They are among the columns before AP."""
    names, varied = list(table.columns[: list(table.columns).index("AP")]), list[str]()
    for name in names:  # one that only follows the others, as a window does its cells, adds nothing
        if _names(table, [*varied, name]).nunique() > _names(table, varied).nunique():
            varied.append(name)
    return varied or names[-1:] or ["AP"]


def _names(table: pd.DataFrame, columns: list[str]) -> pd.Series:
    return pd.Series(
        [", ".join(map(str, row)) for row in table[columns].astype(object).to_numpy()], table.index
    )


def intervals(
    named: Mapping[str, Any], title: str, x: str, reported: Mapping[str, Any] | None = None
) -> Figure:
    """Each `compare` result with its interval, its seeds, and any `reported` figure."""
    figure, axes = _rows(list(named), title, x)
    rows, found = np.arange(len(named)), list(named.values())
    lows, highs = [one.low for one in found], [one.high for one in found]
    axes.hlines(rows, lows, highs, color=BLUE, linewidth=2, label="95% interval")
    axes.plot([one.mean for one in found], rows, "o", color=BLUE, label="mean")
    seeds = np.array([(value, row) for row, one in enumerate(found) for value in one.seeds])
    axes.plot(seeds[:, 0], seeds[:, 1] + 0.25, "|", color=BLACK, label="each seed")
    reported = {name: value for name, value in (reported or {}).items() if value is not None}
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
