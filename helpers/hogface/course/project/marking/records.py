"""What marking found out about one student. It is stored, so that marking can resume."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...._support.files import write_atomically


@dataclass
class Record:
    """`key` stands for the hand-in and the settings. With a `problem` there is no `ap`."""

    student: str
    key: str = ""
    ap: float | None = None
    recall_at_10: float | None = None
    curve: list[list[float]] = field(default_factory=list)  # recall and precision, in percent
    seconds: float = 0
    milestones: dict[str, list[str]] = field(default_factory=dict)  # status and message
    exercises: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    output: str = ""
    reports: list[str] = field(default_factory=list)

    def milestone(self, name: str) -> list[str]:
        """A milestone's status and message."""
        return self.milestones.get(name, ["not reached", "Not reached."])

    @property
    def exercises_right(self) -> int:
        """How many of the chapters' exercises are right."""
        return [*self.exercises.values()].count("right")

    def save(self, path: Path) -> None:
        """Store the record."""
        with write_atomically(path) as file:
            file.write(json.dumps(asdict(self)).encode())

    @staticmethod
    def stored(path: Path, key: str) -> "Record | None":
        """The record at `path`, if it is of the same hand-in and settings."""
        try:
            record = Record(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return record if record.key == key else None
