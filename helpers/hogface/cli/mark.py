"""``hogface mark``."""

import math
import tempfile
import threading
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from .._support.errors import HogfaceError
from .._support.folders import user_path

if TYPE_CHECKING:
    from ..course.project.marking.records import Record


def mark(
    submissions: Annotated[
        Path, Argument(metavar="SUBMISSIONS", help="Holds a folder or a zip for each student.")
    ],
    output: Annotated[Path, Option(metavar="DIR", help="Where the marks go.")] = Path("marks"),
    minutes: Annotated[float, Option(metavar="N", help="Each student's time.")] = 10,
    memory: Annotated[float, Option(metavar="GB", help="Each student's memory.")] = 4,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Students at once. The default is one a core.")
    ] = None,
    scenes: Annotated[
        Path | None, Option(metavar="LABELS", help="Mark on your own labelled pictures.")
    ] = None,
    label: Annotated[
        str | None, Option(metavar="CLASS", help="The faces' class, if the labels have several.")
    ] = None,
    pictures: Annotated[
        Path | None, Option(metavar="DIR", help="Where the pictures are, if not near the labels.")
    ] = None,
    seed: Annotated[
        int | None,
        Option(metavar="N", min=0, help="Disguises the pictures. The default is random, and kept."),
    ] = None,
    rubric: Annotated[
        Path | None, Option(metavar="FILE", help="The points. The default is DIR/rubric.toml.")
    ] = None,
    gradescope: Annotated[
        Path | None, Option(metavar="FILE", help="Mark one hand-in, and write results.json here.")
    ] = None,
    practice: Annotated[bool, Option("--practice", help="Use practice data, as a trial.")] = False,
) -> None:
    """Mark students' projects: milestones, AP, exercises and points.

    Writes marks.csv, a page of feedback for each student, and a leaderboard. Run it again to
    resume, to mark late hand-ins, or to apply an edited rubric.

    This is NOT a sandbox: students' code runs with your account's access to files and the
    network. Use a container or a spare account.
    """
    for name, value in ("--minutes", minutes), ("--memory", memory):
        if not 0 < value < 100_000:
            raise HogfaceError(f"{name} must be above 0 and below 100,000, not {value:g}")
    if (label or pictures) and not scenes:
        raise HogfaceError("--label and --pictures go with --scenes")

    import psutil

    from .._support.threads import thread_count
    from ..course.project.marking.limits import Limits
    from ..course.project.marking.markbook import Markbook
    from ..course.project.marking.reports import gradescope_json, write_text
    from ..course.project.marking.setting import Setting
    from ..course.project.marking.submissions import find_submissions
    from ..formats.labels import read_labels

    output = user_path(output)
    found, others = find_submissions(user_path(submissions), output, alone=bool(gradescope))
    book = Markbook(output, seed, rubric and user_path(rubric))
    labels = scenes and user_path(scenes)
    own = read_labels(labels, label, pictures and user_path(pictures)) if labels else None
    setting = Setting(practice, labels, own)
    room = math.floor(psutil.virtual_memory().total / 1e9 / memory)
    jobs = jobs or max(min(thread_count(), room), 1)
    for path in others:
        _say(f"Passed over {path.name}: it is neither a folder nor a zip.")

    records = {}
    with tempfile.TemporaryDirectory(prefix="hogface-", ignore_cleanup_errors=True) as scratch:
        limits = Limits(minutes, memory, threading.Event())
        marker = setting.marker(Path(scratch), output, book.seed, limits)
        book.open()
        _say(f"Marking {len(found)} on {setting}, {min(jobs, len(found))} at a time.")
        _say("This is not a sandbox: students' code can do whatever your account can.")
        try:
            with closing(marker.mark_all(found, jobs)) as results:
                for record, earlier in results:
                    records[record.student] = record
                    _say(f"[{len(records)}/{len(found)}] {_line(record, earlier)}")
        except (KeyboardInterrupt, SystemExit):
            _say("Stopped. The same command goes on from here.")
            raise

    if kept := book.write({one.slug: records[one.name] for one in found}, str(setting)):
        _say(f"marks.csv had been edited, so your version is now {kept}")
    if gradescope:
        (record,) = records.values()
        write_text(user_path(gradescope), gradescope_json(record, book.rubric, str(setting)))
    scored = sum(record.ap is not None for record in records.values())
    flagged = sum(bool(record.flags) for record in records.values())
    _say(f"{scored} of {len(found)} have an AP; {flagged} flagged. Feedback: {output / 'feedback'}")
    typer.echo(output / "marks.csv")


def _line(record: "Record", earlier: bool) -> str:
    from ..course.project.marking.reports import summary

    result = summary(record.problem) if record.ap is None else f"AP {record.ap:.1f}"
    flags = "".join(f"; FLAG: {flag}" for flag in record.flags)
    when = "marked earlier" if earlier else f"{record.seconds:.0f} s"
    return f"{record.student}: {result}{flags} ({when})"


def _say(text: str) -> None:
    from ..cli.messages import printable

    typer.echo(printable(text), err=True)
