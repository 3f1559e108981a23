"""Copies of the workbook: one to work in, and one to hand out."""

import shutil
from pathlib import Path

from ..._support.errors import HogfaceError
from ..._support.files import write_atomically
from .chapters import SOLUTION, chapters_of, has_tag, read_notebook, write_notebook


def copy_workbook(workbook: Path, target: Path) -> list[Path]:
    """Copy the notebooks and docs that `target` lacks, and return them. Nothing is overwritten."""
    copies = []
    for file in sorted([*workbook.glob("notebooks/**/*"), *workbook.glob("docs/**/*")]):
        name = file.relative_to(workbook)
        hidden = any(part.startswith(".") for part in name.parts)
        if file.is_file() and not hidden and not (target / name).exists():
            with file.open("rb") as original, write_atomically(target / name) as copy:
                shutil.copyfileobj(original, copy)
            copies.append(target / name)
    return copies


def write_handout(workbook: Path, target: Path) -> None:
    """Copy the workbook to `target`, without the exercises' solutions."""
    if any(target.glob("notebooks/*.ipynb")):
        raise HogfaceError(f"{target / 'notebooks'} already holds notebooks: choose a new folder")
    notebooks = {chapter.name: read_notebook(chapter) for chapter in chapters_of(workbook)}
    for name, notebook in notebooks.items():
        notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, SOLUTION)]
        write_notebook(notebook, target / "notebooks" / name)
    copy_workbook(workbook, target)
