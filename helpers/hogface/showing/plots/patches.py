"""Pictures and patches, side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..._support.arrays import Pixels
from .style import draw_picture, frame


def pictures(named: Mapping[str, Any], title: str, columns: int = 5) -> Figure:
    """Pictures in a row, each under its name. Floats are stretched from black to white."""
    columns = min(columns, len(named))
    width = min(10 / columns, 3.2)
    tallest = max(np.shape(picture)[0] / np.shape(picture)[1] for picture in named.values())
    figure, axes = frame(title, columns, -(-len(named) // columns), (width, width * tallest + 0.35))
    for one in axes:
        one.set_axis_off()
    for one, (name, picture) in zip(axes, named.items(), strict=False):
        draw_picture(one, picture, name)
    return figure


def gallery(named: Mapping[str, Pixels], title: str, columns: int = 16, rows: int = 2) -> Figure:
    """The first few patches of each named group."""
    sheets = {name: _sheet(patches, columns, rows) for name, patches in named.items()}
    tallest = max(sheet.shape[0] / sheet.shape[1] for sheet in sheets.values())
    figure, axes = frame(title, 1, len(named), (10, 10 * tallest + 0.35))
    for one, (name, sheet) in zip(axes, sheets.items(), strict=True):
        draw_picture(one, sheet, name if len(named[name]) else f"{name} (there are none)")
    return figure


def _sheet(patches: Pixels, columns: int, rows: int) -> Pixels:
    _, height, width = patches.shape
    tiles = np.full((rows * columns, height + 2, width + 2), 255, np.uint8)
    tiles[: len(patches), 1:-1, 1:-1] = patches[: len(tiles)]
    return np.vstack([np.hstack(list(row)) for row in np.split(tiles, rows)])
