"""Where things lie: windows in a picture, cells in a window, and a face in its frame."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..._support.arrays import Floats, Pixels
from ...detection.recipe import Recipe
from ...formats.scenes import Scene
from ...vision.boxes import as_boxes, boxes_around, centres, iou, sizes
from ...vision.pyramid import Pyramid
from .detections import draw_boxes
from .style import DASHES, GREEN, ORANGE, SKY, YELLOW, draw_picture, frame


def window_places(scene: Scene, named: Mapping[str, Recipe], title: str) -> Figure:
    """The centres of each recipe's windows at scale 1, and the window nearest the scene's first
    object. The picture is shrunk until that object is as wide as the window."""
    figure, axes = frame(title, len(named), 1, (3.1, 4.1))
    for one, (name, recipe) in zip(axes, named.items(), strict=True):
        size = np.array(recipe.size)
        level, pixel = Pyramid(scene.image).level(size[0] / sizes(scene.boxes)[0, 0])
        target = scene.boxes[:1] / np.tile(pixel, 2)
        first, stride = size / 2 - recipe.padding * recipe.cell_size, recipe.step * recipe.cell_size
        extent = level.shape[::-1]
        x, y = (np.arange(first[k], extent[k] - first[k] + 1, stride) for k in (0, 1))
        places = np.array(np.meshgrid(x, y)).reshape(2, -1).T
        nearest = places[[np.linalg.norm(places - centres(target), axis=1).argmin()]]
        window = boxes_around(nearest, size[None].astype(float))
        overlap = iou(window, target)[0, 0]
        draw_picture(one, level, f"{name}\n{len(places)} windows; best IoU {overlap:.2f}")
        one.plot(*places.T, "o", color=YELLOW, markersize=3, markeredgecolor="black", mew=0.4)
        draw_boxes(one, target, SKY, ":")
        draw_boxes(one, window, ORANGE)
    keys = [
        Line2D([], [], color=YELLOW, marker="o", mec="black", ls="", label="a window's centre"),
        Line2D([], [], color=SKY, ls=":", lw=2.5, label="the head"),
        Line2D([], [], color=ORANGE, lw=2.5, label="the nearest window"),
    ]
    figure.legend(handles=keys, loc="outside lower left", ncols=3, frameon=False)
    return figure


def cell_values(values: Floats, title: str, meaning: str) -> Figure:
    """One number, 0 or more, for each cell of a window. `meaning` names it."""
    figure, (axes,) = frame(title, each=(4.6, 3.4))
    figure.colorbar(axes.imshow(values, vmin=0, cmap="cividis"), label=meaning)
    axes.set(xlabel="column of cells", ylabel="row of cells")
    return figure


def framings(
    pictures: Mapping[str, Pixels], boxes: Mapping[str, Sequence[float]], title: str
) -> Figure:
    """The same named boxes on each of the pictures."""
    figure, axes = frame(title, len(pictures), 1, (3.4, 3.8))
    styles = list(zip((ORANGE, SKY, GREEN, YELLOW), DASHES, strict=True))
    keys = {name: styles[index % len(styles)] for index, name in enumerate(boxes)}
    for one, (name, picture) in zip(axes, pictures.items(), strict=True):
        draw_picture(one, picture, name)
        for key, box in boxes.items():
            draw_boxes(one, as_boxes(box), *keys[key])
            one.collections[-1].set_clip_on(False)  # a box may be the whole picture
    lines = [Line2D([], [], color=c, ls=dashes, lw=2.5, label=k) for k, (c, dashes) in keys.items()]
    figure.legend(handles=lines, loc="outside lower left", ncols=len(lines), frameon=False)
    return figure


def ruled_faces(named: Mapping[str, Floats], heights: Sequence[float], title: str) -> Figure:
    """Faces side by side, with lines across all of them at `heights`, as shares of the side."""
    width = min(10 / len(named), 2.6)
    figure, axes = frame(title, len(named), 1, (width, width + 0.3))
    for one, (name, face) in zip(axes, named.items(), strict=True):
        draw_picture(one, np.asarray(face, float), name)
        for height in heights:
            one.axhline(height * len(face), color=ORANGE, linestyle="--", linewidth=1.2)
    return figure
