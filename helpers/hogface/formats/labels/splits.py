"""The parts of a data set, such as ``train`` and ``test``, which are never merged."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path, PurePath

from ..text import numbered_lines, read_text

#: The usual splits, in the order in which they are used, and how each is spelled.
SPLITS = {
    "train": "train(ing|val)?",
    "valid": "val(id(ation)?)?|dev|eval(uation)?",
    "test": "test(ing)?|holdout|heldout",
}


def split_named(name: str) -> str:
    """The split that a whole name stands for, as ``val2017`` does for ``valid``, or ``""``."""
    bare = re.sub(r"(set|data|images)?\d*$", "", name.lower())
    return next((split for split, words in SPLITS.items() if re.fullmatch(words, bare)), "")


def split_within(parts: Sequence[str]) -> str:
    """The split that the names along a path say, or ``""``.

    One that is just a split's name wins over one that holds it, as ``obj_train_data`` does.
    """
    among = ({*map(split_named, re.findall("[A-Za-z]+", part))} - {""} for part in parts)
    held = (splits.pop() for splits in among if len(splits) == 1)
    return next(filter(None, chain(map(split_named, parts), held)), "")


def listed_splits(root: Path) -> dict[str, str]:
    """The split of each picture, by its stem, where lists say so: VOC's and YOLO's."""
    listed: dict[str, str] = {}
    # trainval.txt is two of the others joined, so it comes last.
    for name in ("train", "val", "valid", "test", "trainval"):
        for file in (root / f"{at}{name}.txt" for at in ("ImageSets/Main/", "", "autosplit_")):
            if file.is_file():
                for _, line in numbered_lines(read_text(file)):
                    stem = re.sub(r"\.[A-Za-z]\w*$", "", PurePath(line.replace("\\", "/")).name)
                    listed.setdefault(stem, split_named(name))
    return listed
