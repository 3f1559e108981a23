"""A linear classifier: its line and margin, its loss, and the scores that it gives."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from ..._support.arrays import Floats, Integers
from ...detection.scorers import Linear
from .style import BLACK, BLUE, ORANGE, frame, label, line_style


def separating_lines(
    points: Floats, labels: Integers, named: Mapping[str, Linear], title: str
) -> Figure:
    """Points with two features, and where each classifier scores −1, 0 and +1."""
    figure, axes = frame(title, len(named), 1, (min(10 / len(named), 5.5), 3.7), sharey=True)
    low, high = points.min(axis=0) - 0.3, points.max(axis=0) + 0.3
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 2).T), axis=-1)
    for one, (name, linear) in zip(axes, named.items(), strict=True):
        one.plot(*points[labels > 0].T, "o", ms=4, color=BLUE, label="positive")
        one.plot(*points[labels < 0].T, "x", ms=5, color=ORANGE, label="negative")
        x, y, scores = grid[..., 0], grid[..., 1], linear.decision_function(grid)
        one.contour(x, y, scores, [-1, 0, 1], colors=BLACK, linestyles=["--", "-", "--"])
        one.plot([], [], color=BLACK, label="score 0")
        one.plot([], [], color=BLACK, ls="--", label="score ±1")
        one.set_title(name, fontsize=10)
        label(one, "first feature", "second feature" if one is axes[0] else "")
    keys = axes[0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside right center", frameon=False)
    return figure


def losses(x: Floats, named: Mapping[str, Floats], title: str) -> Figure:
    """Each loss against ``label × score``."""
    figure, (axes,) = frame(title, each=(6.4, 3))
    for index, (name, loss) in enumerate(named.items()):
        axes.plot(x, loss, label=name, lw=2, **line_style(index))
    label(axes, "label × score (positive when the answer is right)", "loss")
    axes.legend()
    return figure


def descent(objectives: Mapping[int, float], best: float, title: str) -> Figure:
    """The objective after so many steps, and the lowest that is known."""
    figure, (axes,) = frame(title, each=(6.4, 3.2))
    axes.plot(list(objectives), list(objectives.values()), label="our descent", **line_style(0))
    axes.axhline(best, label="hf.train_svm", **line_style(1))
    axes.set_xscale("log")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_formatter("{x:g}")
    label(axes, "steps (log scale)", "objective")
    axes.legend()
    return figure


def score_histograms(
    named: Mapping[str, Sequence[Floats]], title: str, marks: Sequence[float] = ()
) -> Figure:
    """For each name, the scores of ``(faces, non-faces)``, with a line at each of `marks`."""
    figure, axes = frame(title, len(named), 1, (10 / len(named), 3))
    for one, (name, (faces, others)) in zip(axes, named.items(), strict=True):
        bins = np.histogram_bin_edges(np.concatenate([faces, others]), 40).tolist()
        for scores, kind, look in (
            (others, "non-faces", {"color": ORANGE, "histtype": "stepfilled", "alpha": 0.7}),
            (faces, "faces", {"color": BLUE, "histtype": "step", "linewidth": 2}),
        ):
            shares = np.full(len(scores), 100 / len(scores))
            one.hist(scores, bins, weights=shares, label=kind, **look)  # type: ignore[arg-type]
        for mark in marks:
            one.axvline(mark, color=BLACK, lw=1, ls="--" if mark else "-")
        one.set_title(name, fontsize=10)
        label(one, "score", "share of its class (%)" if one is axes[0] else "")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure
