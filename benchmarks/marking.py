"""Time the marking of a class, and see how far the teacher's seed moves an honest AP.

Run it with nothing else running.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import pandas as pd
import psutil
import typer
from run import machine

import hogface as hf
from hogface import course
from hogface.course.datasets.catalogue import require
from hogface.course.project.marking.exam import Exam, read_pictures

REFERENCE = Path(__file__).parent.parent / "teachers" / "student.py"
CLASS_SIZE = 150


def main(
    students: Annotated[int, typer.Option(min=0, help="Copies of the reference to mark.")] = 15,
    seeds: Annotated[int, typer.Option(min=0, help="Teachers' seeds to try.")] = 10,
) -> None:
    """Measure the reference answer alone, under several seeds, and as a class."""
    require("course")
    with tempfile.TemporaryDirectory() as scratch:
        project = course.Project(REFERENCE)
        start = time.process_time()
        own = project.measure().ap
        print(f"The reference answer: AP {own:.1f}, in {time.process_time() - start:.1f} CPU s")
        if seeds:
            aps = [disguised_ap(project, seed, Path(scratch)) for seed in range(seeds)]
            print(f"Under {seeds} seeds: AP {min(aps):.1f} to {max(aps):.1f}")
        if students:
            seconds, peak = mark_class(students, Path(scratch))
            print(f"{students} hand-ins: {seconds:.0f} s, and {peak / 1e9:.2f} GB at the peak")
            print(f"At that rate, {CLASS_SIZE}: {seconds * CLASS_SIZE / students / 60:.0f} minutes")
    print(f"Measured on {machine()}.")


def disguised_ap(project: course.Project, seed: int, scratch: Path) -> float:
    """The AP on the pictures as the marker changes them."""
    exam = Exam(scratch / str(seed), hf.load_faces(), [], hf.load_scenes("test"), seed)
    pictures = read_pictures(exam.folder, len(exam.disguises))
    result, looked_up = exam.score([project.detect(picture) for picture in pictures])
    if looked_up:
        raise SystemExit(f"with seed {seed}, the reference answer is taken for a cheat")
    return result.ap


def mark_class(students: int, scratch: Path) -> tuple[float, int]:
    """The seconds that ``hogface mark`` takes, and the most bytes that all its processes hold."""
    for number in range(students):
        (folder := scratch / "class" / f"student{number}").mkdir(parents=True)
        shutil.copy(REFERENCE, folder)
    command = [sys.executable, "-m", "hogface", "mark", "class", "--output", "marks"]
    start, peak = time.perf_counter(), 0
    marker = psutil.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
    while marker.poll() is None:
        with suppress(psutil.Error):  # a worker has just ended
            family = [marker, *marker.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        time.sleep(0.05)
    seconds = time.perf_counter() - start
    if marker.returncode or pd.read_csv(scratch / "marks" / "marks.csv").AP.isna().any():
        raise SystemExit("not every hand-in got an AP, so the time means nothing")
    return seconds, peak


if __name__ == "__main__":
    try:
        typer.run(main)
    except hf.HogfaceError as error:
        raise SystemExit(f"benchmarks: {error}") from None
