"""A network's layers, as a diagram."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...detection.network import Network
from .style import BLUE, ORANGE, frame

#: The room between two maps, in cells.
GAP = 9


def network_layers(named: Mapping[str, Network], title: str) -> Figure:
    """For each network, the maps that one window goes through, and one place of each filter."""
    figure, axes = frame(title, 1, len(named), (10, 2.6))
    for one, (name, network) in zip(axes, named.items(), strict=True):
        side, left = network.shape[0], 0.0
        _draw_map(one, left, side, network.shape[2])
        for layer in network.layers:
            (width, _, _, count), top = layer.weights.shape, side / 2
            after, right = ((side - width) // layer.stride + 1) // layer.pool, left + side + GAP
            _draw_map(one, right, after, count)
            one.add_patch(Rectangle((left + side - width, top - width), width, width, color=ORANGE))
            for y in top, top - width:
                one.plot([left + side, right + after - 0.5], [y, after / 2 - 0.5], ORANGE, lw=1)
            words = f"{width}×{width}" + (f"\nstride {layer.stride}" if layer.stride > 1 else "")
            one.text(right - GAP / 2, top + 0.6, words, ha="center", va="bottom", size=8)
            side, left = after, right
        one.set_title(name, fontsize=10)
        one.set(xlim=(-1, left + 5), ylim=(-network.shape[0] / 2 - 3, network.shape[0] / 2 + 4))
        one.set_aspect("equal")
        one.set_axis_off()
    return figure


def _draw_map(axes: Axes, left: float, side: int, channels: int) -> None:
    """A grid of cells, with sheets behind it for the channels."""
    for back in 1.2, 0.6, 0:
        corner = left + back, back - side / 2
        axes.add_patch(Rectangle(corner, side, side, facecolor="white", edgecolor=BLUE))
    axes.vlines([left + i for i in range(side)], -side / 2, side / 2, BLUE, lw=0.3)
    axes.hlines([i - side / 2 for i in range(side)], left, left + side, BLUE, lw=0.3)
    shape = f"{side}×{side}×{channels}"
    axes.text(left + side / 2, -side / 2 - 0.6, shape, ha="center", va="top", size=9)
