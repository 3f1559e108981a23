"""HoG maps and templates, drawn as a star of edges in each cell."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ..._support.arrays import Floats
from ..._support.errors import HogfaceError
from ...detection.detector import Detector
from ...detection.own_detectors import DetectorLike, as_detector
from ...detection.recipe import Recipe
from ...vision.hog import Hog
from .style import draw_picture, frame


def edge_strengths(cells: Floats, hog: Hog) -> Floats:
    """For each cell and orientation, the sum of the channels that respond to that orientation."""
    groups = 3 if hog.variant == "uoctti" else 4
    by_orientation = cells[..., : groups * hog.orientations]
    return by_orientation.reshape(*cells.shape[:2], groups, hog.orientations).sum(axis=2)


def draw_glyphs(axes: Axes, strengths: Floats, title: str = "", top: float | None = None) -> None:
    """Draw ``(rows, columns, orientations)`` strengths as lines, the stronger the brighter.

    A line runs along the edge, which is at right angles to the gradient.
    """
    rows, columns, orientations = strengths.shape
    order = np.argsort(strengths.ravel())
    row, column, orientation = np.indices(strengths.shape).reshape(3, -1)[:, order]
    angle = orientation * np.pi / orientations
    centre = np.column_stack([column, row]) + 0.5
    reach = 0.47 * np.column_stack([-np.sin(angle), np.cos(angle)])
    brightness = (strengths.ravel()[order] / (top or max(strengths.max(), 1e-9))).clip(0, 1)
    colours = np.column_stack([np.ones((len(order), 3)), brightness])
    segments = list(np.stack([centre - reach, centre + reach], axis=1))
    axes.add_collection(
        LineCollection(segments, colors=colours, linewidths=max(min(12 / columns, 2), 0.7))
    )
    axes.set(
        xlim=(0, columns), ylim=(rows, 0), aspect="equal", facecolor="black", xticks=[], yticks=[]
    )
    axes.set_title(title, fontsize=10)


def glyphs(named: Mapping[str, Floats], title: str, hog: Hog | None = None) -> Figure:
    """HoG maps by name, each on its own scale. `hog` says how they were made, if not by default."""
    width = min(10 / len(named), 3.2)
    figure, axes = frame(title, len(named), 1, (width, width + 0.3))
    for one, (name, cells) in zip(axes, named.items(), strict=True):
        draw_glyphs(one, edge_strengths(cells, hog or Hog()), name)
    return figure


def templates(
    named: DetectorLike | Mapping[str, DetectorLike], title: str = "", negative: bool = False
) -> Figure:
    """The edges that each detector's template rewards and, if asked, those that it penalises."""
    named = named if isinstance(named, Mapping) else {"template": named}
    width = min(10 / len(named), 3.2)
    figure, axes = frame(title, len(named), 1 + negative, (width, width + 0.3))
    for index, (name, given) in enumerate(named.items()):
        detector = with_a_template(given)
        cells, recipe = detector.template, detector.recipe
        draw_cells(axes[index], cells, recipe, f"{name}: rewards" if negative else name)
        if negative:
            draw_cells(axes[len(named) + index], -cells, recipe, f"{name}: penalises")
    return figure


def with_a_template(given: DetectorLike) -> Detector:
    """The detector, unless it is a plain function."""
    if not isinstance(detector := as_detector(given), Detector):
        raise HogfaceError("a function has no template to draw")
    return detector


def draw_cells(axes: Axes, cells: Floats, recipe: Recipe, title: str) -> None:
    """A template's positive weights: HoG's as glyphs, and others by their length in each cell."""
    if recipe.features is None:
        strengths = edge_strengths(cells, recipe.hog)
        draw_glyphs(axes, strengths, title, float(abs(strengths).max()))
    else:
        top = np.linalg.norm(cells, axis=2).max()
        draw_picture(axes, np.linalg.norm(cells.clip(0), axis=2), title, vmin=0, vmax=top)
