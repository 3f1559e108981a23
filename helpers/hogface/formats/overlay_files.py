"""Saving a colour picture with its detections drawn on it."""

import io
from contextlib import suppress
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .._support.errors import HogfaceError
from .._support.files import write_atomically
from .._support.folders import OVERLAY_SUFFIX, user_path
from ..vision.boxes import Detections
from ..vision.images import read_picture

_YELLOW = "#f0e442"
_LONGEST_JPEG_SIDE = 65_500


def save_overlay(image: str | Path, found: Detections, folder: str | Path) -> Path:
    """Draw boxes and scores on the picture file `image`, and save it in `folder`.

    No file is replaced: if ``a.hogface.jpg`` exists, the next is ``a-2.hogface.jpg``.
    """
    picture = read_picture(image, "RGB")
    if max(picture.size) > _LONGEST_JPEG_SIDE:
        raise HogfaceError(f"{image}: an overlay's sides can be up to {_LONGEST_JPEG_SIDE} px")
    draw_detections(picture, found)
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=90)
    return _save_new(content.getvalue(), user_path(folder), Path(image).stem)


def draw_detections(picture: Image.Image, found: Detections, scores: bool = True) -> None:
    """Draw the boxes, and their `scores` if asked, on a colour picture."""
    pen, line = ImageDraw.Draw(picture), max(2, max(picture.size) // 600)
    font = ImageFont.load_default(7 * line)
    for (x0, y0, x1, y1), score in zip(found.boxes.tolist(), found.scores, strict=True):
        # A black edge keeps the box and its score visible on any background.
        pen.rectangle((x0 - 1, y0 - 1, x1, y1), outline="black", width=line + 2)
        pen.rectangle((x0, y0, max(x0, x1 - 1), max(y0, y1 - 1)), outline=_YELLOW, width=line)
        if scores:
            corner = max(x0, 0), max(y0 - 9 * line, 0)
            pen.text(corner, f"{score:.2f}", _YELLOW, font, stroke_width=1, stroke_fill="black")


def _save_new(content: bytes, folder: Path, stem: str) -> Path:
    copies = count(2)
    path = folder / f"{stem}{OVERLAY_SUFFIX}"
    while True:
        if not path.exists():
            with suppress(FileExistsError):  # another process was quicker
                with write_atomically(path, replace=False) as file:
                    file.write(content)
                return path
        path = folder / f"{stem}-{next(copies)}{OVERLAY_SUFFIX}"
