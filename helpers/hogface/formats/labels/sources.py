"""Which format a label file is in, and which files of a folder are its labels."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from ..._support.errors import HogfaceError, blame
from ..._support.folders import PICTURE_SUFFIXES, UNREAD_SUFFIXES, find_files
from ..text import objects, parse_json, read_text
from .coco import is_coco, read_coco
from .course import is_course, read_course
from .createml import read_createml
from .cvat import read_cvat
from .imglab import read_imglab
from .label_studio import read_tasks
from .labelme import read_labelme
from .locating import name_within
from .records import find_header
from .rows import Row
from .splits import listed_splits, split_within
from .table import read_table
from .via import read_via, via_files
from .voc import read_voc
from .wider import is_wider, read_wider
from .yolo import is_yolo, read_yolo

_SUFFIXES = {".xml", ".json", ".csv", ".tsv", ".txt"}
_NOT_LABELS = {".xlsx", ".xls", ".ods", ".zip", ".mat", *PICTURE_SUFFIXES, *UNREAD_SUFFIXES}

# What marks the formats that have a file for each picture, best first, and then the others.
_ONE_PICTURE = {".xml": r"<annotation[\s>]|\A\s*\Z", ".json": r'"shapes"\s*:|"coordinates":\s*\{'}
_ALL_PICTURES = {
    ".xml": r"<(dataset|annotations)[\s>]",
    ".json": r'"(annotations|regions|annotation_id)"\s*:',
}


@dataclass(frozen=True)
class Source:
    """The `rows` of the label file or folder at `path`, and what `locate` gives, if known."""

    path: Path
    rows: list[Row]
    files: dict[str, tuple[str, Path]] | None = None


def read_sources(path: Path, pictures: Path | None) -> list[Source]:
    """Read a label file, or the labels in a folder, which may have a file for each split."""
    if path.suffix.lower() in (".yaml", ".yml") and path.is_file():
        path = path.parent
    if path.is_dir():
        return _read_folder(path, pictures)
    rows = _read_file(path)
    return [Source(path, *read_yolo(path, pictures)) if rows is None else Source(path, rows)]


def _read_file(path: Path) -> list[Row] | None:
    """The rows of a file in the format that its content shows, or None if that is YOLO."""
    suffix = path.suffix.lower()
    with blame(path):
        if suffix in _NOT_LABELS:
            raise HogfaceError(f"a {suffix} file is not labels; give CSV, JSON, XML or text")
        text = read_text(path)
        if suffix == ".xml":
            return list(_read_xml(text, path))
        if suffix == ".json":
            return list(_read_json(parse_json(text), path))
        if suffix in (".csv", ".tsv") or find_header(text):
            return read_table(text)
        if is_wider(text):
            return list(read_wider(text))
        return None if is_yolo(text) else list(read_course(text))


def _read_xml(text: str, path: Path) -> Iterator[Row]:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise HogfaceError(f"damaged XML ({error})") from None
    match root.tag:
        case "annotation":
            return read_voc(root, path)
        case "dataset":
            return read_imglab(root)
        case "annotations":
            return read_cvat(root)
    raise HogfaceError(
        f"<{root.tag}> is not VOC's <annotation>, CVAT's <annotations> or imglab's <dataset>"
    )


def _read_json(document: object, path: Path) -> Iterator[Row]:
    if isinstance(document, dict) and is_coco(document):
        return read_coco(document)
    if isinstance(document, dict) and "shapes" in document:
        return read_labelme(document, path)
    if files := via_files(document):
        return read_via(files)
    tasks = objects(document, "tasks") if isinstance(document, list) else []
    if tasks and {"data", "annotation_id"} & tasks[0][1].keys():
        return read_tasks(tasks)
    if tasks and {"image", "annotations"} <= tasks[0][1].keys():
        return read_createml(tasks)
    raise HogfaceError(
        'JSON labels must be in COCO format, with "images" and "annotations", or come from '
        "LabelMe, Label Studio, VIA or Create ML"
    )


def _read_folder(folder: Path, pictures: Path | None) -> list[Source]:
    """A file for each picture if the folder has those, and else its file for each split."""
    files = list(find_files(folder, _SUFFIXES))
    for suffix, mark in _ONE_PICTURE.items():
        own = [file for file in files if file.suffix.lower() == suffix]
        if any(re.search(mark, _text(file)) for file in own):
            return [_gathered(folder, [file for file in own if _is_one_picture(file, mark)])]
    rows, located = read_yolo(folder, pictures)
    if any(row.box for row in rows):
        split = _splitter(folder)
        rows = [replace(row, split=split(Path(row.picture)) or row.split) for row in rows]
        return [Source(folder, rows, located)]
    return _split_files(folder, [*filter(_holds_labels, files)]) or [Source(folder, rows, located)]


def _text(file: Path) -> str:
    with blame(file):
        return read_text(file)


def _is_one_picture(file: Path, mark: str) -> bool:
    if re.search(mark, text := _text(file)):
        return True
    # A file that is too damaged to show its mark is still a picture's, if it has that name.
    beside = any(file.with_suffix(suffix).exists() for suffix in PICTURE_SUFFIXES)
    return beside or len(text) < len("<annotation>")


def _holds_labels(file: Path) -> bool:
    text = _text(file)
    if mark := _ALL_PICTURES.get(file.suffix.lower()):
        return re.search(mark, text) is not None
    with blame(file):
        header = find_header(text)
    return "score" not in header[2].of if header else is_wider(text) or is_course(text)


def _splitter(folder: Path) -> Callable[[Path], str]:
    """What tells the split of a file, from its path within `folder`."""
    listed, within = listed_splits(folder), cache(split_within)
    return lambda file: within(file.parent.parts) or listed.get(file.stem, "")


def _gathered(folder: Path, files: list[Path]) -> Source:
    """The rows of files that each label one picture, or in Create ML perhaps several."""
    rows: list[Row] = []
    owners: dict[tuple[str, str], Path] = {}
    split = _splitter(folder)
    for file in files:
        within, found = file.relative_to(folder), _read_file(file) or []
        stated, part = dict.fromkeys(row.picture for row in found), split(within)
        part = part or (split_within([file.stem]) if len(stated) > 1 else "")
        names = {name: name_within(folder, within.parent, name) for name in stated}
        for name in names.values():
            if owners.setdefault((part, name), file) != file:
                raise HogfaceError(f"{owners[part, name]} and {file} both label {name}")
        rows += [replace(row, picture=names[row.picture], split=part) for row in found]
    return Source(folder, rows)


def _split_files(folder: Path, files: list[Path]) -> list[Source]:
    """Read the files that each label many pictures, if there is just one for each split."""
    by_split = defaultdict(list)
    for file in files:
        within = file.relative_to(folder)
        by_split[split_within([*within.parent.parts, file.stem])].append(file)
    if len(files) > 1 and ("" in by_split or len(by_split) < len(files)):
        names = ", ".join(file.relative_to(folder).as_posix() for file in files[:12])
        raise HogfaceError(f"{folder} holds several label files; name one of {names}")
    return [
        Source(file, [replace(row, split=row.split or split) for row in _read_file(file) or []])
        for split, (file,) in by_split.items()
    ]
