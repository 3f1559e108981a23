"""The folder that marking writes to, and what it remembers between runs."""

import hashlib
import itertools
import json
import secrets
from collections.abc import Mapping
from pathlib import Path

from ...._support.errors import HogfaceError
from .records import Record
from .reports import feedback_page, leaderboard_page, marks_csv, write_text
from .rubric import DEFAULT_RUBRIC, read_rubric

_OURS = ("marks.csv", "leaderboard.html", "feedback", "records", "reports")


class Markbook:
    """Keeps the `seed`, which is drawn at random unless it is given, and the `rubric`."""

    def __init__(self, folder: Path, seed: int | None, rubric: Path | None) -> None:
        self.folder, self._file = folder, folder / "marking.json"
        if folder.exists() and not folder.is_dir():
            raise HogfaceError(f"{folder} is a file: give --output a folder")
        if self._file.exists():
            try:
                self._state = dict(json.loads(self._file.read_bytes()))
                self.seed = int(self._state["seed"])
            except (ValueError, TypeError, KeyError) as error:
                raise HogfaceError(
                    f"{self._file} is damaged: give --output a new folder"
                ) from error
        elif taken := [name for name in _OURS if (folder / name).exists()]:
            raise HogfaceError(
                f"{folder / taken[0]} is not from marking: give --output a new folder"
            )
        else:
            self._state, self.seed = {}, secrets.randbelow(10**9)
        self.seed = self.seed if seed is None else seed
        own = folder / "rubric.toml"
        self.rubric = read_rubric(rubric or (own if own.exists() else DEFAULT_RUBRIC))
        self._needs_rubric = not rubric and not own.exists()

    def open(self) -> None:
        """Make the folder, once it is clear that marking can start."""
        self._remember(seed=self.seed)
        if self._needs_rubric:
            write_text(self.folder / "rubric.toml", DEFAULT_RUBRIC.read_text("utf-8"))

    def write(self, records: Mapping[str, Record], scenes: str) -> Path | None:
        """Write the marks and the pages. Marks that were edited are kept, at the path returned."""
        for slug, record in records.items():
            page = feedback_page(record, self.rubric, scenes)
            write_text(self.folder / "feedback" / f"{slug}.html", page)
        board = leaderboard_page([*records.values()], scenes)
        write_text(self.folder / "leaderboard.html", board)
        marks, kept = self.folder / "marks.csv", None
        if marks.exists() and _digest(marks) != self._state.get("marks"):
            names = (self.folder / f"marks-edited-{number}.csv" for number in itertools.count(1))
            kept = marks.rename(next(name for name in names if not name.exists()))
        write_text(marks, marks_csv(records, self.rubric, scenes))
        self._remember(marks=_digest(marks))
        return kept

    def _remember(self, **facts: int | str) -> None:
        self._state |= facts
        write_text(self._file, json.dumps(self._state))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
