"""The first chapter's map and the teachers' guide agree with the chapters themselves."""

import re
from pathlib import Path

import nbformat
import pytest

from hogface.course.book.chapters import DATASET_PHOTO
from hogface.course.book.pages import notebook_html

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


def prose(path):
    cells = nbformat.read(path, 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_title_and_study_time_are_listed(path):
    text = prose(path)
    title = text.splitlines()[0].removeprefix("# ")
    minutes = re.search(r"about (?:(\d+) minutes|an hour) to study", text)[1] or "60"
    assert f"| [{title}]({path.name}) |" in prose(NOTEBOOKS[0])
    assert f"| {title} | {minutes} |" in (ROOT / "docs" / "teaching.md").read_text("utf-8")


def test_book_says_where_a_figure_is_left_out():
    v4, tagged = nbformat.v4, {"tags": [DATASET_PHOTO]}
    drawn = [v4.new_output("display_data", {"text/plain": "a figure"})]
    cells = [
        v4.new_code_cell("stored", metadata=tagged),
        v4.new_code_cell("run", metadata=tagged, outputs=drawn),
        v4.new_code_cell("plain"),
    ]
    page = notebook_html(v4.new_notebook(cells=cells), ROOT)
    assert [bool(cell.select(".left-out")) for cell in page.select(".code_cell")] == [1, 0, 0]
