"""Running one notebook in a fresh kernel."""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, v4

from ..._support.errors import MissingDataError
from ..._support.folders import user_path
from ..._support.progress import BLANK
from .chapters import clear_outputs, read_notebook
from .verdicts import is_exercise, notes_in, verdicts_of

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True)
class Run:
    """A `notebook` with fresh outputs, and the `problem` that stopped it, if one did."""

    notebook: NotebookNode
    seconds: float
    problem: str | None = None
    lacks_data: bool = False

    @classmethod
    def never_started(cls, error: Exception) -> "Run":
        """The run of a notebook that could not be read."""
        return cls(v4.new_notebook(), 0, f"before its first cell: {error}")

    @property
    def failed(self) -> bool:
        """Whether it was stopped by anything but a missing data set."""
        return self.problem is not None and not self.lacks_data

    @property
    def verdicts(self) -> dict[str, str]:
        """By exercise: "right", "wrong", "unanswered" or "not reached"."""
        return verdicts_of(self.notebook)

    @property
    def passed_over(self) -> list[str]:
        """For each cell that `course.needs` passed over, why."""
        notes = (note for cell in self.notebook.cells for note in notes_in(cell))
        return [note["passed over"] for note in notes if "passed over" in note]

    def __str__(self) -> str:
        if self.problem is not None:
            return f"passed over: {self.problem}" if self.lacks_data else f"FAILED {self.problem}"
        ran = f"ran in {self.seconds:.1f} s"
        if reasons := self.passed_over:
            cells = "1 cell" if len(reasons) == 1 else f"{len(reasons)} cells"
            return f"{ran}, with {cells} passed over: {'; '.join(dict.fromkeys(reasons))}"
        return ran


def make_settings_absolute() -> None:
    """Anchor the folders that the environment names, since kernels start in ``notebooks/``."""
    for name in ("HOGFACE_DATA", "HOGFACE_CACHE"):
        if setting := os.environ.get(name):
            os.environ[name] = str(user_path(setting).resolve())


def run_chapter(chapter: Path, stop: Event | None = None, cell_seconds: int | None = None) -> Run:
    """Execute a notebook with this interpreter, in its own folder. Its file is left alone.

    An error in an exercise costs that exercise alone. After any other, only the exercises are
    still tried. A cell that takes over `cell_seconds` is interrupted, which is an error.
    Another thread can kill the kernel by setting `stop`.
    """
    make_settings_absolute()
    # An old ipykernel's debugger would warn of frozen modules, here and again in the kernel.
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
    notebook = read_notebook(chapter)
    clear_outputs(notebook)
    client = _Client(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": str(chapter.parent)}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        force_raise_errors=True,  # whatever a cell's tags say
        timeout=cell_seconds,
        interrupt_on_timeout=True,
    )
    manager = client.create_kernel_manager()
    if manager.has_trait("transport_encryption"):  # from jupyter-client 8.10
        manager.transport_encryption = "auto"
    # With no folders to search, "python3" can only mean the interpreter that is running.
    manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    start = time.perf_counter()
    try:
        _execute(client, stop or Event())
    except DeadKernelError:
        died = f"{client.place}: the kernel died, perhaps for lack of memory"
        client.problem = client.problem or died
    _remove_residue(notebook)
    return Run(notebook, time.perf_counter() - start, client.problem, client.lacks_data)


class _Client(NotebookClient):
    """Goes on after an error, and keeps the first that was not an exercise's."""

    place, lacks_data = "before its first cell", False
    problem: str | None = None

    async def async_execute_cell(
        self, cell: NotebookNode, cell_index: int, *args: Any, **options: Any
    ) -> NotebookNode:
        if cell.cell_type != "code" or not cell.source.strip():
            return cell
        if self.problem and not is_exercise(cell):
            return cell
        line = cell.source.strip().splitlines()[0]
        self.place = f"in cell [{self.code_cells_executed + 1}] `{line}`"
        try:
            await super().async_execute_cell(cell, cell_index, *args, **options)
        except CellExecutionError as error:
            self._record(cell, error.ename, error.evalue)
        return cell

    def _record(self, cell: NotebookNode, kind: str, message: str) -> None:
        if self.problem:  # the exercise may only have lacked a name from a cell that never ran
            cell.outputs = [out for out in cell.outputs if out.get("ename") != "NameError"]
        elif kind == MissingDataError.__name__:
            self.problem, self.lacks_data = message, True
        elif not is_exercise(cell):
            self.problem = f"{self.place}: {kind}: {message}"


def _execute(client: NotebookClient, stop: Event) -> None:
    """Execute in a second thread: on the main one nbclient takes Ctrl-C for a dead kernel."""

    def execute() -> None:
        # ZeroMQ warns of the loop that Windows has by default.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(client.async_execute())

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(execute)
        try:
            while wait([running], timeout=0.1).not_done and not stop.is_set():
                pass  # Windows interrupts no endless wait
        finally:
            while wait([running], timeout=0.1).not_done:
                provisioner = getattr(client.km, "provisioner", None)
                if kernel := getattr(provisioner, "process", None):  # once it has started
                    kernel.kill()
    running.result()


def _remove_residue(notebook: NotebookNode) -> None:
    """Drop the widgets, which mean nothing without their kernel."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]
            cell.outputs = [out for out in cell.outputs if out.get("data") != BLANK]
