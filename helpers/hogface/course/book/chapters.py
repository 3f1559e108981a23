"""Where the workbook is, and which chapters it has.

A workbook is a folder that holds ``notebooks/`` and the ``docs/`` that they link to.
"""

from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..._support.checkout import checkout
from ..._support.errors import HogfaceError
from ..._support.files import write_atomically

FIRST_CHAPTER = "00_start_here.ipynb"

#: The tags of an exercise, of its solution, and of a cell that shows a data set's photographs.
EXERCISE, SOLUTION, DATASET_PHOTO = "exercise", "solution", "dataset-photo"


def shipped_workbook() -> Path:
    """The workbook that came with the package: the checkout's, or the one in the wheel."""
    return checkout() or Path(str(resources.files("hogface")))


def local_workbook() -> Path | None:
    """The workbook that the current folder is in: a checkout, or a reader's own copy."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "notebooks" / FIRST_CHAPTER).is_file():
            return folder
    return None


def chapters_of(workbook: Path, wanted: Sequence[str] = ()) -> list[Path]:
    """The workbook's notebooks in order: all of them, or those that are `wanted`.

    ``4``, ``04``, ``sliding_window`` and ``notebooks/04_sliding_window.ipynb`` are one chapter.
    """
    chapters = sorted((workbook / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    if not chapters:
        raise HogfaceError(f"there are no chapters in {workbook / 'notebooks'}")
    return sorted({_find(name, chapters) for name in wanted}) or chapters


def _find(name: str, chapters: list[Path]) -> Path:
    stem = Path(name).name.removesuffix(".ipynb")
    for chapter in chapters:
        if stem.zfill(2) in (chapter.stem, *chapter.stem.split("_", 1)) and stem:
            return chapter
    known = ", ".join(chapter.stem for chapter in chapters)
    raise HogfaceError(f"there is no chapter {name!r}: choose from {known}")


def read_notebook(path: Path) -> NotebookNode:
    """The notebook in a file."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise HogfaceError(f"{path} is not a readable notebook") from error


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook as Jupyter does, whole or not at all."""
    with write_atomically(path) as file:
        file.write(f"{nbformat.writes(notebook)}\n".encode())


def has_tag(cell: NotebookNode, tag: str) -> bool:
    """Whether the cell carries `tag`."""
    return tag in cell.metadata.get("tags", ())


def clear_outputs(notebook: NotebookNode) -> None:
    """Remove every trace of a run."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            cell.metadata.pop("execution", None)
