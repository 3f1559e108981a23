"""What marking writes: the table of marks, feedback, a leaderboard, and Gradescope's results."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from ...._support.files import write_atomically
from ..milestones import MILESTONES
from .records import Record
from .rubric import Rubric

_PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
_STYLE = Path(__file__).parents[2] / "book" / "book.css"


def write_text(path: Path, text: str) -> None:
    """Write a file whole, whatever characters a student's code has put in the text."""
    with write_atomically(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def marks_csv(records: Mapping[str, Record], rubric: Rubric, scenes: str) -> str:
    """A row for each record. They are given by the name of their files.

    Excel needs a byte order mark to read accents. A reader that does not expect one takes it for
    part of the first column's name, so that column is only a count.
    """
    rows = [
        {
            "row": number,
            "student": _as_text(record.student),
            "points": f"{rubric.points(record):g}",
            "AP": "" if record.ap is None else f"{record.ap:.2f}",
            "seconds": record.seconds,
            "milestones": sum(record.milestone(name)[0] == "right" for name in MILESTONES),
            **{name: record.milestone(name)[0] for name in MILESTONES},
            "exercises": record.exercises_right,
            "exercises handed in": len(record.exercises),
            "flags": _as_text("; ".join(record.flags)),
            "problem": _as_text(summary(record.problem or "".join(record.notes[:1]))),
            "scenes": _as_text(scenes),
            "feedback": f"feedback/{slug}.html",
            "report": " ".join(record.reports),
        }
        for number, (slug, record) in enumerate(records.items(), 1)
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return f"\N{BYTE ORDER MARK}{text.getvalue()}"


def summary(message: str) -> str:
    """A message on one line: of a traceback, the innermost place and the error."""
    lines = message.strip().splitlines()
    places = [line for line in lines if line.startswith("  File ")]
    kept = [*lines[:1], *places[-1:], *(line for line in lines[1:] if not line.startswith(" "))]
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", " ".join(kept))[:300]


def _as_text(cell: str) -> str:
    """A spreadsheet would take a cell that begins like this for a formula."""
    return f"'{cell}" if re.match(r"[=+\-@\s]", cell) else cell


def _page(template: str, **values: Any) -> str:
    return _PAGES.get_template(template).render(style=_STYLE.read_text("utf-8"), **values)


def feedback_page(record: Record, rubric: Rubric, scenes: str) -> str:
    """A page to send to the student. It shows no picture of the data, and needs no other file."""
    items, points = rubric.items(record), rubric.points(record)
    return _page("feedback.html", record=record, items=items, points=points, scenes=scenes)


def leaderboard_page(records: Sequence[Record], scenes: str) -> str:
    """The students who have an AP and no flag, best first. It says nothing of the others."""
    ranked = [record for record in records if record.ap is not None and not record.flags]
    ranked.sort(key=lambda record: (-(record.ap or 0), record.seconds))
    aps = [record.ap for record in ranked]
    places = [aps.index(ap) + 1 for ap in aps]
    return _page("leaderboard.html", rows=list(zip(places, ranked, strict=True)), scenes=scenes)


def gradescope_json(record: Record, rubric: Rubric, scenes: str) -> str:
    """``results.json``, in the output format of Gradescope's autograder specification."""
    flags = [f"For the teacher to look at: the code {flag}." for flag in record.flags]
    results: dict[str, Any] = {
        "score": rubric.points(record),
        "execution_time": round(record.seconds),
        "output": "\n\n".join(
            filter(None, [f"Marked on {scenes}.", record.problem, *record.notes, *flags])
        ),
        # In Gradescope's other formats, a traceback's "<module>" would be read as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "tests": [
            {
                "name": name,
                "score": points,
                "max_score": most,
                "output": why,
            }
            for name, points, most, why in rubric.items(record)
        ],
    }
    if record.ap is not None and not record.flags:
        results["leaderboard"] = [
            {"name": "AP", "value": record.ap},
            {"name": "Seconds", "value": record.seconds, "order": "asc"},
        ]
    return json.dumps(results, indent=2)
