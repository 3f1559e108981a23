"""What every figure shares: its frame, its colours, and how a notebook shows it."""

import io
import os
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from ..._support.arrays import Pixels
from ..._support.folders import user_path
from ...formats.scenes import Scene
from ...vision.images import as_grey, read_colour
from ...vision.pixels import flattened, picture_of

#: Okabe and Ito's colours, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PINK, SKY, YELLOW, BLACK = COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00"),
    *("#CC79A7", "#56B4E9", "#F0E442", "#000000"),
)
DASHES = ("-", "--", "-.", ":")
MARKERS = "osD^vP"


class Plot(Figure):
    """A figure that shows itself as a cell's value. It needs no pyplot, so it never piles up."""

    #: A warning at the foot of every new figure. A chapter that runs on practice data sets it.
    stamp = ""

    def _repr_png_(self) -> bytes:
        drawn, small = io.BytesIO(), io.BytesIO()
        self.savefig(drawn, format="tiff")
        # A palette makes the file about a third as large, and notebooks are mostly figures.
        with Image.open(drawn) as picture:
            picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(small, "png")
        return small.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The picture, with its titles as alt text for readers who cannot see it."""
        titles = dict.fromkeys([self.get_suptitle(), *(axes.get_title() for axes in self.axes)])
        alt = ". ".join(" ".join(title.split()) for title in titles if title)
        return {"image/png": self._repr_png_()}, {"image/png": {"alt": alt}}


def frame(
    title: str,
    columns: int = 1,
    rows: int = 1,
    each: tuple[float, float] = (6.4, 4),
    **options: Any,
) -> tuple[Figure, list[Axes]]:
    """A titled figure and its axes, row by row. `each` is the size of one, in inches."""
    size = max(each[0] * columns, 0.095 * len(title)), each[1] * rows + 0.35
    figure = Plot(figsize=size, dpi=90, layout="constrained")
    figure.suptitle(title, fontsize=12, parse_math=False)
    if Plot.stamp:
        figure.supxlabel(Plot.stamp, fontsize=9, color=RED)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def label(axes: Axes, x: str, y: str) -> None:
    """Name a chart's axes, and give it a faint grid."""
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def line_style(index: int) -> dict[str, Any]:
    """The colour and dashes of a chart's `index`-th line. Yellow is too faint on white."""
    colours = [colour for colour in COLOURS if colour != YELLOW]
    return {"color": colours[index % len(colours)], "linestyle": DASHES[index % len(DASHES)]}


def as_shown(picture: Any) -> Pixels:
    """Whatever `detect` takes for a picture, or a scene, as upright pixels to show."""
    if isinstance(picture, Scene):
        return picture.image
    if isinstance(picture, str | os.PathLike):
        return read_colour(user_path(os.fspath(picture)))
    if isinstance(picture, Image.Image) and picture.mode == "RGB":
        return np.asarray(ImageOps.exif_transpose(picture))
    if isinstance(picture, np.ndarray) and picture.ndim == 3:
        return np.asarray(flattened(picture_of(picture), "RGB"))
    return as_grey(picture)


def draw_picture(axes: Axes, picture: Any, title: str = "", **options: Any) -> Any:
    """Draw an array so that pixel ``(0, 0)`` covers the box ``0, 0, 1, 1``, with no axes."""
    array = np.asarray(picture)
    limits = {"vmin": 0, "vmax": 255} if array.dtype == np.uint8 and array.ndim == 2 else {}
    extent = (0, array.shape[1], array.shape[0], 0)
    axes.set_title(title, fontsize=10, parse_math=False)
    axes.set_axis_off()
    settings: dict[str, Any] = {"cmap": "gray", "extent": extent, **limits, **options}
    return axes.imshow(array, **settings)
