"""Reading what became of the exercises in a notebook that has been run."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode

from .chapters import EXERCISE, code_cells, has_tag
from .stamps import blank_of

#: What can become of an exercise. Its cell is "not reached" if something else stood in its way.
OUTCOMES = RIGHT, WRONG, UNANSWERED, NOT_REACHED = "right", "wrong", "unanswered", "not reached"

_CHECK = re.compile(r"""^[^#\n]*\bcheck\(\s*["'](\w+)["']""", re.MULTILINE)


def exercises_in(code: str) -> list[str]:
    """The names of the exercises that some code checks."""
    return _CHECK.findall(code)


def is_exercise(cell: NotebookNode) -> bool:
    """Whether a code cell is an exercise. One that a reader typed anew has lost its tag."""
    return has_tag(cell, EXERCISE) or bool(exercises_in(cell.source))


def notes_in(cell: NotebookNode) -> Iterator[dict[str, Any]]:
    """The metadata of the notes that a cell shows: see `findings.note`."""
    for output in cell.get("outputs", ()):
        if facts := output.get("metadata", {}).get("hogface"):
            yield facts


def verdicts_of(notebook: NotebookNode) -> dict[str, str]:
    """Each exercise's outcome, by name. Of two checks of one exercise, the later counts."""
    verdicts: dict[str, str] = {}
    for cell in code_cells(notebook):
        raised = any(output.output_type == "error" for output in cell.get("outputs", ()))
        for name in exercises_in(f"{blank_of(cell)}\n{cell.source}"):  # the check may be gone
            verdicts[name] = WRONG if raised else verdicts.get(name, NOT_REACHED)
        verdicts |= {n["exercise"]: n["outcome"] for n in notes_in(cell) if "exercise" in n}
    return verdicts


def tally(verdicts: list[str]) -> str:
    """Such as "2 of 4 right, 1 wrong, 1 unanswered"."""
    counts = Counter(verdicts)
    others = [f"{counts[outcome]} {outcome}" for outcome in OUTCOMES[1:] if counts[outcome]]
    return ", ".join([f"{counts[RIGHT]} of {len(verdicts)} right", *others])
