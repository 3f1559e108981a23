"""YOLO: a text file for each picture, with ``class x y width height`` or a polygon on each line.

``x, y`` is the box's centre, and all four are fractions of the picture's sides. The file does
not state those, so this format cannot be read without the pictures.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from ..._support.errors import HogfaceError, blame
from ..._support.folders import find_files
from ...vision.images import picture_size
from ..names import tidy
from ..text import number, numbered_lines, read_text
from .locating import files_in
from .rows import Row, from_centre, from_points
from .splits import split_within

#: How far outside 0 to 1 a box's value may be and still count as rounding. The corners of a
#: turned box may lie well outside.
SLACK, POLYGON_SLACK = 0.01, 0.5

_CLASS_LISTS = ("classes.txt", "obj.names", "classes.names", "_darknet.labels")


@dataclass(frozen=True)
class _DataSet:
    """The `names` of the classes by their number, and whether `keypoints` follow each box.

    `splits` has the split of each folder of pictures.
    """

    names: dict[str, str] = field(default_factory=dict)
    keypoints: bool = False
    splits: dict[str, str] = field(default_factory=dict)

    def split_of(self, picture: str) -> str:
        """The split of the folder that holds a picture, or ``""``."""
        return next((s for folder, s in self.splits.items() if f"/{folder}/" in f"/{picture}"), "")


class _Pictures:
    """A folder's pictures, by their path within it."""

    def __init__(self, pictures: Iterable[Path]) -> None:
        self.names: set[str] = set()
        self._by: dict[Path | tuple[str, str], list[Path]] = defaultdict(list)
        for picture in pictures:
            self.names.add(picture.as_posix())
            for key in picture.with_suffix(""), (picture.stem, split_within(picture.parent.parts)):
                self._by[key].append(picture)

    def twins(self, stem: Path) -> list[Path]:
        """Those that are where YOLO keeps the picture of the label file `stem`."""
        spellings = stem, Path(unquote(str(stem)))  # Label Studio spells a space as %20
        stems = [*spellings, *(_swap_labels(s, twin) for s in spellings for twin in ("images", ""))]
        return next(filter(None, map(self._by.get, stems)), [])

    def namesakes(self, name: str, split: str) -> list[Path]:
        """Those of that name in any folder, unless it is another split's."""
        return self._by[name, split] or self._by[name, ""]


def is_yolo(text: str) -> bool:
    """Whether the first line of `text` is five or more bare numbers."""
    _, line = next(numbered_lines(text), ("", ""))
    return len(_fields(line)) >= 5 and re.fullmatch(r"[-+\d.eE\s,;]+", line) is not None


def read_yolo(path: Path, pictures: Path | None) -> tuple[list[Row], dict[str, tuple[str, Path]]]:
    """Read a folder of label files, or one file: the rows, and each picture's name and file.

    In a folder, a picture with no label file is a picture with no boxes.
    """
    folder = path if path.is_dir() else path.parent
    files = list(find_files(path, {".txt"})) if path.is_dir() else [path]
    root = pictures or _picture_folder(folder)
    index = _Pictures(picture.relative_to(root) for picture in (find_files(root) if files else ()))

    rows: list[Row] = []
    owners: dict[str, Path] = {}
    data_set, keypoints = cache(_data_set), 0
    for file in files:
        stem = file.relative_to(folder).with_suffix("")
        with blame(file):
            text, split = read_text(file), split_within(stem.parent.parts)
            found = index.twins(stem)
            if not found and not is_yolo(text):
                continue  # a README, or a list of classes or pictures
            if not (found := found or index.namesakes(stem.name, split)):
                raise HogfaceError(
                    f"YOLO labels need their picture's size, and {root} has no picture "
                    f"named {stem.name}; say where the pictures are"
                )
            if len(found) > 1:
                raise HogfaceError(f"these labels could be for {found[0]} or {found[1]}")
            if owners.setdefault(name := found[0].as_posix(), file) != file:
                raise HogfaceError(f"{owners[name]} labels {name} too")
            size, known = picture_size(root / name), data_set(file.parent)
            rows.append(Row(name, split=(split := split or known.split_of(name))))
            for place, line in numbered_lines(text):
                with blame(place):
                    rows.append(replace(_row(line, name, size, known), split=split))
                    keypoints += not known.keypoints and _like_keypoints(line)

    if keypoints > sum(row.box is not None for row in rows) / 2:
        raise HogfaceError(
            f"{path}: these look like boxes with keypoints, and not polygons; say so with "
            "kpt_shape, beside names, in data.yaml"
        )
    if rows and path.is_dir():
        unlabelled = sorted(index.names - owners.keys())
        rows += [Row(name, split=data_set(folder).split_of(name)) for name in unlabelled]
    return rows, {tidy(row.picture): (row.picture, root / row.picture) for row in rows}


def _row(line: str, picture: str, size: tuple[int, int], data_set: _DataSet) -> Row:
    fields = _fields(line)[: 5 if data_set.keypoints else None]
    if len(fields) < 5 or len(fields) % 2 == 0:
        raise HogfaceError(
            f"expected 'class x y width height' or a polygon, not {len(fields)} values"
        )
    kind, *values = (number(value, "each value") for value in fields)
    slack, to_box = (SLACK, from_centre) if len(values) == 4 else (POLYGON_SLACK, from_points)
    if not all(-slack <= value <= 1 + slack for value in values):
        raise HogfaceError(f"YOLO values are fractions from 0 to 1, not pixels: {line[:80]!r}")
    x0, y0, x1, y1 = (min(max(value, 0.0), 1.0) for value in to_box(values))
    box, key = (x0 * size[1], y0 * size[0], x1 * size[1], y1 * size[0]), f"{kind:g}"
    return Row(picture, box, data_set.names.get(key) or key, class_id=key)


def _like_keypoints(line: str) -> bool:
    """Whether a line makes more sense as a box with points inside it than as an outline.

    An outline's first corner is seldom amid the others, and its second seldom far from them all.
    """
    if len(fields := _fields(line)) < 11:
        return False
    centre, size, *points = np.reshape([number(value, "") for value in fields[1:]], (-1, 2))
    arms = np.array(points) - centre
    angles = np.sort(np.arctan2(*arms.T))
    amid = np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.pi
    return bool((abs(arms) <= size / 2).all() and (amid or (abs(size - centre) > size / 2).any()))


def _fields(line: str) -> list[str]:
    return re.findall(r"[^\s;]+", line)


def _picture_folder(folder: Path) -> Path:
    """`folder` if it holds pictures, else its twin with ``images`` in place of ``labels``."""
    twin = _swap_labels(folder.resolve(), "images")
    return twin if twin.is_dir() and not any(find_files(folder)) else folder


def _swap_labels(path: Path, other: str) -> Path:
    """`path` with `other` in place of its last folder named ``labels``."""
    parts = list(path.parts)
    if places := [index for index, part in enumerate(parts) if part.lower() == "labels"]:
        parts[places[-1]] = other
    return Path(*parts)


def _data_set(labels: Path) -> _DataSet:
    """What the nearest list of classes, or ``data.yaml``, says of the label files in a folder."""
    for folder in [labels.resolve(), *labels.resolve().parents][:3]:
        files = {file.name.lower(): file for file in files_in(folder)}
        for listing in (files[name] for name in _CLASS_LISTS if name in files):
            with blame(listing):
                lines = read_text(listing).splitlines()
            return _DataSet({str(key): name.strip() for key, name in enumerate(lines)})
        settings = (name for name in files if name.endswith((".yaml", ".yml")))
        for file in map(files.__getitem__, sorted(settings, key=lambda name: name != "data.yaml")):
            with blame(file):
                if re.search(r"^names\s*:", text := read_text(file), re.MULTILINE):
                    return _from_yaml(text)
    return _DataSet()


def _from_yaml(text: str) -> _DataSet:
    import yaml

    try:
        settings = yaml.load(text, yaml.BaseLoader)  # all is text, even a class named "no"
    except (yaml.YAMLError, RecursionError) as error:
        raise HogfaceError(f"damaged YAML ({' '.join(str(error).split())})") from None
    settings = settings if isinstance(settings, dict) else {}
    names = settings.get("names")
    pairs = (
        names.items()
        if isinstance(names, dict)
        else enumerate(names if isinstance(names, list) else [])
    )
    folders = {  # where two splits are one folder, the first counts
        tidy(folder).lstrip("./"): split
        for split in ("test", "val", "train")
        if isinstance(folder := settings.get(split), str)
    }
    named = {str(key): name for key, name in pairs if isinstance(name, str)}
    return _DataSet(named, "kpt_shape" in settings, folders)
