"""The process that runs one student's code. `limits.run_worker` starts it.

It reports as it goes, a line of JSON at a time, so that being killed loses nothing that was done.
It is given no label: it saves boxes, and the marker scores them.
"""

import faulthandler
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil

#: The files by which the marker and a worker talk, in a folder that they call the desk.
JOB, EVENTS, STUCK = "job.json", "events.jsonl", "stuck.txt"

#: If `detect` fails on up to this share of the pictures, those count as having no detections.
FORGIVEN = 0.1

LARGEST_FILE = 1_000_000_000

Report = Callable[..., None]


def run_detector(job: dict[str, Any], desk: Path, report: Report) -> None:
    """Check the milestones, and save the boxes for each picture."""
    import numpy as np

    from ...datasets import catalogue
    from ..attempt import Attempt
    from ..milestones import MILESTONES, check_milestone
    from ..student_file import StudentError, StudentFile
    from .exam import read_pictures, read_training
    from .flags import flags_in_source, watch

    # More positives may come from LFW, but the environment must not point to the test labels.
    catalogue.data_folder = lambda: Path(job["data"])
    code, exam, count = Path(job["code"]), Path(job["exam"]), job["pictures"]
    flag = cache(lambda text: report(flag=text))
    watch(job["answers"], flag)
    try:
        report(doing=f"loading {code.name}")
        attempt = Attempt(StudentFile(code), *read_training(exam))
        for name in MILESTONES:
            report(doing=f"on the milestone '{name}'")
            report(milestone=name, outcome=check_milestone(name, attempt))
        model = attempt.first_model
        try:
            model = attempt.model
        except StudentError as error:
            report(note=f"The detector runs without mining, because {error}")
        failures = []
        for number, picture in enumerate(read_pictures(exam, count)):
            report(doing=f"on picture {number + 1} of {count}")
            try:
                found = attempt.detect(picture, model)
                rows = np.column_stack([found.boxes, found.scores])
            except StudentError as error:
                failures.append(f"On a picture of shape {picture.shape}, {error}")
                if len(failures) > FORGIVEN * count:
                    raise
                rows = np.empty((0, 5))
            np.save(desk / f"{number}.npy", rows)
        if failures:
            report(note=f"{len(failures)} of {count} pictures count as empty. {failures[0]}")
        report(done=True)
    except StudentError as error:
        report(problem=str(error))
    finally:
        files = (
            getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]
        )
        used = [
            Path(f) for f in files if isinstance(f, str) and Path(f).is_relative_to(code.parent)
        ]
        for text in flags_in_source([code, *used]):
            flag(text)


def run_chapters(job: dict[str, Any], desk: Path, report: Report) -> None:
    """Run each chapter afresh, for the verdicts on its exercises."""
    from ...book.execution import run_chapter

    os.environ["HOGFACE_DATA"] = job["data"]
    for chapter in map(Path, job["chapters"]):
        report(doing=f"running {chapter.name}")
        run = run_chapter(chapter, cell_seconds=job["cell_seconds"])
        report(verdicts=run.verdicts)
        if run.problem:
            report(note=f"{chapter.name}: {run}")
    report(done=True)


def _end_with(marker: psutil.Process) -> None:
    """If the marker is killed, nothing else would stop a student's code."""
    with suppress(psutil.Error):
        while marker.is_running() and marker.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)


def main(desk: Path) -> None:
    """Do the job that lies on the desk."""
    job = json.loads((desk / JOB).read_text("utf-8"))
    (desk / JOB).unlink()

    def report(**event: Any) -> None:
        with (desk / EVENTS).open("a", encoding="utf-8") as file:
            file.write(json.dumps(event) + "\n")

    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    threading.Thread(target=_end_with, args=[psutil.Process(job["marker"])], daemon=True).start()
    with (desk / STUCK).open("w") as stuck:
        # When the time is up, this says which line was running, even from inside compiled code.
        faulthandler.dump_traceback_later(max(job["deadline"] - time.time(), 0.01), file=stuck)
        {"detector": run_detector, "chapters": run_chapters}[job["task"]](job, desk, report)
    os._exit(0)  # without waiting for any thread that the student left running


if __name__ == "__main__":
    main(Path(sys.argv.pop()))
