"""Features other than HoG, and boosting: grids of numbers, rectangles, and reweighted points."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ..._support.arrays import Floats, Integers, Pixels
from .style import BLUE, ORANGE, SKY, YELLOW, draw_picture, frame, label


def number_grids(named: Mapping[str, tuple[ArrayLike, ArrayLike]], title: str) -> Figure:
    """Each small ``(grid, marked)`` written out, with the entries bold where `marked` is true."""
    side = 0.5 * max(max(np.shape(grid)) for grid, _ in named.values()) + 0.8
    figure, axes = frame(title, len(named), 1, (side + 0.5, side))
    for one, (name, (grid, marked)) in zip(axes, named.items(), strict=True):
        draw_picture(one, np.zeros(np.shape(grid)), name, alpha=0)
        for (row, column), value in np.ndenumerate(np.asarray(grid)):
            chosen = np.asarray(marked)[row, column]
            one.add_patch(Rectangle((column, row), 1, 1, fc=SKY if chosen else "white", ec="grey"))
            weight = "bold" if chosen else "normal"
            one.text(column + 0.5, row + 0.5, str(value), ha="center", va="center", weight=weight)
    return figure


def haar_features(
    picture: Pixels, named: Mapping[str, Sequence[Sequence[float]]], title: str
) -> Figure:
    """Each feature's ``(whole box, dark part)`` over the picture."""
    width = min(10 / len(named), 2.2)
    figure, axes = frame(title, len(named), 1, (width, width + 0.4))
    for one, (name, boxes) in zip(axes, named.items(), strict=True):
        draw_picture(one, picture, name)
        for (x0, y0, x1, y1), colour in zip(boxes, ("white", "black"), strict=True):
            one.add_patch(Rectangle((x0, y0), x1 - x0, y1 - y0, fc=colour, ec=YELLOW, alpha=0.85))
    return figure


def boosting(
    points: Floats, labels: Integers, named: Mapping[str, Callable[[Floats], Floats]], title: str
) -> Figure:
    """Where each score function says "positive". A point's area follows its AdaBoost weight."""
    figure, axes = frame(title, len(named), 1, (10 / len(named), 2.6), sharey=True)
    x, y = np.meshgrid(*np.linspace(points.min(axis=0), points.max(axis=0), 150)[1:-1].T)
    for one, (name, score) in zip(axes, named.items(), strict=True):
        accepted = score(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape) > 0
        one.contourf(x, y, accepted, [0.5, 1.5], colors=[SKY], alpha=0.35)
        weights = np.exp(-labels * score(points))
        for sign, marker, colour, kind in (1, "o", BLUE, "positive"), (-1, "X", ORANGE, "negative"):
            areas = 3 + 18 * weights[labels == sign] / weights.mean()
            across, up = points[labels == sign].T
            one.scatter(across, up, s=areas, c=colour, marker=marker, lw=0, label=kind)
        one.set_title(name, fontsize=10)
        label(one, "first feature", "second feature" if one is axes[0] else "")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure
