"""The scan with a proposal network in the template's place.

The network slides over each band's map, so neighbouring windows share their work. It sees a square
of cells with the window in the middle, so for a window of another shape the picture is squeezed.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .._support.arrays import Floats
from .._support.threads import in_threads
from ..vision.boxes import Detections, resized
from ..vision.pyramid import Pyramid
from .network import Network
from .recipe import Recipe
from .scan import BAND_WINDOWS, Band, bands, batched
from .stages import corrected


def propose(
    network: Network,
    recipe: Recipe,
    pyramid: Pyramid,
    scales: Sequence[float],
    threshold: float,
    threads: int = 1,
) -> Detections:
    """The windows that score over `threshold`, each moved by the network's box deltas."""
    side, field = min(recipe.size), _field(recipe, network.shape[0])
    squeeze = side / recipe.size[0], side / recipe.size[1]

    def scan(band: Band) -> tuple[Detections, Floats]:
        planes, above = band.planes()
        outputs = network(planes[..., None].transpose(1, 2, 3, 0))[:, :, 0]
        every = band.step // network.stride
        found, places = band.pick(outputs[::every, ::every, 0], above, float(threshold))
        columns, rows = places.T // network.stride
        return found, outputs[rows, columns, 1:]

    parts = bands(field, pyramid, scales, threads, network.stride, squeeze)
    jobs = batched(parts, Band.windows, BAND_WINDOWS)
    scanned = [
        one for job in in_threads(lambda job: [*map(scan, job)], jobs, threads) for one in job
    ]
    found = Detections.join(one[0] for one in scanned)
    windows = resized(found.boxes, side / field.size[0])
    deltas = np.concatenate([one[1] for one in scanned] or [np.empty(0)])
    return Detections(corrected(windows, deltas) if deltas.size else windows, found.scores)


@lru_cache(8)
def _field(recipe: Recipe, cells: int) -> Recipe:
    """The recipe with all that the network sees as its window, and padding for the difference."""
    side = pixels_for(cells, recipe)
    margin = max(math.ceil((side - min(recipe.size)) / 2 / recipe.cell_size), 0)
    return recipe.but(window=side, padding=recipe.padding + margin)


def pixels_for(cells: int, recipe: Recipe) -> int:
    """The side of a patch whose map has so many cells. Some features lose a cell at the border."""
    return (2 * cells - recipe.descriptor.cells(cells * recipe.cell_size)) * recipe.cell_size
