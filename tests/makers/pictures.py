"""Ways in which people's programs save a picture."""

import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

pillow_heif.register_heif_opener()  # so that Pillow can write HEIC

# The stored pixels for each orientation, by where EXIF puts the first row and column.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def save_turned(photo, orientation, name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = Image.fromarray(STORED[orientation](np.asarray(photo)))
    stored.save(name, exif=exif.tobytes(), **({} if ".tif" in name else {"quality": 95}))
    return name


def _in_mode(mode, **options):
    return lambda photo, name: photo.convert(mode).save(name, **options)


def _deep(mode, bits):
    def save(photo, name):
        array = np.rint(np.asarray(photo.convert(mode)) / 255 * (2**bits - 1)).astype(np.uint16)
        assert cv2.imwrite(name, array[..., ::-1] if mode == "RGB" else array)

    return save


KINDS = {
    "grey.jpg": _in_mode("L", quality=95),
    "rgb.jpg": _in_mode("RGB", quality=95),
    "progressive.jpg": _in_mode("RGB", quality=95, progressive=True),
    "cmyk.jpg": _in_mode("CMYK", quality=95),
    "rgba.png": _in_mode("RGBA"),
    "grey-alpha.png": _in_mode("LA"),
    "palette.png": lambda photo, name: photo.quantize(method=Image.Quantize.MEDIANCUT).save(name),
    "rgb.webp": _in_mode("RGB", quality=95),
    "rgb.tif": _in_mode("RGB", compression="tiff_lzw"),
    "cmyk.tif": _in_mode("CMYK"),
    "lab.tif": _in_mode("LAB"),
    "rgb.gif": _in_mode("RGB"),
    "gif.png": _in_mode("RGB", format="GIF"),
    "rgb.bmp": _in_mode("RGB"),
    "grey.pgm": _in_mode("L"),
    "rgb.heic": _in_mode("RGB", quality=95),
    **{f"{bits}-bit.{to}": _deep("L", bits) for bits in (12, 16) for to in ("png", "tif", "pgm")},
    **{f"{bits}-bit-rgb.{to}": _deep("RGB", bits) for bits in (12, 16) for to in ("png", "tif")},
}


def save_header_only(name, width, height):
    """A PNG that claims a size and holds no pixels."""

    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    Path(name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT"))
    return name


def save_bad_files(photo):
    """Save files that cannot be read, and return what should be said of each."""
    photo.save("half.jpg")
    whole = Path("half.jpg").read_bytes()
    Path("half.jpg").write_bytes(whole[: len(whole) // 2])
    Path("empty.jpg").touch()
    Path("text.jpg").write_text("<html>404 Not Found</html>")
    return {
        "half.jpg": "cut short",
        "empty.jpg": "empty",
        "text.jpg": "not a picture",
        "missing.jpg": "No such file",
        save_header_only("huge.png", 20_000, 20_000): "limit of 250 megapixels",
        save_header_only("vast.png", 100_000, 100_000): "limit of 250 megapixels",
    }
