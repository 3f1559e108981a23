"""Reading pictures: upright, 8-bit, and white where they are transparent."""

import io
import os
import re
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import ExifTags, Image, ImageFile, PngImagePlugin

from .._support.arrays import Pixels
from .._support.errors import HogfaceError
from .._support.folders import user_path
from .picture_kinds import identify
from .pixels import flattened, inverted, picture_of

#: The most pixels that a picture may have, as stored or as enlarged for a scan. The largest
#: phone sensors have 200 million.
MAX_PIXELS = 250_000_000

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


def read_image(path: str | Path) -> Pixels:
    """Read a picture file as upright grey pixels, ``(height, width)`` uint8.

    >>> hf.read_image("face.jpg").shape == image.shape
    True
    """
    with open_picture(path) as stored:
        return grey_pixels(stored)


def read_colour(path: str | Path) -> Pixels:
    """Read a picture file as upright RGB pixels, ``(height, width, 3)`` uint8.

    >>> hf.read_colour("face.jpg").shape[2]
    3
    """
    return np.array(read_picture(path, "RGB"))


def read_picture(path: str | Path, mode: str) -> Image.Image:
    """Read a file's first frame as an upright Pillow picture in `mode`, ``"L"`` or ``"RGB"``."""
    with open_picture(path) as stored:
        stored.draft(mode, None)
        return _upright(stored, mode)


def picture_size(path: str | Path) -> tuple[int, int]:
    """The upright ``(height, width)`` of a picture file, from its header alone."""
    with open_picture(path) as stored:
        return upright_size(stored)


def as_grey(image: ArrayLike | Image.Image | Path) -> Pixels:
    """Turn a grey, RGB or RGBA array into contiguous grey uint8 pixels.

    Floats run from 0 to 1, uint16 has 8 to 16 bits, and other integers run from 0 to 255. A
    file's name, a Pillow picture and the ``(ok, frame)`` of an OpenCV camera will also do.
    """
    if isinstance(image, str | os.PathLike):
        return read_image(image)
    if isinstance(image, Image.Image):
        with _explained(getattr(image, "filename", "") or "the Pillow picture"):
            return np.array(_upright(image, "L"))
    if isinstance(image, tuple) and len(image) == 2 and isinstance(image[0], bool):
        frame: Any = image[1]
        return as_grey(frame[..., 2::-1] if np.ndim(frame) == 3 else frame)  # it is BGR
    if image is None:
        raise HogfaceError("the picture is None, as from OpenCV when it can read no file or frame")
    try:
        array = np.asarray(image)
    except ValueError:
        raise HogfaceError("expected one picture, and not a list of unlike things") from None
    if array.dtype == np.uint8 and array.ndim == 2 and array.size:
        return np.ascontiguousarray(array)
    return np.array(flattened(picture_of(array), "L"))


@contextmanager
def open_picture(path: str | Path) -> Iterator[ImageFile.ImageFile]:
    """Open a picture without decoding it. Whatever goes wrong names the file and the cause."""
    source = user_path(path)
    with _explained(path), _our_limits, source.open("rb") as file, identify(file, source) as stored:
        if stored.width * stored.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if stored.format == "PNG":
            stored.info |= _png_metadata(file)
        yield stored


def grey_pixels(stored: ImageFile.ImageFile) -> Pixels:
    """Decode what `open_picture` gave, as `read_image` does."""
    stored.draft("L", None)  # a JPEG's grey is one of its planes, so skip the others
    return np.array(_upright(stored, "L"))


def upright_size(stored: Image.Image) -> tuple[int, int]:
    """The ``(height, width)`` that an opened picture has once it is upright."""
    return stored.size if orientation(stored) >= 5 else (stored.height, stored.width)


def orientation(stored: Image.Image) -> int:
    """The EXIF orientation, from 1 to 8, that is still to be applied to a picture."""
    if stored.format == "TIFF":  # Pillow sets these upright itself
        return 1
    try:
        # A PNG's own getexif would decode the whole picture.
        value = Image.Image.getexif(stored).get(ExifTags.Base.Orientation)
    except Exception:  # damaged EXIF data leaves the pixels usable
        return 1
    return int(value) if value in _TURNS else 1


def _upright(stored: Image.Image, mode: str) -> Image.Image:
    picture = flattened(_decoded(stored), mode)
    if (turn := _TURNS.get(orientation(stored))) is not None:
        picture = picture.transpose(turn)
        picture.info.clear()  # or it would be turned again
    return picture


def _decoded(stored: Image.Image) -> Image.Image:
    """The picture with its pixels in memory, including the kinds that Pillow gets wrong."""
    if not isinstance(stored, ImageFile.ImageFile):
        return stored
    file, tags = stored.fp, getattr(stored, "tag_v2", {})
    depths = (re.search(r";16|, 65535\)", str(tile.args)) for tile in stored.tile)  # or a PPM's
    deep = any(depths) and stored.mode.startswith("RGB")
    if tags.get(ExifTags.Base.PlanarConfiguration) == 2 and (
        len(bits := tags.get(ExifTags.Base.BitsPerSample, ())) > 1 and max(bits) > 8
    ):
        raise HogfaceError("a 16-bit TIFF with a plane for each colour is not read; save it as PNG")
    if file and stored.format in ("JPEG", "MPO"):
        return _whole_jpeg(stored, _content(file))
    content = _content(file) if deep and file else None
    stored.load()
    if content:
        return _deep_colour(content)
    if tags.get(ExifTags.Base.PhotometricInterpretation) == 0 and stored.mode[0] in "IF":
        return picture_of(inverted(np.asarray(stored)))
    return stored


def _content(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()


def _whole_jpeg(stored: ImageFile.ImageFile, content: bytes) -> Image.Image:
    """Decode a JPEG that may lack its end marker, but none of its pixels.

    The decoder makes up what is missing: grey before a marker, and stripes from the zeros that
    pad a broken download. If in doubt we try two endings, which agree if nothing was missing.
    """
    end, filler, bare = b"\xff\xd9", b"\x5a" * 16, content.rstrip(b"\0")
    padded = len(content) - len(bare) > len(filler) and not bare.endswith(end)
    with suppress(OSError):
        stored.load()
        if not padded and stored.getpixel((-1, -1)) not in (128, (128, 128, 128)):
            return stored
    bare = (bare if padded else content).removesuffix(end).removesuffix(b"\xff")
    first, second = (
        identify(io.BytesIO(bare + ending), Path())
        for ending in (end, filler + end if "progressive" in stored.info else filler)
    )
    for picture in first, second:
        picture.draft(stored.mode, stored.size)
    if first.tobytes() != second.tobytes():
        raise OSError("its last part is missing")
    return first


def _deep_colour(content: bytes) -> Image.Image:
    """Decode 16-bit colour. Pillow keeps the top 8 bits, which leaves 12-bit data nearly black."""
    import cv2

    array = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    if array is None:
        raise HogfaceError("this kind of 16-bit colour picture cannot be read; save it as PNG")
    order = cv2.COLOR_BGR2RGB if array.shape[2] == 3 else cv2.COLOR_BGRA2RGBA
    return picture_of(cv2.cvtColor(array, order, dst=array))


def _png_metadata(file: IO[bytes]) -> dict[Any, Any]:
    """A PNG's EXIF and text, which ImageMagick puts after the pixels, without decoding those."""
    chunks = PngImagePlugin.PngStream(file)
    file.seek(8)
    with suppress(SyntaxError, OSError, struct.error):  # decoding will tell if the damage matters
        while (chunk := chunks.read())[0] != b"IEND":
            if chunk[0] in (b"eXIf", b"zTXt", b"tEXt", b"iTXt"):
                chunks.call(*chunk)
            file.seek(chunk[1] + chunk[2] + 4)
    return chunks.im_info


@contextmanager
def _explained(name: object) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each decoder has exceptions of its own for a damaged file
        raise HogfaceError(f"{name}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return f"the picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, HogfaceError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory to read the picture"
    return f"the picture is damaged or cut short ({' '.join(str(error).split())})"


class _OurLimits:
    """A context in which Pillow takes a 200 MP photo, and a PNG with Photoshop's long history.

    Its limits belong to the whole process, so the last thread to leave puts them back.
    """

    def __init__(self) -> None:
        self._lock, self._inside = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if self._inside == 0:
                self._theirs = Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK
                Image.MAX_IMAGE_PIXELS = MAX_PIXELS
                PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if self._inside == 0:
                Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK = self._theirs


_our_limits = _OurLimits()
