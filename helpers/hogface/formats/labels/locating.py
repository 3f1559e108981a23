"""Finding the picture files that labels name."""

import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path, PureWindowsPath

from ..._support.folders import find_files
from ..names import match_names

# Where the course, VOC, COCO and the labelling tools keep pictures, beside or above the labels.
_USUAL_FOLDERS = ("", "images", "JPEGImages", "test_jpg", "img", "data", "pictures", "photos")


def portable_names(names: Sequence[str]) -> dict[str, str]:
    """Map each name to itself, less the common folder of those that are another computer's."""
    foreign = [name for name in names if PureWindowsPath(name).root and not _is_file(name)]
    levels = zip(*(name.split("/")[:-1] for name in foreign), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {name: name for name in names} | {name: name.split("/", shared)[-1] for name in foreign}


def locate(names: Sequence[str], labels: Path, pictures: Path | None) -> dict[str, Path]:
    """The file of each picture: under `pictures` if that is given, else near `labels`.

    A picture that is not found gets the path where it was first looked for.
    """
    folders = [pictures] if pictures else _usual_folders(labels)
    found = {}
    for name in names:
        if file := next(filter(_is_file, (folder / name for folder in folders)), None):
            found[name] = file
    if pictures and (lost := [name for name in names if name not in found]):
        spare = set(find_files(pictures)) - set(found.values())
        files = {file.relative_to(pictures).as_posix(): file for file in sorted(spare)}
        found |= {name: files[other] for name, other in match_names(lost, files).items()}
    return {name: found.get(name, folders[0] / name) for name in names}


def _usual_folders(labels: Path) -> list[Path]:
    home = labels if labels.is_dir() else labels.parent
    folders = [base / name for base in (home, home.resolve().parent) for name in _USUAL_FOLDERS]
    # COCO's annotations/instances_val2017.json goes with val2017/ or images/val2017/.
    subset = labels.stem.rpartition("_")[2]
    folders += [folder / subset for folder in folders]
    # WIDER's wider_face_split/wider_face_val_bbx_gt.txt goes with WIDER_val/images/.
    if wider := re.match(r"wider_face_([a-z]+)", labels.name):
        folders += [folder / f"WIDER_{wider[1]}" / "images" for folder in folders]
    return [folder for folder in folders if folder.is_dir()]


def _is_file(path: str | Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises on a name that is too long
