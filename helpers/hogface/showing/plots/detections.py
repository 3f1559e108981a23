"""Boxes drawn on pictures."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from ..._support.arrays import Boxes
from ...detection.evaluation import WRONG, Verdict, judge
from ...formats.scenes import Scene
from ...vision.boxes import Detections, as_detections
from .style import GREEN, RED, SKY, YELLOW, as_shown, draw_picture, frame

#: Each kind of box differs in its dashes as well as in its colour.
KINDS = {
    "detection": (YELLOW, "-"),
    "hit": (GREEN, "-"),
    "false positive": (RED, "--"),
    "miss": (SKY, ":"),
}

#: With more boxes than this, the lines are thin and the scores are left out.
FEW = 12

#: A picture is shrunk to about so many pixels a side before it is drawn.
DRAWN_SIDE = 1400


def overlay(picture: Scene | Any, found: Detections, title: str = "") -> Figure:
    """Detections on a picture. On a labelled `Scene`: hits, false positives and misses."""
    return overlays({"": (picture, found)}, title)


def overlays(
    named: Mapping[str, tuple[Scene | Any, Detections]],
    title: str = "",
    columns: int = 3,
    scores: bool = True,
) -> Figure:
    """Several ``(picture or scene, detections)`` pairs, each under its name.

    Where the boxes are few, their `scores` are written beside them.
    """
    named = {name: (picture, as_detections(found)) for name, (picture, found) in named.items()}
    columns = min(columns, len(named))
    images = [as_shown(picture) for picture, _ in named.values()]
    tallest = max(image.shape[0] / image.shape[1] for image in images)
    width = min(10 / columns, 4.8 / tallest)
    rows = -(-len(named) // columns)
    figure, axes = frame(title, columns, rows, (width, width * tallest + 0.3 + 0.3 / rows))
    for one in axes:
        one.set_axis_off()
    shown: dict[str, Boxes] = {}
    for one, image, (name, (picture, found)) in zip(axes, images, named.items(), strict=False):
        shrink = min(DRAWN_SIDE / max(image.shape), 1)
        small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        draw_picture(one, small, name, extent=(0, image.shape[1], image.shape[0], 0))
        one.autoscale(False)
        shown |= (groups := _by_kind(picture, found))
        for kind, boxes in groups.items():
            crowd = len(boxes if kind == "miss" else found)  # a miss must show among many boxes
            draw_boxes(one, boxes, *KINDS[kind], width=2.2 if crowd <= 4 * FEW else 0.9)
        if scores and len(found) <= FEW:
            _write_scores(one, found, image.shape[0])
    if "hit" in shown:
        keys = [Line2D([], [], color=KINDS[k][0], ls=KINDS[k][1], lw=2.5, label=k) for k in shown]
        figure.legend(handles=keys, loc="outside lower left", ncols=len(keys), frameon=False)
    return figure


def draw_boxes(axes: Axes, boxes: Boxes, colour: Any, dashes: str = "-", width: float = 2) -> None:
    """Outline the boxes. A dark edge keeps a thick line visible on any background."""
    corners = list(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])
    solid = {"dash_offset": 0, "dash_list": None}  # under the gaps of a dotted line too
    edge = [withStroke(linewidth=width + 1.5, foreground="black", dashes=solid)] * (width > 1)
    outlines = PolyCollection(corners, facecolors="none", edgecolors=colour, linewidths=width)
    outlines.set(linestyle=dashes, path_effects=edge)
    axes.add_collection(outlines)


def _by_kind(picture: Scene | Any, found: Detections) -> dict[str, Boxes]:
    if not isinstance(picture, Scene):
        return {"detection": found.boxes}
    verdicts, hit = judge(found, picture)
    return {
        "hit": found.boxes[verdicts == Verdict.HIT],
        "false positive": found.boxes[np.isin(verdicts, WRONG)],
        "miss": np.delete(picture.boxes, hit[hit >= 0], axis=0),
    }


def _write_scores(axes: Axes, found: Detections, height: int) -> None:
    backing = {"facecolor": "black", "alpha": 0.6, "pad": 1, "linewidth": 0}
    for (x, y, _, _), score in zip(found.boxes.clip(0), found.scores, strict=True):
        side = "bottom" if y > 0.06 * height else "top"
        axes.text(x, y, f"{score:.1f}", color="white", size=8, va=side, bbox=backing, clip_on=True)
