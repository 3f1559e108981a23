"""Classifiers at work: their boundaries in a plane, and how far an RBF kernel reaches."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ..._support.arrays import Floats, Integers
from ...training.classifiers import fit_scorer
from .style import BLUE, ORANGE, frame, label, line_style


def boundaries(named: Mapping[str, Any], points: Floats, labels: Integers, title: str) -> Figure:
    """Fit each classifier to ``(n, 2)`` points, and shade the part of the plane that it accepts."""
    figure, axes = frame(title, len(named), 1, (10 / max(len(named), 3), 2.9), sharey=True)
    x, y = np.meshgrid(*np.linspace(points.min(axis=0) - 0.3, points.max(axis=0) + 0.3, 200).T)
    plane = np.column_stack([x.ravel(), y.ravel()])
    shades = ListedColormap(["white", "#BFDCEC"])
    for one, (name, classifier) in zip(axes, named.items(), strict=True):
        accepted = fit_scorer(classifier, points, labels).decision_function(plane) > 0
        one.pcolormesh(x, y, accepted.reshape(x.shape), cmap=shades, vmin=0, vmax=1)
        for sign, kind, colour, marker in (1, "positive", BLUE, "o"), (-1, "negative", ORANGE, "x"):
            across, up = points[labels == sign].T
            one.scatter(across, up, s=14, color=colour, marker=marker, label=kind)
        one.set(xlabel="feature 1", xticks=[], yticks=[])
        one.set_title(name, fontsize=10)
    axes[0].set_ylabel("feature 2")
    axes[0].legend(loc="lower left", fontsize=8, handletextpad=0)
    return figure


def kernel_reach(distances: Mapping[str, Floats], gammas: Sequence[float], title: str) -> Figure:
    """Histograms of squared distances, above the kernel's value at each distance and γ."""
    figure, (above, below) = frame(title, 1, 2, (7.5, 2.2), sharex=True)
    along = np.linspace(0, max(values.max() for values in distances.values()), 400)
    for index, (name, values) in enumerate(distances.items()):
        style = {"histtype": "step", "linewidth": 1.6, **line_style(index)}
        above.hist(values.ravel(), along[::10].tolist(), density=True, label=name, **style)
    for index, gamma in enumerate(gammas):
        below.plot(along, np.exp(-gamma * along), label=f"γ = {gamma:g}", **line_style(index + 2))
    label(above, "", "density")
    label(below, "squared distance between two windows' features", "kernel value")
    for one in above, below:
        one.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
