"""Turning a record into points, by a file that the teacher can edit."""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...._support.errors import HogfaceError
from ....formats.text import read_text
from ...book.verdicts import tally
from ..milestones import MILESTONES
from .records import Record

DEFAULT_RUBRIC = Path(__file__).with_name("rubric.toml")

_KEYS = {
    "milestones": tuple(MILESTONES),
    "ap": ("ladder", "flagged"),
    "exercises": ("each", "most"),
}


class Item(NamedTuple):
    """One line of a student's marks: `points` out of `most`, and why."""

    name: str
    points: float
    most: float
    why: str


@dataclass(frozen=True)
class Rubric:
    """See ``rubric.toml``. What a file leaves out is worth nothing."""

    milestones: dict[str, float]
    ladder: list[list[float]]
    flagged_share: float
    each_exercise: float
    most_for_exercises: float

    def items(self, record: Record) -> list[Item]:
        """The points for each milestone, for the AP, and for the exercises."""
        items = []
        for name in MILESTONES:
            (status, message), most = record.milestone(name), self.milestones.get(name, 0)
            items.append(Item(name, most * (status == "right"), most, message))
        aps, points = zip(*self.ladder, strict=True)
        if record.ap is None:
            items.append(Item("AP", 0, max(points), "There is no AP."))
        else:
            share = self.flagged_share if record.flags else 1
            earned = round(share * float(np.interp(record.ap, aps, points)), 1)
            why = f"Average precision {record.ap:.1f}{', with a flag' if record.flags else ''}."
            items.append(Item("AP", earned, max(points), why))
        if record.exercises:
            earned = min(self.each_exercise * record.exercises_right, self.most_for_exercises)
            why = tally([*record.exercises.values()])
            items.append(Item("exercises", earned, self.most_for_exercises, f"{why}."))
        return items

    def points(self, record: Record) -> float:
        """The student's total."""
        return round(sum(item.points for item in self.items(record)), 2)


def read_rubric(path: Path) -> Rubric:
    """Read and check a rubric file."""
    text = read_text(path)
    try:
        return _rubric(tomllib.loads(text))
    except ValueError as error:
        raise HogfaceError(f"{path}: {error}") from error


def _rubric(tables: dict[str, Any]) -> Rubric:
    if not tables:
        raise ValueError("it is empty, so nothing would earn a point")
    for name, table in tables.items():
        if name not in _KEYS or not isinstance(table, dict):
            raise ValueError(f"{name!r} is not one of the sections: {', '.join(_KEYS)}")
        for key, value in table.items():
            if key not in _KEYS[name]:
                raise ValueError(f"[{name}] has no {key!r}: choose from {', '.join(_KEYS[name])}")
            if key != "ladder" and not _is_amount(value):
                raise ValueError(f"{key} must be a number of points, 0 or more, not {value!r}")
    ladder = tables.get("ap", {}).get("ladder", [[0, 0]])
    if not (
        isinstance(ladder, list)
        and ladder
        and all(isinstance(s, list) and len(s) == 2 and all(map(_is_amount, s)) for s in ladder)
        and (np.diff([ap for ap, _ in ladder]) > 0).all()
        and ladder[-1][0] <= 100
    ):
        raise ValueError("ladder must list [AP, points] pairs, with AP rising from 0 to 100")
    if (flagged := tables.get("ap", {}).get("flagged", 0)) > 1:
        raise ValueError(f"flagged is a share, from 0 to 1, not {flagged}")
    exercises = tables.get("exercises", {})
    if len(exercises) == 1:
        raise ValueError("[exercises] needs both each and most")
    each, most = exercises.get("each", 0), exercises.get("most", 0)
    return Rubric(tables.get("milestones", {}), ladder, flagged, each, most)


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf
