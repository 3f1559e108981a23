"""Check that the stored notebooks are fit to commit. ``tools/refresh.py`` makes them so."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from hogface.course.book.chapters import (
    DATASET_PHOTO,
    chapters_of,
    code_cells,
    has_tag,
    local_workbook,
    read_notebook,
    shipped_workbook,
)
from hogface.course.book.execution import WIDGET_VIEW
from hogface.course.book.stamps import is_untouched

MAX_BYTES = 10_000_000
MACHINE_PATH = re.compile(
    r"(?<![\w./~:-])/(home|Users|root|tmp|work|var|opt|usr|mnt|private)/|\b[A-Z]:\\|site-packages"
)
PRACTICE = re.compile("practice data", re.IGNORECASE)
LOCAL_LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)")


def faults_of_chapter(chapter: Path) -> Iterator[str]:
    notebook = read_notebook(chapter)
    number = int(chapter.name[:2])
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    if not prose or not re.match(rf"# 0?{number}\. ", prose[0]):
        yield f"it does not begin with '# {number}. Title'"
    for target in LOCAL_LINK.findall("\n".join(prose)):
        if not (chapter.parent / target).exists():
            yield f"its link to {target} is broken"
    if "widgets" in notebook.metadata:
        yield "it stores the state of widgets"
    code = code_cells(notebook)
    if [cell.execution_count for cell in code] != list(range(1, len(code) + 1)):
        yield "it was not run once from top to bottom"
    if not all(map(is_untouched, code)):
        yield "it was changed after tools/refresh.py stored it"
    for count, cell in enumerate(code, 1):
        yield from (f"cell [{count}] {fault}" for fault in faults_of_cell(cell))


def faults_of_cell(cell: NotebookNode) -> Iterator[str]:
    if has_tag(cell, DATASET_PHOTO) and cell.outputs:
        yield f"is tagged {DATASET_PHOTO} but has output"
    if "execution" in cell.metadata:
        yield "stores timings"
    for output in cell.outputs:
        data = output.get("data", {})
        texts = [value for kind, value in data.items() if kind.startswith("text/")]
        text = "\n".join([output.get("text", ""), *texts])
        if output.output_type == "error" or output.get("name") == "stderr":
            yield "has an error or a warning"
        if WIDGET_VIEW in data:
            yield "stores a widget"
        if path := MACHINE_PATH.search(text):
            yield f"shows a path of one machine ({path[0]})"
        if PRACTICE.search(text):
            yield "shows practice data"


def main() -> None:
    chapters = chapters_of(local_workbook() or shipped_workbook())
    faults = [f"{path.name}: {fault}" for path in chapters for fault in faults_of_chapter(path)]
    size = sum(chapter.stat().st_size for chapter in chapters)
    if size >= MAX_BYTES:
        faults.append(f"the notebooks take {size / 1e6:.1f} MB, over {MAX_BYTES / 1e6:.0f} MB")
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(chapters)} notebooks, {size / 1e6:.1f} MB: fit to commit")


if __name__ == "__main__":
    main()
