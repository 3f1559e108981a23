"""Photographs that ship with the dependencies, and so may be shown anywhere."""

import numpy as np

from ..._support.errors import HogfaceError
from ...formats.scenes import Scene
from ...vision.images import as_grey, read_image

#: Each photo's credit and head box. The boxes are model-labelled.
PHOTOS = {
    "astronaut": ("Eileen Collins, by NASA; public domain", [165, 52, 287, 186]),
    "hopper": ("Grace Hopper, by the US Navy; public domain", [140, 90, 390, 350]),
}


def photo(name: str = "astronaut") -> Scene:
    """A public-domain portrait with its head box: ``"astronaut"`` or ``"hopper"``."""
    import skimage.data
    from matplotlib.cbook import get_sample_data

    if name not in PHOTOS:
        raise HogfaceError(f"there is no photo {name!r}: choose from {', '.join(PHOTOS)}")
    if name == "astronaut":
        image = as_grey(skimage.data.astronaut())
    else:
        image = read_image(str(get_sample_data("grace_hopper.jpg", asfileobj=False)))
    return Scene(name, image, np.array([PHOTOS[name][1]], float))
