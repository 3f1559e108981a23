"""Telling what a file is from its first bytes: a picture that Pillow decodes, or something else."""

import re
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

from PIL import ImageFile

from .._support.errors import HogfaceError
from .._support.folders import UNREAD_SUFFIXES

# How each format begins, and its decoder. Pillow knows more, some through outside programs.
_DECODERS = {
    "JPEG": (rb"\xff\xd8\xff", "PIL.JpegImagePlugin:JpegImageFile"),
    "PNG": (rb"\x89PNG", "PIL.PngImagePlugin:PngImageFile"),
    "GIF": (rb"GIF8[79]a", "PIL.GifImagePlugin:GifImageFile"),
    "BMP": (rb"BM", "PIL.BmpImagePlugin:BmpImageFile"),
    "PPM": (rb"P[1-6f]\s", "PIL.PpmImagePlugin:PpmImageFile"),
    "WebP": (rb"RIFF....WEBP", "PIL.WebPImagePlugin:WebPImageFile"),
    "TIFF": (rb"II[*+]\0|MM\0[*+]", "PIL.TiffImagePlugin:TiffImageFile"),
    "AVIF": (rb"....ftyp(....)*avi[fs]", "PIL.AvifImagePlugin:AvifImageFile"),
    "HEIC": (rb"....ftyp(he[iv][cxms]|m[is]f1)", "pillow_heif:HeifImageFile"),
}

_RAW = "a camera raw file"
_OTHERS = {
    _RAW: rb"....ftypcrx|FUJIFILMCCD|IIR[OS]|IIU\0",
    "a video": rb"....(ftyp|moov|mdat)|RIFF....AVI |\x1aE\xdf\xa3|\0\0\x01\xba|FLV",
    "a JPEG XL picture": rb"\xff\x0a|....JXL ",
    "a JPEG 2000 picture": rb"\xff\x4f\xff\x51|....jP  ",
    "a Photoshop file": rb"8BPS",
    "a PDF document": rb"%PDF",
    "a zip archive": rb"PK\x03\x04",
    "a web page": rb"(?i)\s*<(!doctype )?html",
}
_DNG_VERSION, _SUB_PICTURES, _SUBFILE_TYPE = 50706, 330, 254  # TIFF tags


def identify(file: BinaryIO, path: Path) -> ImageFile.ImageFile:
    """The picture in an open file, not yet decoded. Any other file is refused, by its kind."""
    start = file.read(48)
    file.seek(0)
    if not start:
        raise HogfaceError("the file is empty")
    kind = UNREAD_SUFFIXES.get(path.suffix.lower())
    for name, (mark, decoder) in _DECODERS.items():
        if not re.match(mark, start, re.DOTALL) or (name == "TIFF" and kind == _RAW):
            continue
        try:
            stored: ImageFile.ImageFile = resolve_name(decoder)(file)
        except SyntaxError as error:
            raise HogfaceError(f"a {name} that is damaged, or of a rare kind ({error})") from None
        # A raw file is a TIFF whose first picture is only a thumbnail.
        tags = getattr(stored, "tag_v2", {})
        if _DNG_VERSION in tags or (_SUB_PICTURES in tags and tags.get(_SUBFILE_TYPE) == 1):
            raise _unread(_RAW)
        return stored
    kind = next((name for name, mark in _OTHERS.items() if re.match(mark, start, re.DOTALL)), kind)
    if kind:
        raise _unread(kind)
    raise HogfaceError(f"not a picture in a known format ({', '.join(_DECODERS)})")


def _unread(kind: str) -> HogfaceError:
    return HogfaceError(f"{kind} is not a picture that hogface reads; export it as JPEG or PNG")
