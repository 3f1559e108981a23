"""Marking each hand-in: unpack it, run it, and score its boxes."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...._support.errors import HogfaceError
from ....detection.evaluation import Evaluation
from ...book.verdicts import NOT_REACHED, RIGHT
from ..attempt import as_found
from ..handout import own_files
from .chapters import find_chapters
from .exam import Exam
from .limits import Interrupted, Limits, run_worker
from .records import Record
from .submissions import Submission, find_code, unpack

#: A chapter's cell is interrupted after this, so that one endless loop costs one exercise.
CELL_SECONDS = 180

#: The workbook's appendix has "report" in its name too, after its number.
_REPORT = re.compile(r"(?!\d\d_).*report.*\.(ipynb|pdf|md|docx|html)", re.IGNORECASE)

LOOKED_UP = "finds faces that were wiped out, so its boxes are looked up and its AP counts as 0"


@dataclass(frozen=True)
class Marker:
    """`data` is the data folder, and `answers` are the paths that hand-ins may not open."""

    exam: Exam
    limits: Limits
    output: Path
    data: Path
    answers: Sequence[Path]

    def mark_all(
        self, submissions: Sequence[Submission], jobs: int
    ) -> Generator[tuple[Record, bool], None, None]:
        """Yield each record as it is ready, and whether it was kept from an earlier run."""
        with ThreadPoolExecutor(jobs) as pool:
            try:
                for ready in as_completed([pool.submit(self.mark, one) for one in submissions]):
                    yield ready.result()
            finally:
                self.limits.stop.set()
                pool.shutdown(cancel_futures=True)

    def mark(self, submission: Submission) -> tuple[Record, bool]:
        """One student's record. Whatever goes wrong with the hand-in is written in it."""
        record, path = Record(submission.name), self.output / "records" / f"{submission.slug}.json"
        with tempfile.TemporaryDirectory(prefix="hogface-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            try:
                digest = unpack(submission, scratch / "hand-in")
            except (HogfaceError, OSError) as error:
                return Record(submission.name, problem=_sentence(error, scratch)), False
            settings = f"{digest} {self.exam.digest} {self.limits.minutes} {self.limits.gigabytes}"
            record.key = hashlib.sha256(settings.encode()).hexdigest()
            if earlier := Record.stored(path, record.key):
                return earlier, True
            record.reports = self._keep_reports(scratch / "hand-in", submission.slug)
            for part in self._run_detector, self._run_chapters:
                try:
                    part(record, scratch)
                except Interrupted:
                    raise
                except Exception as error:  # a hand-in can leave anything in its scratch folder
                    record.notes.append(_sentence(error, scratch))
        if record.ap is None and not record.problem:
            record.problem = record.notes.pop(0)
        record.save(path)
        return record, False

    def _keep_reports(self, folder: Path, slug: str) -> list[str]:
        kept = {}
        for file in sorted(own_files(folder), key=lambda path: -len(path.parts)):
            if _REPORT.fullmatch(file.name):
                kept[f"reports/{slug}{file.suffix.lower()}"] = file
        for name, file in kept.items():
            (self.output / "reports").mkdir(exist_ok=True)
            shutil.copyfile(file, self.output / name)
        return sorted(kept)

    def _run_detector(self, record: Record, scratch: Path) -> None:
        code, desk = find_code(scratch / "hand-in"), scratch / "detector"
        count = len(self.exam.disguises)
        job = {
            "task": "detector",
            "code": str(code),
            "exam": str(self.exam.folder),
            "pictures": count,
            "data": str(self.data),
            "answers": [str(path) for path in self.answers],
        }
        work = run_worker(job, desk, code.parent, self.limits)
        record.seconds, record.output = round(work.seconds, 1), work.output
        record.problem = work.problem or ""
        record.flags, record.notes = [*map(str, work.all("flag"))], [*map(str, work.all("note"))]
        for name, (status, message) in zip(work.all("milestone"), work.all("outcome"), strict=True):
            record.milestones[str(name)] = [str(status), str(message)]
        if work.problem:
            return
        saved = (np.load(desk / f"{number}.npy", mmap_mode="r") for number in range(count))
        result, looked_up = self.exam.score([as_found((rows[:, :4], rows[:, 4])) for rows in saved])
        if looked_up:
            record.ap = 0.0
            record.flags.append(LOOKED_UP)
        else:
            record.ap, record.recall_at_10 = round(result.ap, 2), round(result.recall_at(10), 2)
            record.curve = _curve(result)

    def _run_chapters(self, record: Record, scratch: Path) -> None:
        chapters, exercises, notes = find_chapters(scratch / "hand-in")
        record.exercises = dict.fromkeys(exercises, NOT_REACHED)
        record.notes += notes
        if not chapters:
            return
        job = {
            "task": "chapters",
            "chapters": [str(path) for path in chapters],
            "data": str(self.data),
            "cell_seconds": max(min(CELL_SECONDS, round(20 * self.limits.minutes)), 1),
        }
        work = run_worker(
            job, scratch / "chapters", scratch / "hand-in", self.limits, record.seconds
        )
        record.notes += [*map(str, work.all("note")), *filter(None, [work.problem])]
        for verdicts in work.all("verdicts"):
            for name in exercises:  # of two copies of a chapter, the better counts
                if name in verdicts and record.exercises[name] != RIGHT:
                    record.exercises[name] = str(verdicts[name])


def _sentence(error: Exception, scratch: Path) -> str:
    text = str(error) if isinstance(error, HogfaceError) else f"{type(error).__name__}: {error}"
    return text.replace(str(scratch), "…")


def _curve(result: Evaluation) -> list[list[float]]:
    """The PR curve's corners: before and after each step in recall."""
    rises = np.diff(result.recall, prepend=0) > 0
    corners = rises | np.append(rises[1:], True)[: len(rises)]
    return (100 * np.column_stack([result.recall, result.precision])[corners]).round(1).tolist()
