"""From labels in any format to scenes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from ..._support.errors import HogfaceError
from ..._support.folders import find_files
from ...vision.boxes import as_boxes
from ...vision.images import picture_size
from ..names import tidy
from ..scenes import Scene
from .coco import read_coco
from .course import read_course
from .imglab import read_imglab
from .locating import locate, portable_names
from .rows import Row, blame, read_text
from .table import is_table, read_table
from .voc import read_voc
from .wider import is_wider, read_wider
from .yolo import is_yolo, read_yolo


def read_labels(
    path: str | Path, label: str | None = None, pictures: str | Path | None = None
) -> list[Scene]:
    """Read a label file, or a folder of VOC or YOLO files, as one scene for each picture.

    `label` picks a class where there are several. `pictures` is the folder of the pictures, if
    they are not in a usual place near the labels. Only YOLO labels need them to be there.
    """
    path, folder = Path(path), None if pictures is None else Path(pictures)
    if folder and not folder.is_dir():
        raise HogfaceError(f"{folder}: there is no such folder of pictures")
    rows = _read_folder(path) if path.is_dir() else _read_file(path)
    if rows is None:
        pairs = list(read_yolo(path, folder))
        rows, sources = [row for row, _ in pairs], {row.picture: file for row, file in pairs}
    else:
        names = portable_names([*dict.fromkeys(tidy(row.picture) for row in rows)])
        rows = [replace(row, picture=names[tidy(row.picture)]) for row in rows]
        with blame(path):
            sources = locate([*names.values()], path, folder)

    with blame(path):
        if not rows:
            hint = "; name a label file, or a folder of VOC or YOLO files" if path.is_dir() else ""
            raise HogfaceError(f"it holds no labels{hint}")
        wanted = _pick_class(rows, label)
        groups: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            groups[row.picture].append(row)
        return [_scene(name, sources[name], group, wanted) for name, group in groups.items()]


def _read_file(path: Path) -> list[Row] | None:
    """The rows of a file in the format that its content shows, or None if that is YOLO."""
    if path.suffix.lower() == ".xml":
        return list(_read_xml(path))
    with blame(path):
        text = read_text(path)
        if path.suffix.lower() == ".json":
            return list(read_coco(text))
        if path.suffix.lower() in (".yaml", ".yml"):
            raise HogfaceError("name the folder of YOLO label files, and not the YAML file")
        if is_table(text) or path.suffix.lower() in (".csv", ".tsv"):
            return list(read_table(text))
        if is_wider(text):
            return list(read_wider(text))
        return None if is_yolo(text) else list(read_course(text))


def _read_folder(folder: Path) -> list[Row] | None:
    """The rows of a folder's XML files, or None if there are none, which leaves YOLO."""
    by_file = {file: list(_read_xml(file)) for file in find_files(folder, {".xml"})}
    # train/1.xml and val/1.xml both say 1.jpg, so a picture beside its file keeps its folder.
    rows: list[Row] = []
    owners: dict[str, Path] = {}
    for file, found in by_file.items():
        for row in found:
            if (file.parent / row.picture).exists():
                row = replace(
                    row, picture=(file.parent.relative_to(folder) / row.picture).as_posix()
                )
            if owners.setdefault(row.picture, file) != file:
                raise HogfaceError(f"{owners[row.picture]} and {file} both label {row.picture}")
            rows.append(row)
    return rows if by_file else None


def _read_xml(path: Path) -> Iterator[Row]:
    with blame(path):
        try:
            root = ElementTree.parse(path).getroot()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise HogfaceError(f"damaged XML ({error})") from None
        if root.tag not in ("annotation", "dataset"):
            raise HogfaceError(f"<{root.tag}> is neither VOC's <annotation> nor imglab's <dataset>")
        yield from read_voc(root, path) if root.tag == "annotation" else read_imglab(root)


def _pick_class(rows: list[Row], label: str | None) -> str:
    # An ignored box with no class, as imglab has them, is ignored whatever the class.
    counts = Counter(row.label for row in rows if row.box and (row.label or not row.ignored))
    listing = ", ".join(f"{name!r} ({count})" for name, count in counts.most_common())
    if label is None and len(counts) > 1:
        raise HogfaceError(f"there are several classes; pick a label from {listing}")
    if label is not None and str(label) not in counts:
        raise HogfaceError(f"no box has the label {label!r}; the classes are {listing or 'none'}")
    return next(iter(counts), "") if label is None else str(label)


def _scene(name: str, source: Path, rows: list[Row], label: str) -> Scene:
    for stated in {row.size for row in rows if row.size and all(row.size)}:
        _check_size(name, source, stated)
    boxes = [row.box for row in rows if row.box and not row.ignored and row.label == label]
    ignored = [row.box for row in rows if row.box and row.ignored and row.label in (label, "")]
    return Scene(name, source, as_boxes(boxes), as_boxes(ignored))


def _check_size(name: str, source: Path, stated: tuple[float, float]) -> None:
    """Refuse boxes that were drawn on another version of the picture, if it is at hand."""
    actual: tuple[float, float] = stated
    with suppress(HogfaceError):
        actual = picture_size(source)
    if actual != stated:
        cause = (
            "the labelling tool ignored or applied an EXIF rotation, so save the picture upright "
            "and label it again"
            if actual == stated[::-1]
            else "it was resized or replaced after it was labelled"
        )
        raise HogfaceError(
            f"{name} is labelled as {stated[1]:g}×{stated[0]:g} pixels but is "
            f"{actual[1]}×{actual[0]}: {cause}"
        )
