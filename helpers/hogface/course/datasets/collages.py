"""A labelled scene with faces of several sizes that may be shown anywhere."""

import numpy as np

from ...formats.scenes import Scene
from ...vision.pyramid import crop
from .photos import photo

#: Each tile's photo, the box that is cut from it, and the box where that goes.
TILES = (
    ("astronaut", (66, 0, 386, 320), (0, 0, 300, 300)),
    ("hopper", (35, 10, 495, 470), (300, 0, 450, 150)),
    ("astronaut", (96, 0, 356, 260), (450, 0, 600, 150)),
    ("astronaut", (0, 0, 512, 384), (300, 150, 500, 300)),
    ("astronaut", (76, 0, 376, 300), (500, 150, 600, 250)),
    ("astronaut", (0, 0, 512, 256), (500, 250, 600, 300)),
)


def collage() -> Scene:
    """The two public-domain portraits, tiled at several sizes, with their head boxes."""
    image, heads = np.zeros((300, 600), np.uint8), []
    for name, source, (x0, y0, x1, y1) in TILES:
        portrait, zoom = photo(name), (x1 - x0) / (source[2] - source[0])
        image[y0:y1, x0:x1] = crop(portrait.image, source, (x1 - x0, y1 - y0))[0]
        heads.append((portrait.boxes - np.tile(source[:2], 2)) * zoom + np.tile([x0, y0], 2))
    return Scene("collage", image, np.vstack(heads))
