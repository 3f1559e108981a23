"""Labels for a new object, and the template that was learned from them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from ..._support.arrays import Floats, Pixels
from ...detection.detector import Detector
from ...formats.scenes import Scene
from .detections import draw_boxes
from .style import BLUE, ORANGE, YELLOW, draw_picture, frame, label
from .weights import draw_glyphs, edge_strengths


def labelled_scenes(scenes: Sequence[Scene], title: str, columns: int = 3) -> Figure:
    """Each scene with its labelled boxes. Ignored ones are dotted."""
    columns, images = min(columns, len(scenes)), [scene.image for scene in scenes]
    tallest = max(image.shape[0] / image.shape[1] for image in images)
    figure, axes = frame(title, columns, -(-len(scenes) // columns), (3, 3 * tallest + 0.25))
    for one in axes:
        one.set_axis_off()
    for one, scene, image in zip(axes, scenes, images, strict=False):
        draw_picture(one, image, scene.name)
        one.autoscale(False)
        draw_boxes(one, scene.boxes, YELLOW)
        draw_boxes(one, scene.ignored, YELLOW, ":")
    return figure


def box_shapes(sizes: Floats, window: tuple[int, int], title: str) -> Figure:
    """Each box's ``width, height`` as a point, and the line of those with the window's shape."""
    figure, (axes,) = frame(title, each=(6.4, 3.2))
    axes.plot(*sizes.T, "o", color=BLUE, alpha=0.7, label="a labelled box")
    axes.axline((0, 0), window, color=ORANGE, label="the window's shape")
    axes.plot(*window, "s", color=ORANGE, label="the window, {}×{} px".format(*window))
    label(axes, "width (px)", "height (px)")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.legend(loc="upper left")
    return figure


def mean_and_template(patches: Pixels, detector: Detector, title: str) -> Figure:
    """The mean of the positives, beside the edges that the detector's template rewards."""
    width, height = detector.recipe.size
    figure, (left, right) = frame(title, 2, 1, (4.5, min(4.5 * height / width, 4) + 0.3))
    draw_picture(left, np.mean(patches, axis=0), "the mean positive")
    draw_glyphs(right, edge_strengths(detector.template, detector.recipe.hog), "the template")
    return figure
