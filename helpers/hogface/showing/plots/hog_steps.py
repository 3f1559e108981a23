"""The steps from a patch to its features: gradients, a cell's histogram, blocks and channels."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ..._support.arrays import Floats, Pixels
from ...vision.hog import Hog, hog
from .detections import draw_boxes
from .style import BLUE, SKY, YELLOW, draw_picture, frame, label, line_style
from .weights import draw_glyphs, edge_strengths


def patches_and_glyphs(named: Mapping[str, Pixels], title: str, cell_size: int = 6) -> Figure:
    """Each patch, with its HoG below it. Strengths are squared, so that strong edges stand out."""
    width = min(10 / len(named), 2.6)
    figure, axes = frame(title, len(named), 2, (width, width + 0.15))
    for index, (name, patch) in enumerate(named.items()):
        draw_picture(axes[index], patch, name)
        draw_glyphs(axes[len(named) + index], edge_strengths(hog(patch, cell_size), Hog()) ** 2)
    return figure


def gradients(patch: Pixels, gx: Floats, gy: Floats, title: str) -> Figure:
    """A patch, the two parts of its gradient, and the gradient's magnitude."""
    figure, axes = frame(title, 4, 1, (2.5, 3))
    magnitude = np.hypot(gx, gy)
    signed = {"cmap": "RdBu_r", "vmin": -magnitude.max(), "vmax": magnitude.max()}
    drawn = [
        draw_picture(axes[0], patch / 255, "intensity", vmin=0, vmax=1),
        draw_picture(axes[1], gx, "gx: right minus left", **signed),
        draw_picture(axes[2], gy, "gy: below minus above", **signed),
        draw_picture(axes[3], magnitude, "magnitude"),
    ]
    for one, picture in zip(axes, drawn, strict=True):
        figure.colorbar(picture, ax=one, location="bottom", shrink=0.8)
    return figure


def cell_votes(
    patch: Pixels, gx: Floats, gy: Floats, histograms: Floats, cell: tuple[int, int], title: str
) -> Figure:
    """Where the cell at ``(row, column)`` lies, the gradients round it, and its histogram."""
    figure, (whole, close, bars) = frame(title, 3, 1, (3.3, 3.1), width_ratios=[1, 1, 1.5])
    side = len(patch) / len(histograms)
    top, left = side * np.array(cell)
    for one, name in (whole, "the cells"), (close, "gradients near the marked cell"):
        draw_picture(one, patch, name)
        outline = left + side * np.array([0, 1, 1, 0, 0]), top + side * np.array([0, 0, 1, 1, 0])
        one.plot(*outline, color=YELLOW, lw=2.5, zorder=3)
    _draw_cells(whole, patch, side)
    y, x = np.indices(patch.shape) + 0.5
    arrows = close.quiver(x, y, gx, gy, angles="xy", scale_units="xy", scale=0.3, width=0.012)
    arrows.set(facecolor=BLUE, edgecolor="white", linewidth=0.4)
    close.set(xlim=(left - side / 2, left + 1.5 * side), ylim=(top + 1.5 * side, top - side / 2))
    spacing = 360 / histograms.shape[2]
    bars.bar(np.arange(histograms.shape[2]) * spacing, histograms[cell], 0.85 * spacing, color=BLUE)
    bars.set_xticks([0, 90, 180, 270], ["0° →", "90° ↓", "180° ←", "270° ↑"])
    bars.set_title("its histogram", fontsize=10)
    label(bars, "direction of the gradient", "sum of the votes")
    return figure


def channels(cells: Floats, title: str) -> Figure:
    """Every channel of a UoCTTI map as a small picture, on one scale."""
    count = (cells.shape[2] - 4) // 3
    angles = [f"{180 * index / count:.0f}°" for index in range(2 * count)]
    rows = [
        ("directed", 0, angles[:count]),
        ("directed", count, angles[count:]),
        ("undirected", 2 * count, angles[:count]),
        ("texture", 3 * count, ["↖", "↗", "↙", "↘"]),
    ]
    columns = max(count, 4)
    figure, axes = frame(title, columns, 4, (9.5 / columns, 1.2))
    for one in axes:
        one.set_axis_off()
    for row, (kind, first, names) in enumerate(rows):
        for column, name in enumerate(names):
            one, channel = axes[row * columns + column], first + column
            drawn = draw_picture(one, cells[..., channel], f"{channel}: {name}", vmin=0, vmax=0.4)
        start = axes[row * columns]
        start.text(-0.2, 0.5, kind, rotation=90, va="center", transform=start.transAxes)
    figure.colorbar(drawn, ax=axes, shrink=0.6, label="value in each cell")
    return figure


def vote_shares(shares: ArrayLike, title: str) -> Figure:
    """A line for each cell, from ``(cells, pixels)`` shares along one side of a patch."""
    table = np.asarray(shares)
    figure, (axes,) = frame(title, each=(8, 2.3))
    side = table.shape[1] / len(table)
    for cell, share in enumerate(table):
        axes.plot(share, marker=".", **line_style(cell))
        axes.axvline(cell * side - 0.5, color="grey", lw=0.6)
        name = f"cell {cell}" if len(table) < 13 else str(cell)
        axes.text((cell + 0.5) * side - 0.5, 1.05, name, ha="center", size=9)
    label(axes, "pixel", "share of the vote")
    axes.grid(False, axis="x")
    axes.set(xlim=(-0.5, table.shape[1] - 0.5), ylim=(0, 1.2))
    return figure


def blocks(patch: Pixels, cell_size: int, cell: tuple[int, int], title: str) -> Figure:
    """The four blocks of 2×2 cells that hold the cell at ``(row, column)``."""
    figure, axes = frame(title, 4, 1, (2.4, 2.6))
    names = "up and left", "up and right", "down and left", "down and right"
    own = cell_size * np.array([[*cell[::-1], cell[1] + 1, cell[0] + 1]])
    for one, name, (down, right) in zip(axes, names, np.ndindex(2, 2), strict=True):
        draw_picture(one, patch, name)
        _draw_cells(one, patch, cell_size)
        x, y = own[0, :2] + cell_size * np.array([right - 1, down - 1])
        one.add_patch(Rectangle((x, y), 2 * cell_size, 2 * cell_size, color=SKY, alpha=0.45))
        draw_boxes(one, np.array([[x, y, x + 2 * cell_size, y + 2 * cell_size]]), SKY, "--")
        draw_boxes(one, own, YELLOW)
    return figure


def _draw_cells(axes: Axes, patch: Pixels, side: float) -> None:
    borders = np.arange(side, len(patch), side)
    axes.hlines(borders, 0, patch.shape[1], color="white", lw=0.6)
    axes.vlines(borders, 0, len(patch), color="white", lw=0.6)
