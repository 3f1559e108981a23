"""How detection falls off as a face is changed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ..._support.arrays import Pixels
from .style import MARKERS, draw_picture, frame, label, line_style


def changes(
    close_up: Pixels,
    named: Mapping[str, tuple[Callable[[Pixels, Any], Pixels], Sequence[float]]],
    title: str,
) -> Figure:
    """One close-up under each named ``(change, amounts)``, a row for each."""
    columns = max(len(amounts) for _, amounts in named.values())
    figure, axes = frame(title, columns, len(named), (9.5 / columns, 7.6 / columns + 0.25))
    for one in axes:
        one.set_axis_off()
    for row, (name, (change, amounts)) in enumerate(named.items()):
        for one, amount in zip(axes[row * columns :], amounts, strict=False):
            draw_picture(one, change(close_up, amount), f"{amount:g}", interpolation="nearest")
        first = axes[row * columns]
        first.text(-0.1, 0.5, name, transform=first.transAxes, ha="right", va="center")
    return figure


def robustness_curves(named: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """Tables from `course.robustness`, named by what was changed: a line for each detector."""
    columns = min(len(named), 2)
    figure, axes = frame(title, columns, -(-len(named) // columns), (4.8, 3))
    for spare in axes[len(named) :]:
        spare.set_axis_off()
    for one, (name, table) in zip(axes, named.items(), strict=False):
        for index, (detector, found) in enumerate(table.sort_index().items()):
            marker = MARKERS[index % len(MARKERS)]
            one.plot(found, marker=marker, label=str(detector), **line_style(index))
        label(one, name, "faces found (%)")
        one.set_ylim(-3, 103)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure
