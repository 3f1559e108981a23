"""Arrays of any depth and colour, as the 8-bit pixels that the package works on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._support.arrays import Pixels
from .._support.errors import HogfaceError


def picture_of(array: NDArray[Any]) -> Image.Image:
    """The 8-bit picture of a grey, grey and alpha, RGB or RGBA array."""
    if array.dtype.kind not in "buif":
        raise HogfaceError("a picture must be an array of numbers, or one file's name")
    if not array.size or array.ndim not in (2, 3) or (array.ndim == 3 and array.shape[2] > 4):
        raise HogfaceError(
            "a picture's shape must be (height, width) or (height, width, channels) with "
            f"up to 4 channels, not {array.shape}"
        )
    channels = array.shape[2] if array.ndim == 3 else 1
    if channels == 1:
        array = array.reshape(array.shape[:2])
    if channels in (2, 4) and array.dtype != np.uint8:  # alpha has a range of its own
        return Image.fromarray(np.dstack([_as_bytes(array[..., :-1]), _as_bytes(array[..., -1])]))
    return Image.fromarray(_as_bytes(array))


def flattened(picture: Image.Image, mode: str) -> Image.Image:
    """`picture` in `mode`, ``"L"`` or ``"RGB"``, with white behind what is transparent."""
    if picture.mode.startswith(("I", "F")):  # Pillow would clip these at 255
        array = np.asarray(picture)
        if picture.mode == "I" and array.min() >= 0 and array.max() < 2**16:  # as a 16-bit PGM is
            array = array.astype(np.uint16)
        picture = picture_of(array)
    if picture.mode == "LAB":
        picture = picture.convert("RGB")
    if picture.has_transparency_data:
        picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
        paper = Image.new(mode, picture.size, "white")
        paper.paste(picture.convert(mode), mask=picture)
        return paper
    return picture if picture.mode == mode else picture.convert(mode)


def inverted(array: NDArray[Any]) -> NDArray[Any]:
    """Float or uint16 pixels in which 0 is white, with 0 as black."""
    white = 1 if array.dtype.kind == "f" else _white(array)
    return white - array.clip(None, white)


def _white(array: NDArray[Any]) -> int:
    """Cameras store 10, 12 or 14 bits in 16, so the brightest spot tells the depth.

    A sensor's faults do not decide it: a few pixels that are stuck at the top, or lone hot ones.
    """
    import cv2

    stuck, sound = array == 2**16 - 1, np.array(array, np.uint16, order="C")
    if stuck.mean() < 0.01:
        sound[stuck] = 0
    inner = slice(1, -1) if min(array.shape[:2]) > 2 else slice(None)  # an edge counts twice
    brightest = cv2.medianBlur(sound, 3)[inner, inner].max()
    return next(2**bits - 1 for bits in (8, 10, 12, 14, 16) if int(brightest) < 2**bits)


def _as_bytes(array: NDArray[Any]) -> Pixels:
    if array.dtype == np.uint8:
        return array
    low, high = float(array.min()), float(array.max())
    if not np.isfinite([low, high]).all():
        raise HogfaceError("the picture holds NaN or infinite values")
    if array.dtype.kind in "bf":
        if low < -0.001 or high > 1.001:  # a smaller excess is rounding error
            raise HogfaceError(
                f"float pixels must run from 0 to 1, and the range {low:g} to {high:g} is "
                "ambiguous; scale them, or convert them to uint8"
            )
        return np.rint(array * np.float32(255)).astype(np.uint8)
    if array.dtype.kind == "u" and array.dtype.itemsize == 2:
        levels = np.rint(np.arange(2**16) * (255 / _white(array)))
        return levels.clip(0, 255).astype(np.uint8)[array]
    if low < 0 or high > 255:
        raise HogfaceError(
            f"{array.dtype} pixels must run from 0 to 255, and the range {low:g} to {high:g} is "
            "ambiguous; convert them to uint8 or uint16"
        )
    return array.astype(np.uint8)
