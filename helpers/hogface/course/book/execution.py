"""Running one chapter in a fresh kernel."""

import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from ..._support.errors import MissingDataError
from ..._support.folders import user_path
from ..._support.notebook_bar import BLANK
from .chapters import read_notebook

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True)
class Run:
    """A `notebook` with fresh outputs, and the `problem` that stopped it, if one did."""

    notebook: NotebookNode
    seconds: float
    problem: str | None = None
    lacks_data: bool = False

    @property
    def failed(self) -> bool:
        """Whether it was stopped by anything but a missing data set."""
        return self.problem is not None and not self.lacks_data

    def __str__(self) -> str:
        if self.problem is None:
            return f"ran in {self.seconds:.1f} s"
        return f"passed over: {self.problem}" if self.lacks_data else f"FAILED {self.problem}"


def make_settings_absolute() -> None:
    """Anchor the folders that the environment names, since kernels start in ``notebooks/``."""
    for name in ("HOGFACE_DATA", "HOGFACE_CACHE"):
        if setting := os.environ.get(name):
            os.environ[name] = str(user_path(setting).resolve())


def run_chapter(chapter: Path) -> Run:
    """Execute a notebook with this interpreter, in its own folder. Its file is left alone."""
    make_settings_absolute()
    notebook = read_notebook(chapter)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        cell.outputs, cell.execution_count = [], None
    started: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": str(chapter.parent)}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    manager = client.create_kernel_manager()
    manager.transport_encryption = "auto"
    # With no folders to search, "python3" can only mean the interpreter that is running.
    manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    problem, lacks_data, start = None, False, time.perf_counter()
    try:
        _execute(client, manager)
    except CellExecutionError as error:
        lacks_data = error.ename == MissingDataError.__name__
        problem = (
            error.evalue if lacks_data else f"{_place(started)}: {error.ename}: {error.evalue}"
        )
    except DeadKernelError:
        problem = f"{_place(started)}: the kernel died, perhaps for lack of memory"
    _remove_residue(notebook, code)
    return Run(notebook, time.perf_counter() - start, problem, lacks_data)


def _execute(client: NotebookClient, manager: KernelManager) -> None:
    """Execute in a second thread: on the main one nbclient takes Ctrl-C for a dead kernel."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client.execute)
        try:
            while wait([running], timeout=0.1).not_done:  # Windows interrupts no endless wait
                pass
        finally:
            while wait([running], timeout=0.1).not_done:
                if kernel := getattr(manager.provisioner, "process", None):  # once it has started
                    kernel.kill()
    running.result()


def _place(started: list[NotebookNode]) -> str:
    """The last of the started cells, by the number beside it and its first line."""
    if not started:
        return "before its first cell"
    return f"in cell [{len(started)}] `{started[-1].source.strip().splitlines()[0]}`"


def _remove_residue(notebook: NotebookNode, code: list[NotebookNode]) -> None:
    """Drop timings, and the widgets, which mean nothing without their kernel."""
    notebook.metadata.pop("widgets", None)
    for cell in code:
        cell.metadata.pop("execution", None)
        cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]
        cell.outputs = [out for out in cell.outputs if out.get("data") != BLANK]
