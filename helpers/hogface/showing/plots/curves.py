"""Curves: precision against recall, recall against false positives, and columns of a table."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._support.errors import HogfaceError
from ...detection.evaluation import Evaluation
from .style import MARKERS, frame, label, line_style


def _evaluations(named: Any) -> dict[str, Evaluation]:
    """Evaluations by name, from those, from what `measure` returns, or from a single one."""
    given = named if isinstance(named, Mapping) else {"detector": named}
    found = {name: getattr(one, "evaluation", one) for name, one in given.items()}
    for one in found.values():
        if not isinstance(one, Evaluation):
            kind = type(one).__name__
            raise HogfaceError(f"a curve is drawn from what `measure` gives, not from a {kind}")
    return found


def _crowded(named: Mapping[str, Evaluation]) -> bool:
    """Whether a legend at the lower left would hide curves: it is long, or they run there."""
    return len(named) > 5 or any(one.ap < 40 for one in named.values())


def draw_precision_recall(axes: Axes, named: Mapping[str, Evaluation]) -> None:
    """Draw each evaluation's PR curve, with its AP in the legend."""
    for index, (name, one) in enumerate((named := _evaluations(named)).items()):
        style: dict[str, Any] = line_style(index) | {"label": f"{name} (AP {one.ap:.1f})"}
        if len(one.recall) <= 2:  # a classifier that only says yes or no would leave no line
            style["marker"] = "o"
        axes.plot(100 * one.recall, 100 * one.precision, **style)
    label(axes, "recall (%)", "precision (%)")
    axes.set(xlim=(0, 100.5), ylim=(0, 102))
    beside = (1, 0) if _crowded(named) else None
    for text in axes.legend(loc="lower left", bbox_to_anchor=beside).get_texts():
        text.set_parse_math(False)


def precision_recall(
    named: Mapping[str, Evaluation], title: str = "Precision against recall"
) -> Figure:
    """PR curves, one for each named evaluation."""
    named = _evaluations(named)
    figure, (axes,) = frame(title, each=(9 if _crowded(named) else 6.4, 4))
    draw_precision_recall(axes, named)
    return figure


def precision_recall_panels(panels: Mapping[str, Mapping[str, Evaluation]], title: str) -> Figure:
    """Several charts of PR curves side by side, each under its name."""
    figure, axes = frame(title, len(panels), 1, (min(10.5 / len(panels), 5), 3.4), sharey=True)
    for one, (name, named) in zip(axes, panels.items(), strict=True):
        draw_precision_recall(one, named)
        one.set_title(name, fontsize=10)
        one.legend(loc="lower left", fontsize=8)
        one.label_outer()
    return figure


def recall_against_false(
    named: Mapping[str, Evaluation], title: str = "Recall against false positives", most: int = 300
) -> Figure:
    """The share of the objects that is found, as up to `most` false positives are allowed."""
    figure, (axes,) = frame(title)
    allowed = range(most + 1)
    for index, (name, one) in enumerate(_evaluations(named).items()):
        recall = [one.recall_at(count) for count in allowed]
        axes.step(allowed, recall, where="post", label=name, **line_style(index))
    label(axes, "false positives in all the pictures", "recall (%)")
    axes.set(xlim=(0, most), ylim=(0, 100))
    axes.legend(loc="lower right")
    return figure


def lines(
    table: pd.DataFrame, x: str, y: str, title: str, by: str | None = None, log_x: bool = False
) -> Figure:
    """Column `y` of a table against column `x`, with one line for each value of column `by`."""
    figure, (axes,) = frame(title, each=(6.4, 3.6))
    groups = table.groupby(by, sort=False) if by else [("", table)]
    for index, (name, rows) in enumerate(groups):
        marker = MARKERS[index % len(MARKERS)]
        rows = rows.sort_values(x) if pd.api.types.is_numeric_dtype(rows[x]) else rows
        axes.plot(rows[x], rows[y], marker=marker, label=str(name), **line_style(index))
    label(axes, x, y)
    if log_x:
        axes.set_xscale("log")
    elif pd.api.types.is_integer_dtype(table[x]):
        axes.locator_params(axis="x", integer=True)
    if by:
        axes.legend(title=by)
    return figure
