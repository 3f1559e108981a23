"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

#: Grey pixels from 0 to 255: one picture ``(height, width)``, or patches ``(n, height, width)``.
Pixels: TypeAlias = NDArray[np.uint8]

#: ``(n, 4)`` floats ``x0, y0, x1, y1``, 0-based and half-open, in the upright picture's pixels.
Boxes: TypeAlias = NDArray[np.floating[Any]]

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
