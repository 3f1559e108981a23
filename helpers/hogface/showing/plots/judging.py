"""How detections are judged: overlap, the area that is AP, and errors seen close up."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ..._support.arrays import Boxes, Floats, Pixels
from ...vision.boxes import as_boxes, iou, resized
from ...vision.pyramid import crop
from .detections import KINDS, draw_boxes
from .style import BLACK, BLUE, ORANGE, SKY, draw_picture, frame, label

#: A close-up shows so many pixels a side, and its box takes up the middle half.
CLOSE_UP = 96


def box_overlaps(truth: ArrayLike, named: Mapping[str, ArrayLike], title: str) -> Figure:
    """Each named box over the `truth`, with their IoU."""
    figure, axes = frame(title, len(named), 1, (10 / len(named), 2.3))
    corners = np.vstack([as_boxes(box) for box in (truth, *named.values())]).reshape(-1, 2)
    low, high = corners.min() - 3, corners.max() + 3
    for one, (name, box) in zip(axes, named.items(), strict=True):
        for (x0, y0, x1, y1), fill in (as_boxes(truth)[0], True), (as_boxes(box)[0], False):
            colour = SKY if fill else BLACK
            one.add_patch(Rectangle((x0, y0), x1 - x0, y1 - y0, fill=fill, color=colour, lw=2))
        one.set(xlim=(low, high), ylim=(high, low), aspect="equal", xticks=[], yticks=[])
        one.set_title(f"{name}\nIoU {iou(truth, box).item():.2f}", fontsize=10)
    return figure


def area_under_envelope(precision: Floats, recall: Floats, envelope: Floats, title: str) -> Figure:
    """A short PR curve with its points numbered, and the area that is its AP."""
    figure, (axes,) = frame(title, each=(6.4, 3.6))
    steps = np.append(0, recall), np.append(envelope[0], envelope)
    axes.fill_between(*steps, step="pre", color=ORANGE, alpha=0.3, label="area: AP")
    axes.step(*steps, where="pre", color=ORANGE, lw=2.5, label="envelope")
    axes.plot(recall, precision, "o:", color=BLUE, label="after each detection")
    for rank, point in enumerate(zip(recall, precision, strict=True), 1):
        axes.annotate(str(rank), point, (6, 2), textcoords="offset points")
    label(axes, "recall", "precision")
    axes.set(xlim=(0, 1.03), ylim=(0, 1.1))
    axes.legend(loc="lower left")
    return figure


def close_ups(
    errors: Sequence[tuple[Pixels, Boxes, str]], kind: str, title: str, columns: int = 8
) -> Figure:
    """Each ``(picture, box, caption)`` with its surroundings, outlined as that `kind` of box."""
    rows = max(-(-len(errors) // columns), 1)
    figure, axes = frame(title, columns, rows, (10 / columns, 10 / columns + 0.25))
    for one in axes:
        one.set_axis_off()
    if not errors:
        axes[0].set_title("there are none", fontsize=10)
    for one, (image, box, caption) in zip(axes, errors, strict=False):
        draw_picture(one, crop(image, resized(box, 2), CLOSE_UP)[0], caption)
        draw_boxes(one, resized([0, 0, CLOSE_UP, CLOSE_UP], 0.5), *KINDS[kind], width=2)
    return figure
