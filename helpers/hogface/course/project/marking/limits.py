"""Running a worker within limits of time and memory, and leaving no process behind.

This contains accidents. It is not a sandbox: the worker can do whatever the teacher's account can.
"""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from . import worker

MOST_PROCESSES = 40

#: How much of the end of a worker's output is kept, and how large its log may grow meanwhile.
KEPT_OUTPUT, LARGEST_LOG = 3000, 10_000_000

#: Python cannot start without these on some systems. They hold nothing private.
_SYSTEM = ("SYSTEMROOT", "WINDIR", "COMSPEC", "LD_LIBRARY_PATH")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


class Interrupted(Exception):
    """The teacher stopped the marking, so this run says nothing about the student."""


@dataclass(frozen=True)
class Limits:
    """What each student may use. Setting `stop` ends every worker."""

    minutes: float
    gigabytes: float
    stop: threading.Event


@dataclass(frozen=True)
class Work:
    """A worker's `events`, the `problem` that ended it early, its last `output`, and its time."""

    events: list[dict[str, Any]]
    problem: str | None
    output: str
    seconds: float

    def all(self, kind: str) -> list[Any]:
        """What the events of one kind say."""
        return [event[kind] for event in self.events if kind in event]


def run_worker(
    job: dict[str, Any], desk: Path, folder: Path, limits: Limits, used: float = 0
) -> Work:
    """Do a job in `folder`, in the student's time less the seconds already `used`."""
    home, start, seconds = desk / "home", time.monotonic(), 60 * limits.minutes - used
    home.mkdir(parents=True)
    began = time.time()
    job = job | {"deadline": began + seconds, "marker": os.getpid()}
    (desk / worker.JOB).write_text(json.dumps(job), "utf-8")
    with (desk / "output.txt").open("a+b") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", worker.__name__, str(desk)],
            cwd=folder,
            env=_environment(home),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        family, breach = {psutil.Process(process.pid)}, None
        try:
            while breach is None and process.poll() is None and not limits.stop.wait(0.1):
                breach = _breach(family, limits, late=time.monotonic() - start > seconds + 0.3)
                if os.fstat(log.fileno()).st_size > LARGEST_LOG:
                    log.truncate(0)
        finally:
            _end(process, family, home, began)
        log.seek(max(os.fstat(log.fileno()).st_size - KEPT_OUTPUT, 0))
        output = log.read(KEPT_OUTPUT).decode(errors="replace")
    if limits.stop.is_set():
        raise Interrupted
    work = Work(_events(desk), None, output, time.monotonic() - start)
    if work.all("done"):
        return work
    doing = " ".join(map(str, work.all("doing")[-1:])) or "starting"
    ended = breach or f"The program ended early, with exit status {process.returncode}"
    problem = (
        "".join(map(str, work.all("problem")[:1]))
        or f"{ended}, while {doing}.{_stuck(desk, folder)}"
    )
    return Work(work.events, problem, output, work.seconds)


def _environment(home: Path) -> dict[str, str]:
    homes = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
    return {
        **{name: os.environ[name] for name in _SYSTEM if name in os.environ},
        **dict.fromkeys(homes, str(home)),
        **dict.fromkeys((*_THREADS, "OPENCV_FOR_THREADS_NUM", "PYTHONUTF8"), "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(_import_path()),
        "MPLBACKEND": "agg",  # so that plt.show() waits for nobody
    }


def _import_path() -> list[str]:
    """Where the marker's libraries are, less the folder that it happened to be started in."""
    package = str(Path(worker.__file__).parents[4])
    paths = [path for path in sys.path if path and Path(path).resolve() != Path.cwd()]
    return [*(str(Path(path).resolve()) for path in paths), package]


def _breach(family: set[psutil.Process], limits: Limits, late: bool) -> str | None:
    """Add the worker's new descendants to its `family`, and say which limit they have passed."""
    memory, parents = 0, {}
    for member in [*family]:
        try:
            if not member.is_running():
                raise psutil.NoSuchProcess(member.pid)
            memory += member.memory_info().rss
            parents[member] = member.ppid()
        except psutil.Error:
            family.discard(member)
    if len(family) > MOST_PROCESSES:
        return f"Stopped for starting over {MOST_PROCESSES} processes"
    for member, parent in parents.items():
        if parent not in {one.pid for one in parents}:  # the worker, or an orphan
            with suppress(psutil.Error):
                family.update(member.children(recursive=True))
    if memory > limits.gigabytes * 1e9:
        return f"Stopped at the memory limit of {limits.gigabytes:g} GB"
    return f"Stopped at the time limit of {limits.minutes:g} minutes" if late else None


def _end(process: subprocess.Popen, family: set[psutil.Process], home: Path, began: float) -> None:
    """Kill the worker's group, its known descendants, and any that broke away between two looks.

    Those are known by the home folder that they inherited, which no other process has.
    """
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    for other in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if other.create_time() > began - 2 and other.environ().get("HOME") == str(home):
                family.add(other)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    process.kill()
    process.wait()


def _events(desk: Path) -> list[dict[str, Any]]:
    events = []
    with suppress(OSError), (desk / worker.EVENTS).open("rb") as file:
        for line in file.readlines(LARGEST_LOG):
            with suppress(ValueError):  # the last line may be cut short
                events.append(json.loads(line))
    return [event for event in events if isinstance(event, dict)]


def _stuck(desk: Path, folder: Path) -> str:
    """The innermost of the student's lines that was running when the time was up."""
    with suppress(OSError):
        text = (desk / worker.STUCK).read_text("utf-8", "replace")
        for file, line, function in re.findall(r'File "(.*)", line (\d+) in (.*)', text):
            if Path(file).is_relative_to(folder):
                return f" It was at line {line} of {Path(file).name}, in {function}."
    return ""
