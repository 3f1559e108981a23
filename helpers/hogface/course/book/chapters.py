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

#: The tags of an exercise, of its solution, and of a cell that shows a data set's photographs.
EXERCISE, SOLUTION, DATASET_PHOTO = "exercise", "solution", "dataset-photo"

#: A chapter's file name.
NUMBERED = "[0-9][0-9]_*.ipynb"


def shipped_workbook() -> Path:
    """The workbook that came with the package: the checkout's, or the one in the wheel."""
    return checkout() or Path(str(resources.files("hogface")))


def is_workbook(folder: Path) -> bool:
    """Whether ``notebooks/`` in `folder` holds one of our chapters, under any name."""
    ours = _shipped_names()
    try:
        return any(
            path.name in ours or b'"hogface": {' in path.read_bytes()  # see `stamps`
            for path in sorted(folder.glob("notebooks/*.ipynb"))
        )
    except OSError:  # somebody else's folder
        return False


def local_workbook() -> Path | None:
    """The workbook that the current folder is in: a checkout, or a reader's own copy."""
    return next(filter(is_workbook, (Path.cwd(), *Path.cwd().parents)), None)


def nearby_workbook() -> Path | None:
    """The workbook that the current folder is in, or else the one that is directly in it."""
    if workbook := local_workbook():
        return workbook
    inside = [path for path in sorted(Path.cwd().glob("[!.]*")) if is_workbook(path)]
    if len(inside) > 1:
        names = ", ".join(path.name for path in inside)
        raise HogfaceError(f"there are several workbooks here ({names}): go into one of them")
    return inside[0] if inside else None


def chapters_of(workbook: Path, wanted: Sequence[str] = ()) -> list[Path]:
    """The workbook's notebooks in order: all of them, or those that are `wanted`.

    ``4``, ``04``, ``sliding_window`` and ``04_sliding_window.ipynb`` are one chapter.
    """
    numbered = sorted((workbook / "notebooks").glob(NUMBERED))
    chapters = [path for path in numbered if not is_copy(path)]
    if not chapters:
        raise HogfaceError(f"there are no chapters in {workbook / 'notebooks'}")
    return sorted({_find(name, chapters) for name in wanted}) or chapters


def is_copy(notebook: Path) -> bool:
    """Whether its name only adds to a chapter's beside it, as ``01_hog-Copy1`` does."""
    others = (path.stem for path in notebook.parent.glob(NUMBERED) if path != notebook)
    return any(stem in notebook.stem for stem in others)


def _shipped_names() -> set[str]:
    chapters = (shipped_workbook() / "notebooks").glob(NUMBERED)
    return {path.name for path in chapters}


def _find(name: str, chapters: list[Path]) -> Path:
    if Path(name).parent not in (Path(), Path("notebooks")):
        raise HogfaceError(f"there is no notebook or workbook {name}")
    stem = Path(name).name.removesuffix(".ipynb")
    if stem and (exact := chapters[0].with_name(f"{stem}.ipynb")).is_file():
        return exact
    found = [path for path in chapters if stem and stem.zfill(2) in path.stem.split("_", 1)]
    found = [path for path in found if path.name in _shipped_names()] or found
    if len(found) == 1:
        return found[0]
    known = ", ".join(chapter.stem for chapter in found or chapters)
    how_many = "more than one" if found else "no"
    raise HogfaceError(f"there is {how_many} chapter {name!r}: choose from {known}")


def read_notebook(path: Path) -> NotebookNode:
    """The notebook in a file."""
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
        nbformat.validate(notebook, relax_add_props=True)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError) as error:
        raise HogfaceError(f"{path} is not a readable notebook") from error
    return notebook


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook as Jupyter does, whole or not at all."""
    with write_atomically(path) as file:
        file.write(f"{nbformat.writes(notebook)}\n".encode())


def has_tag(cell: NotebookNode, tag: str) -> bool:
    """Whether the cell carries `tag`."""
    return tag in cell.metadata.get("tags", ())


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that hold some code."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def clear_outputs(notebook: NotebookNode) -> None:
    """Remove every trace of a run."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            cell.metadata.pop("execution", None)
