"""The labels of a new object."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from ..._support.arrays import Floats
from ...formats.scenes import Scene
from .detections import draw_boxes
from .style import BLUE, ORANGE, YELLOW, draw_picture, frame, label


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


def box_shapes(sizes: Floats, aspect: float, title: str) -> Figure:
    """Each box's ``width, height`` as a point, and the line of those with that aspect ratio."""
    figure, (axes,) = frame(title, each=(6.4, 3.2))
    axes.plot(*sizes.T, "o", color=BLUE, alpha=0.7, label="a labelled box")
    axes.axline((0, 0), (aspect, 1), color=ORANGE, label=f"the aspect ratio {aspect:.2f}")
    label(axes, "width (px)", "height (px)")
    axes.set(xlim=(0, 1.1 * sizes[:, 0].max()), ylim=(0, 1.1 * sizes[:, 1].max()))
    axes.legend(loc="upper left")
    return figure
