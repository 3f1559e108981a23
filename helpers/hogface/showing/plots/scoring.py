"""Where scores come from: a window's cells, a picture's windows, and a pyramid's levels."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from ..._support.arrays import Floats, Pixels
from ...detection.own_detectors import DetectorLike
from ...detection.recipe import Recipe
from ...vision.images import as_grey
from .detections import draw_boxes
from .style import YELLOW, draw_picture, frame
from .weights import draw_cells, draw_glyphs, edge_strengths, with_a_template


def cell_contributions(named: Mapping[str, tuple[Pixels, Floats]], title: str) -> Figure:
    """Each ``(patch, what each of its cells adds to the score)``, on one scale."""
    columns, rows = (len(named), 2) if len(named) > 1 else (2, 1)
    figure, axes = frame(title, columns, rows, (min(10 / columns, 3.1), 2.6))
    top = max(abs(parts).max() for _, parts in named.values())
    for index, (name, (patch, parts)) in enumerate(named.items()):
        draw_picture(axes[index], patch, name)
        below, total = axes[len(named) + index], f"sum {parts.sum():+.2f}"
        drawn = draw_picture(below, parts, total, cmap="RdBu_r", vmin=-top, vmax=top)
    figure.colorbar(drawn, ax=axes[len(named) :], label="added to the score")
    return figure


def score_maps(named: Mapping[str, tuple[Pixels, Floats]], recipe: Recipe, title: str) -> Figure:
    """Each ``(picture, score map)``, with the best window outlined."""
    tallest = max(image.shape[0] / image.shape[1] for image, _ in named.values())
    columns, rows = (len(named), 2) if len(named) > 1 else (2, 1)
    width = 8 / columns
    figure, axes = frame(title, columns, rows, (width + 0.8 / columns, width * tallest + 0.3))
    for index, (name, (image, scores)) in enumerate(named.items()):
        draw_picture(axes[index], image, name)
        drawn = _draw_scores(axes[len(named) + index], image, scores, recipe)
        if scores.size:
            corner = np.argwhere(scores == scores.max())[0, ::-1] * recipe.cell_size
            draw_boxes(axes[index], np.array([[*corner, *(corner + recipe.size)]]), YELLOW)
            axes[len(named) + index].set_title(f"best score {scores.max():.1f}", fontsize=10)
    figure.colorbar(drawn, ax=axes, label="score", shrink=0.9)
    return figure


def pipeline(detector: DetectorLike, image: Pixels, title: str = "") -> Figure:
    """A linear detector's steps on a picture whose face is as large as the window."""
    detector = with_a_template(detector)
    recipe = detector.recipe
    figure, axes = frame(title, 5, 1, (2, 2.25))
    cells = recipe.descriptor.map(as_grey(image))
    draw_picture(axes[0], image, "1. a picture")
    if recipe.features is None:
        draw_glyphs(axes[1], edge_strengths(cells, recipe.hog) ** 2, "2. its edges (HoG)")
    else:
        channel = cells.std(axis=(0, 1)).argmax()  # the one that varies most
        draw_picture(axes[1], cells[..., channel], f"2. its feature {channel}")
    draw_cells(axes[2], detector.template, recipe, "3. the template, enlarged")
    _draw_scores(axes[3], image, detector.score_map(image), recipe, "4. every window's score")
    draw_picture(axes[4], image, "5. the best window")
    draw_boxes(axes[4], detector.but(scales=[1.0]).detect(image, -np.inf).boxes[:1], YELLOW)
    return figure


def _draw_scores(
    axes: Axes, image: Pixels, scores: Floats, recipe: Recipe, title: str = ""
) -> AxesImage:
    """Draw each score where its window's centre lies in the picture."""
    left, top = (np.array(recipe.size) - recipe.cell_size) / 2
    height, width = np.maximum(scores.shape, 1) * recipe.cell_size
    extent = left, left + width, top + height, top
    shown = scores if scores.size else [[np.nan]]
    drawn = draw_picture(axes, shown, title, cmap="magma", vmin=-2, vmax=2, extent=extent)
    axes.set(xlim=(0, image.shape[1]), ylim=(image.shape[0], 0))
    return drawn
