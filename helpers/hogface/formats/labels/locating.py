"""Finding the picture files that labels name."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..._support.folders import PICTURE_SUFFIXES, find_files
from ..names import is_picture_name, match_names, tidy
from .splits import split_within

# Where the course, VOC, COCO and the labelling tools keep pictures, beside or above the labels.
_USUAL_FOLDERS = ("", "images", "JPEGImages", "test_jpg", "img", "data", "pictures", "photos")


def own_picture(file: Path, stated: str) -> str:
    """The name of the picture that `file` labels, which says that it is `stated`.

    One beside `file` and of its name wins, as renaming both leaves the old name inside.
    """
    name = PurePosixPath(tidy(stated or file.stem))
    suffixes = [name.suffix] if is_picture_name(name.name) else sorted(PICTURE_SUFFIXES)
    beside = next(filter(is_file, map(file.with_suffix, suffixes)), None)
    return beside.name if beside else str(name)


def name_within(root: Path, folder: Path, name: str) -> str:
    """The path from `root` to the picture `name`, for a label file in its `folder`.

    ``train/1.xml`` and ``val/1.xml`` both say ``1.jpg``, so a picture keeps its folder.
    """
    homes = [folder]
    if len(folder.parts) > 1:  # train/Annotations, or Annotations/train
        homes += [folder.parent / usual for usual in _USUAL_FOLDERS]
        homes += [Path(usual, *folder.parts[1:]) for usual in _USUAL_FOLDERS]
    return next((tidy(str(home / name)) for home in homes if is_file(root / home / name)), name)


def portable_names(names: Sequence[str]) -> dict[str, str]:
    """Map each name to itself, less the common folder of those that are another computer's."""
    foreign = [name for name in names if PureWindowsPath(name).root and not is_file(name)]
    levels = zip(*(name.split("/")[:-1] for name in foreign), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {name: name for name in names} | {name: name.split("/", shared)[-1] for name in foreign}


def locate(
    names: Iterable[str], labels: Path, pictures: Path | None, split: str = ""
) -> dict[str, tuple[str, Path]]:
    """The name and the file of each picture: under `pictures` if given, else near `labels`.

    One that is found under another name takes that name. One that is not found gets the path
    where it was first looked for.
    """
    folders = [pictures] if pictures else _usual_folders(labels, split)
    portable, found = portable_names([*names]), {}
    for name, short in portable.items():
        if file := next(filter(is_file, (folder / short for folder in folders)), None):
            found[name] = short, file
    taken = {file for _, file in found.values()}
    for folder in folders:
        if not (lost := [name for name in portable if name not in found]):
            break
        near = find_files(folder) if pictures else files_in(folder)
        near = [file for file in near if is_picture_name(file.name) and file not in taken]
        files = {file.relative_to(folder).as_posix(): file for file in near}
        for name, other in match_names(lost, files, strict=bool(pictures)).items():
            exact = f"/{other}".endswith(f"/{portable[name]}")
            found[name] = portable[name] if exact else other, files[other]
    return {name: found.get(name, (short, folders[0] / short)) for name, short in portable.items()}


def is_file(path: str | Path) -> bool:
    """Whether there is such a file. ``Path.is_file`` would raise on a name that is too long."""
    return os.path.isfile(path)  # noqa: PTH113


def files_in(folder: Path) -> list[Path]:
    """The visible files right in `folder`, in order. One that cannot be listed has none."""
    _, _, names = next(os.walk(folder), (folder, [], []))
    return [folder / name for name in sorted(names) if not name.startswith(".")]


def _usual_folders(labels: Path, split: str) -> list[Path]:
    home = labels if labels.is_dir() else labels.parent
    # If `home` is a link, there are two folders above it.
    bases = dict.fromkeys(
        [home, Path(os.path.normpath(home.absolute())).parent, home.resolve().parent]
    )
    folders = [base / name for base in bases for name in _USUAL_FOLDERS]
    # COCO's annotations/instances_val2017.json goes with val2017/ or images/val2017/, and WIDER's
    # wider_face_val_bbx_gt.txt with WIDER_val/images/.
    words = re.split(r"[_\-. ]", labels.stem)
    subsets = [split, words[-1], *(word for word in words if split_within([word]))]
    subsets += [f"WIDER_{word}/images" for word in words if "wider" in words]
    own = [folder / subset for subset in dict.fromkeys(subsets) if subset for folder in folders]
    return [folder for folder in [*folders, *own] if os.path.isdir(folder)]  # noqa: PTH112
