"""A copy of the workbook to hand out, with no solution, answer or photograph in it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from ..._support.errors import HogfaceError
from .chapters import (
    NUMBERED,
    SOLUTION,
    chapters_of,
    clear_outputs,
    code_cells,
    has_tag,
    is_copy,
    read_notebook,
    shipped_workbook,
    write_notebook,
)
from .copies import copy_files, files_in
from .stamps import blank_of, is_stamped, is_untouched
from .verdicts import exercises_in, is_exercise

#: The tag of a teacher's own code cell, which is handed out as it stands.
HANDOUT = "handout"


def write_handout(workbook: Path, target: Path) -> list[str]:
    """Write the handout, and return a line on each thing that was undone or left out.

    The teacher's changes to the text and to the chapters' own code stay. Whatever may be the
    trace of an attempt goes: answers, added code cells, new outputs and stray files.
    """
    if any(target.glob("notebooks/*.ipynb")):
        raise HogfaceError(f"{target / 'notebooks'} already holds notebooks: choose a new folder")
    files = files_in(workbook, "notebooks")
    notebooks = {path: notebook for path in files if (notebook := _chapter_in(path))}
    changes = [line for path, one in notebooks.items() for line in _clean(one, path.name)]
    prose = "\n".join(
        cell.source for one in notebooks.values() for cell in one.cells if cell.cell_type != "code"
    )
    linked = [path for path in files if _is_linked(path.relative_to(workbook / "notebooks"), prose)]
    plain = [path for path in linked + files_in(workbook, "docs") if path.suffix != ".ipynb"]
    copy_files(plain, workbook, target)
    for path, notebook in notebooks.items():
        write_notebook(notebook, target / path.relative_to(workbook))
    if strays := [path.name for path in files if path not in notebooks and path not in plain]:
        more = f" and {len(strays) - 5} more" if len(strays) > 5 else ""
        changes.append(f"left out, as no part of a chapter: {', '.join(strays[:5])}{more}")
    return changes


def _chapter_in(path: Path) -> NotebookNode | None:
    """The notebook, if it is a chapter under any name, and not a spare copy or a scratch pad."""
    if path.suffix != ".ipynb" or is_copy(path):
        return None
    notebook = read_notebook(path)
    marked = any(is_stamped(cell) or _is_solution(cell) for cell in notebook.cells)
    return notebook if marked or path.match(NUMBERED) or _has_own_cells(notebook) else None


def _has_own_cells(notebook: NotebookNode) -> bool:
    return any(has_tag(cell, HANDOUT) for cell in notebook.cells)


def _is_solution(cell: NotebookNode) -> bool:
    return has_tag(cell, SOLUTION) or "<summary>Solution" in cell.source


def _is_linked(name: Path, prose: str) -> bool:
    forms = (name.as_posix(), quote(name.as_posix()))
    return any(f"{before}{form}" in prose for form in forms for before in ("](", "](./", 'src="'))


def _clean(notebook: NotebookNode, name: str) -> Iterator[str]:
    """Clean the notebook in place, and say what that took."""
    code = code_cells(notebook)
    as_stored = all(map(is_untouched, code)) and "widgets" not in notebook.metadata
    came_stamped = any(map(is_stamped, code))
    own_blanks = _blanks_in(code)
    kept, blanks, blanked, added = [], set(), 0, 0
    for cell in notebook.cells:
        if _is_solution(cell):
            continue
        if cell.cell_type == "code" and not has_tag(cell, HANDOUT):
            if blank_of(cell) or is_exercise(cell):
                blank = blank_of(cell) or _find_blank(cell, own_blanks, name)
                # A second attempt, in a cell of its own.
                if blank in blanks or (not blank_of(cell) and blank in own_blanks.values()):
                    added += 1
                    continue
                blanks.add(blank)
                blanked += cell.source != blank
                cell.source = blank
            elif came_stamped and not is_stamped(cell):
                added += bool(cell.source.strip())
                continue
        kept.append(cell)
    notebook.cells = kept
    if not as_stored:
        clear_outputs(notebook)
        yield f"{name}: cleared the outputs"
    if blanked:
        yield f"{name}: put back the blank of {blanked} answered exercise(s)"
    if added:
        yield f"{name}: left out {added} added code cell(s); the tag `{HANDOUT}` keeps one"


def _find_blank(cell: NotebookNode, own_blanks: dict[str, str], name: str) -> str:
    """The blank of an exercise whose cell does not remember it."""
    for exercise in exercises_in(cell.source):
        if blank := own_blanks.get(exercise) or _shipped_blanks().get(exercise):
            return blank
    first = cell.source.strip().partition("\n")[0]
    raise HogfaceError(
        f"{name}: cannot tell whether the exercise `{first}` holds an answer. "
        f"Tag the cell `{HANDOUT}` to hand it out as it stands"
    )


def _blanks_in(cells: list[NotebookNode]) -> dict[str, str]:
    blanks = filter(None, map(blank_of, cells))
    return {exercise: blank for blank in blanks for exercise in exercises_in(blank)}


@cache
def _shipped_blanks() -> dict[str, str]:
    blanks: dict[str, str] = {}
    for chapter in chapters_of(shipped_workbook()):
        with suppress(HogfaceError):
            blanks |= _blanks_in(read_notebook(chapter).cells)
    return blanks
