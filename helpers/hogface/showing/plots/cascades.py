"""A cascade at work: where windows survive, how many do, and where the time goes."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ..._support.arrays import Pixels
from ...detection.evaluation import Evaluation
from ...vision.boxes import Detections, centres
from .curves import draw_precision_recall
from .style import BLUE, MARKERS, ORANGE, RED, YELLOW, draw_picture, frame, label, line_style


def cascade_diagram(stages: Mapping[str, str], title: str) -> Figure:
    """A chain of boxes, one for each named stage, with a few words on it inside."""
    figure, (axes,) = frame(title, each=(2.2 * len(stages) + 3, 1.9))
    axes.set(xlim=(-1, len(stages)), ylim=(-1.15, 0.5))
    axes.set_axis_off()
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": BLUE}
    axes.text(-0.82, 0, "every\nwindow", **centred)
    axes.text(len(stages) - 0.15, 0, "faces", **centred)
    for place in range(len(stages) + 1):
        axes.annotate("", (place - 0.35, 0), (place - 0.65, 0), arrowprops={"arrowstyle": "->"})
        axes.text(place - 0.5, 0.16, "passes" if place else "", size=9, **centred)
    for place, (name, words) in enumerate(stages.items()):
        axes.text(place, 0, f"{name}\n{words}", bbox=box, **centred)
        arrow = {"arrowstyle": "<-", "color": RED}
        axes.annotate("rejected", (place, -0.35), (place, -0.95), arrowprops=arrow, **centred)
    return figure


def window_centres(image: Pixels, named: Mapping[str, Detections], title: str) -> Figure:
    """The picture once for each group of windows, with a dot at the centre of each."""
    width = 10 / max(len(named), 3)
    figure, axes = frame(title, len(named), 1, (width, width * len(image) / image.shape[1] + 0.3))
    for one, (name, found) in zip(axes, named.items(), strict=True):
        draw_picture(one, image, f"{name}: {len(found):,} windows", vmax=330)
        one.autoscale(False)
        size = 2 if len(found) > 2000 else 9
        x, y = centres(found.boxes).T
        one.scatter(x, y, s=size, color=YELLOW, linewidths=0)
    return figure


def funnels(named: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """The windows and the faces that are left after each stage, from tables made by `funnel`."""
    figure, axes = frame(title, 2, 1, (4.8, 3.3))
    for one, column in zip(axes, ("windows left", "faces left (%)"), strict=True):
        for index, (name, table) in enumerate(named.items()):
            marker = MARKERS[index % len(MARKERS)]
            one.plot(table["stage"], table[column], marker=marker, label=name, **line_style(index))
        label(one, "stages passed", column)
        one.locator_params(axis="x", integer=True)
    axes[0].set_yscale("log")
    axes[0].legend()
    return figure


def curve_ends(named: Mapping[str, Evaluation], title: str) -> Figure:
    """The upper right of some PR curves, with a mark where each one ends."""
    figure, (axes,) = frame(title)
    draw_precision_recall(axes, named)
    for index, line in enumerate(axes.lines):
        marker = MARKERS[index % len(MARKERS)]
        line.set(marker=marker, markevery=slice(-1, None), markersize=9, markeredgecolor="black")
    shortest = min(100 * one.hits / one.objects for one in named.values())
    axes.set_xlim(left=max(shortest - 30, 0))
    axes.legend(loc="lower left")
    return figure


def time_bars(table: pd.DataFrame, title: str) -> Figure:
    """A bar of features and scoring for each row of a table made by `time_split`."""
    figure, (axes,) = frame(title, each=(7.5, 0.45 * len(table) + 0.9))
    features, scoring = table["features"], table["scoring"]
    axes.barh(table.index, features, color=BLUE, label="features")
    ends = axes.barh(table.index, scoring, left=features, color=ORANGE, hatch="//", label="scoring")
    sums = [f"{a:.2f} + {b:.2f}" for a, b in zip(features, scoring, strict=True)]
    axes.bar_label(ends, sums, padding=4, fontsize=9)
    label(axes, "seconds on one core", "")
    axes.set_xlim(0, 1.25 * max((features + scoring).max(), 0.01))
    axes.invert_yaxis()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
