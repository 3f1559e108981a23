"""Which notebooks in a hand-in are chapters that the student has worked on."""

from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from ...._support.errors import HogfaceError
from ...book.chapters import chapters_of, code_cells, read_notebook, shipped_workbook
from ...book.verdicts import is_exercise, verdicts_of
from ..handout import own_files


def _code(notebook: NotebookNode) -> set[str]:
    """The code of its exercises."""
    return {cell.source.strip() for cell in code_cells(notebook) if is_exercise(cell)}


@cache
def _workbook() -> tuple[dict[str, str], set[str]]:
    """Each exercise's chapter, and the code of every exercise as it is handed out."""
    notebooks = {path.stem: read_notebook(path) for path in chapters_of(shipped_workbook())}
    chapter_of = {name: stem for stem, one in notebooks.items() for name in verdicts_of(one)}
    return chapter_of, set[str]().union(*map(_code, notebooks.values()))


def find_chapters(folder: Path) -> tuple[list[Path], list[str], list[str]]:
    """The notebooks to run, the exercises of those chapters, and notes on unreadable ones.

    A chapter is known by its exercises, whatever its file is called. One whose exercises are as
    they were handed out has no answers, and is not worth the time.
    """
    to_run, chapters, notes = [], set(), []
    for path in (file for file in own_files(folder) if file.suffix.lower() == ".ipynb"):
        try:
            notebook = read_notebook(path)
            code, names = _code(notebook), verdicts_of(notebook)
        except (HogfaceError, AttributeError, TypeError, KeyError):
            notes.append(f"{path.name} is not a readable notebook.")
            continue
        if not names or any("course.Project(" in cell.source for cell in code_cells(notebook)):
            continue
        chapter_of, handed_out = _workbook()
        if (own := {chapter_of[n] for n in names if n in chapter_of}) and not code <= handed_out:
            to_run.append(path)
            chapters |= own
    exercises = (
        [name for name, stem in _workbook()[0].items() if stem in chapters] if to_run else []
    )
    return to_run, exercises, notes
