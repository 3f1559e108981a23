"""From labels in any format to scenes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..._support.arrays import Boxes
from ..._support.errors import HogfaceError, blame, warn
from ..._support.folders import user_path
from ...vision.boxes import as_boxes
from ..names import folded, tidy
from ..scenes import Scene
from .classes import Label, pick_classes
from .frames import upright_rows
from .locating import is_file, locate
from .rows import Row
from .sources import read_sources
from .splits import SPLITS, split_named


def read_labels(
    path: str | Path,
    label: Label = None,
    pictures: str | Path | None = None,
    split: str | None = None,
) -> list[Scene]:
    """Read a label file, or a folder that holds labels, as one scene for each picture.

    `label` picks a class where there are several, or a list of classes that count as one.
    `split` picks a part, such as ``"test"``, where there are several. `pictures` is the folder of
    the pictures, if they are not in a usual place near the labels.

    >>> hf.read_labels("labels.csv")[0].boxes.shape == scenes[0].boxes.shape
    True
    """
    return Labels(path, pictures).scenes(label, split)


class Labels:
    """All that a label file or folder says, before a class and a split are chosen."""

    def __init__(self, path: str | Path, pictures: str | Path | None = None) -> None:
        self.path = path
        self._pictures = None if pictures is None else user_path(pictures)
        if self._pictures and not self._pictures.is_dir():
            raise HogfaceError(f"{pictures}: there is no such folder of pictures")
        self.sources = read_sources(user_path(path), self._pictures)
        self._rows = [row for source in self.sources for row in source.rows]
        if not self._rows:
            raise HogfaceError(f"{path}: it holds no labels in a format that hogface reads")

    @property
    def has_classes(self) -> bool:
        """Whether any box has a class."""
        return any(row.label for row in self._rows)

    @property
    def splits(self) -> list[str]:
        """The data set's parts, if it has several: the one to learn from, then one to hold out."""
        found = {_split(row.split) for row in self._rows if row.split or row.box}
        usual, others = [name for name in SPLITS if name in found], sorted(found - SPLITS.keys())
        if len(found) < 2 or usual in ([], ["train"]):  # a lone "train" may be the vehicle
            return []
        return usual + others if "train" in usual else others + usual

    def file_of(self, split: str | None) -> Path:
        """The file or folder that holds the labels of a split."""
        wanted = (
            s for s in self.sources if s.rows and _split(s.rows[0].split) == _split(split or "")
        )
        return next(wanted, self.sources[0]).path

    def scenes(self, label: Label = None, split: str | None = None) -> list[Scene]:
        """A scene for each picture of a split, with the boxes of the classes in `label`."""
        with blame(self.path):
            classes, split = self._classes(label), self._chosen(split and str(split))
            scenes = []
            for source in self.sources:
                groups: dict[str, list[Row]] = defaultdict(list)
                for row in source.rows:
                    if split is None or _split(row.split) == split:
                        groups[tidy(row.picture)].append(row)
                if not groups:
                    continue
                subset = next(iter(groups.values()))[0].split
                found = source.files or locate(groups, source.path, self._pictures, subset)
                groups = _joined(groups, {name for name in groups if is_file(found[name][1])})
                upright = upright_rows(groups, {name: found[name][1] for name in groups})
                scenes += [_scene(*found[name], rows, classes) for name, rows in upright.items()]
                self._tell_of_skipped(upright)
        return scenes

    def _classes(self, label: Label) -> set[str]:
        # An ignored box with no class, as imglab has them, is ignored whatever the class.
        rows = [row for row in self._rows if _has_area(row) and (row.label or not row.ignored)]
        ids = {row.class_id: row.label for row in rows if row.class_id}
        return pick_classes(Counter(row.label for row in rows), label, ids)

    def _chosen(self, split: str | None) -> str | None:
        if split is None and not self.splits:
            return None
        there = self.splits or sorted({_split(row.split) for row in self._rows if row.split})
        if split is None:
            raise HogfaceError(
                f"it has the splits {', '.join(there)}, which are never merged: "
                "pick one with --split (split= in Python)"
            )
        if _split(split) not in there:
            raise HogfaceError(
                f"it has no split {split!r}, but {', '.join(there) or 'none at all'}"
            )
        return _split(split)

    def _tell_of_skipped(self, groups: dict[str, list[Row]]) -> None:
        flat: list[tuple[str, Row]] = []
        twice: list[tuple[str, Row]] = []
        for name, rows in groups.items():
            seen = set()
            for row in (row for row in rows if row.box):
                if not _has_area(row) or (row.box, row.label) in seen:
                    (twice if _has_area(row) else flat).append((name, row))
                seen.add((row.box, row.label))
        for what, skipped in ("have no area", flat), ("repeat another", twice):
            if skipped:
                named = "; ".join(_described(*pair) for pair in skipped[:5])
                warn(f"{self.path}: boxes that {what} are skipped ({len(skipped):,}): {named}")


def _joined(groups: dict[str, list[Row]], files: set[str]) -> dict[str, list[Row]]:
    """Give the rows of ``A.JPG`` to ``a.jpg``, unless each is one of the `files`."""
    usual = {folded(name): name for name in [*reversed(groups), *sorted(files)]}
    joined: dict[str, list[Row]] = defaultdict(list)
    for name, rows in groups.items():
        joined[name if name in files else usual[folded(name)]] += rows
    return joined


@cache
def _split(name: str) -> str:
    return split_named(name) or name or "other"


def _has_area(row: Row) -> bool:
    return row.box is not None and row.box[2] > row.box[0] and row.box[3] > row.box[1]


def _described(picture: str, row: Row) -> str:
    corners = ", ".join(f"{corner:g}" for corner in row.box or ())
    return f"{row.label or 'the box'} at {corners} in {picture}"


def _scene(name: str, file: Path, rows: list[Row], classes: set[str]) -> Scene:
    def boxes(chosen: Iterable[Row]) -> Boxes:
        return as_boxes([*dict.fromkeys(row.box for row in chosen if row.box and _has_area(row))])

    objects = (row for row in rows if not row.ignored and row.label in classes)
    ignored = [row for row in rows if row.ignored and (row.label in classes or not row.label)]
    return Scene(name, file, boxes(objects), boxes(ignored), boxes(r for r in ignored if r.crowd))
