"""Run chapters on the real data, and store their outputs in notebooks/.

Findings are checked strictly, and a chapter that fails is left as it was. Set HOGFACE_CACHE
to an empty folder to time a cold run.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import psutil
import typer
from nbformat import NotebookNode, from_dict

from hogface import HogfaceError
from hogface.course.book.chapters import (
    DATASET_PHOTO,
    chapters_of,
    has_tag,
    local_workbook,
    shipped_workbook,
    write_notebook,
)
from hogface.course.book.execution import Run, run_chapter
from hogface.course.book.jobs import side_by_side
from hogface.course.book.stamps import stamp
from hogface.course.book.verdicts import UNANSWERED
from hogface.course.datasets.catalogue import require

#: A stored notebook's metadata, the same whichever machine ran it.
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(
    chapters: Annotated[list[str] | None, typer.Argument()] = None,
    jobs: Annotated[
        int, typer.Option(min=1, help="Chapters at once. More inflate the seconds and the memory.")
    ] = 1,
) -> None:
    """Refresh the stored outputs of the given chapters, or of all."""
    require("course")
    os.environ["HOGFACE_STRICT"] = "1"
    stale, paths = [], chapters_of(local_workbook() or shipped_workbook(), chapters or ())
    with side_by_side(run_measured, paths, jobs) as run_of:
        for chapter in paths:
            before, run, peak = run_of(chapter)
            print(f"{chapter.stem:<22} {run}, peak memory {peak / 1e9:.2f} GB", flush=True)
            if chapter.read_bytes() != before:
                stale.append(f"{chapter.stem} (edited while it ran)")
            elif run.problem or run.passed_over:
                stale.append(chapter.stem)
            elif answered := [name for name, one in run.verdicts.items() if one != UNANSWERED]:
                stale.append(f"{chapter.stem} (not blank: {', '.join(answered)})")
            else:
                write_notebook(for_storage(run.notebook), chapter)
    if stale:
        raise HogfaceError(f"not refreshed: {', '.join(stale)}")


def run_measured(chapter: Path, stop: threading.Event) -> tuple[bytes, Run, int]:
    """The file as it was, its run, and the most bytes that all kernels held meanwhile."""
    samples, finished = [0], threading.Event()

    def sample() -> None:
        while not finished.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                kernels = psutil.Process().children(recursive=True)
                samples.append(sum(kernel.memory_info().rss for kernel in kernels))

    threading.Thread(target=sample).start()
    try:
        return chapter.read_bytes(), run_chapter(chapter, stop), max(samples)
    finally:
        finished.set()


def for_storage(notebook: NotebookNode) -> NotebookNode:
    """The notebook without the data sets' photographs, which may not be redistributed."""
    notebook.metadata = from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code" and has_tag(cell, DATASET_PHOTO):
            cell.outputs = []
    stamp(notebook)
    return notebook


if __name__ == "__main__":
    try:
        typer.run(refresh)
    except HogfaceError as error:
        raise SystemExit(f"refresh: {error}") from None
