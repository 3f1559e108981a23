"""Reading pictures: upright, 8-bit, and white where they are transparent."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from numpy.typing import ArrayLike
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from .._support.arrays import Pixels
from .._support.errors import HogfaceError
from .pixels import flattened, picture_of

#: The most pixels that a picture may have, as stored or as enlarged for a scan. The largest
#: phone sensors have 200 million.
MAX_PIXELS = 250_000_000

# A file's content tells its format. Pillow knows more, some through outside programs.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "HEIF", "WEBP", "TIFF")

# What sets each EXIF orientation upright. From 5 on, width and height change places.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

pillow_heif.register_heif_opener()
if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit would refuse a 200 MP photo
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("error", category=Image.DecompressionBombWarning)


def read_image(path: str | Path) -> Pixels:
    """Read a picture file as upright grey pixels, ``(height, width)`` uint8."""
    return np.array(read_picture(path, "L"))


def read_colour(path: str | Path) -> Pixels:
    """Read a picture file as upright RGB pixels, ``(height, width, 3)`` uint8."""
    return np.array(read_picture(path, "RGB"))


def read_picture(path: str | Path, mode: str) -> Image.Image:
    """Read a file's first frame as an upright Pillow picture in `mode`, ``"L"`` or ``"RGB"``."""
    with _opened(path) as stored:
        turn = _TURNS.get(_orientation(stored))
        stored.draft(mode, None)  # a JPEG's grey is one of its planes, so skip the others
        deep = stored.mode in ("RGB", "RGBA") and any(";16" in str(t.args) for t in stored.tile)
        stored.load()
        picture = flattened(_deep_colour(path) if deep else stored, mode)
    return picture if turn is None else picture.transpose(turn)


def picture_size(path: str | Path) -> tuple[int, int]:
    """The upright ``(height, width)`` of a picture file, from its header alone."""
    with _opened(path) as stored:
        return stored.size if _orientation(stored) >= 5 else (stored.height, stored.width)


def as_grey(image: ArrayLike | Image.Image) -> Pixels:
    """Turn a grey, RGB or RGBA array into contiguous grey uint8 pixels.

    Floats run from 0 to 1, uint16 has 8 to 16 bits, and other integers run from 0 to 255.
    """
    if not isinstance(image, Image.Image):
        array = np.asarray(image)
        if array.dtype == np.uint8 and array.ndim == 2 and array.size:
            return np.ascontiguousarray(array)
        image = picture_of(array)
    return np.array(flattened(image, "L"))


@contextmanager
def _opened(path: str | Path) -> Iterator[ImageFile.ImageFile]:
    """Open a picture without decoding it. Whatever goes wrong names the file and the cause."""
    path = Path(path)
    try:
        with path.open("rb") as file, Image.open(file, formats=_FORMATS) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield stored
    except Exception as error:  # each decoder has exceptions of its own for a damaged file
        raise HogfaceError(f"{path}: {_cause(error, path)}") from error


def _cause(error: Exception, path: Path) -> str:
    if isinstance(error, Image.DecompressionBombError | Image.DecompressionBombWarning):
        return f"the picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels"
    if isinstance(error, UnidentifiedImageError):
        if not path.stat().st_size:
            return "the file is empty"
        return f"not a picture in a known format ({', '.join(_FORMATS)}), or its header is damaged"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, HogfaceError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory to read the picture"
    return f"the picture is damaged or cut short ({' '.join(str(error).split())})"


def _orientation(stored: Image.Image) -> int:
    if stored.format == "TIFF":  # Pillow sets these upright itself
        return 1
    try:
        # A PNG's own getexif would decode the whole picture.
        value = Image.Image.getexif(stored).get(ExifTags.Base.Orientation)
    except Exception:  # damaged EXIF data leaves the pixels usable
        return 1
    return int(value) if value in _TURNS else 1


def _deep_colour(path: str | Path) -> Image.Image:
    """Decode 16-bit colour. Pillow keeps the top 8 bits, which leaves 12-bit data nearly black."""
    import cv2

    array = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    if array is None:
        raise HogfaceError("this kind of 16-bit colour picture cannot be read; save it as PNG")
    order = cv2.COLOR_BGR2RGB if array.shape[2] == 3 else cv2.COLOR_BGRA2RGBA
    return picture_of(cv2.cvtColor(array, order, dst=array))
