"""A handout is clean, whatever the teacher has done in the workbook."""

import copy
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook, new_output
from workbooks import SOLUTION, exercise, make_workbook, solution

from hogface import HogfaceError
from hogface.course.book.chapters import (
    chapters_of,
    has_tag,
    is_workbook,
    read_notebook,
    shipped_workbook,
    write_notebook,
)
from hogface.course.book.copies import copy_workbook
from hogface.course.book.handouts import write_handout
from hogface.course.book.stamps import stamp

BLANK = 'answer = ...\ncourse.check("sum", answer)'
ANSWER = BLANK.replace("...", "'secret'")


def shown(text):
    return [new_output("display_data", {"text/plain": text})]


@pytest.fixture
def chapter(tmp_path):
    """A stored chapter's path, in the workbook ``mine``."""
    cells = [
        markdown("# 0. Start"),
        code("plot()", outputs=shown("a figure")),
        code("photos()", metadata={"tags": ["dataset-photo"]}),
        exercise(BLANK),
        solution(),
    ]
    path = chapters_of(make_workbook(tmp_path / "mine", _00_start_here=cells))[0]
    edit(path, stamp)
    return path


def edit(path, change):
    notebook = read_notebook(path)
    change(notebook)
    write_notebook(notebook, path)


def hand_out(chapter):
    """The handout's files by name, as text."""
    target = chapter.parents[2] / "handout"
    write_handout(chapter.parents[1], target)
    files = filter(Path.is_file, target.rglob("*"))
    return {path.name: path.read_text("utf-8", "replace") for path in files}


def test_untouched_chapter_lacks_only_its_solutions(chapter, tmp_path, cli, monkeypatch):
    monkeypatch.chdir(chapter.parent)
    result = cli("lab", "--no-solutions", tmp_path / "handout")
    assert result.status == 0 and str(tmp_path / "mine") in result.err
    handout = read_notebook(chapters_of(tmp_path / "handout")[0])
    assert handout.cells == read_notebook(chapter).cells[:-1]
    assert (tmp_path / "handout/docs/guide.md").exists()
    assert "already holds notebooks" in cli("lab", "--no-solutions", tmp_path / "handout").err


def second_attempt(notebook):
    notebook.cells.insert(3, copy.deepcopy(notebook.cells[3]))
    notebook.cells[3].update(source=ANSWER, id="second")


ATTEMPTS = {
    "an answer": lambda n: n.cells[3].update(source=ANSWER, outputs=shown("✓ secret")),
    "an answer without its check": lambda n: n.cells[3].update(source="secret"),
    "only its verdict": lambda n: n.cells[3].update(outputs=shown("✓ secret")),
    "a second attempt": second_attempt,
    "an attempt in a new cell": lambda n: n.cells.append(code(ANSWER)),
    "an attempt in a new cell above": lambda n: n.cells.insert(1, code(ANSWER)),
    "a scratch cell": lambda n: n.cells.append(code("def f(): return 'secret'")),
    "a photograph": lambda n: n.cells[2].update(outputs=shown("secret")),
    "a photograph in another cell": lambda n: n.cells[1].update(outputs=shown("secret")),
    "a widget's state": lambda n: n.metadata.update(widgets={"picture": "secret"}),
    "a solution without its tag": lambda n: n.cells.append(markdown(SOLUTION)),
}


@pytest.mark.parametrize("attempt", ATTEMPTS.values(), ids=ATTEMPTS)
def test_no_attempt_is_handed_out(chapter, tmp_path, attempt):
    edit(chapter, attempt)
    assert "secret" not in hand_out(chapter)[chapter.name]
    cells = read_notebook(tmp_path / "handout/notebooks" / chapter.name).cells
    assert [cell.source for cell in cells] == ["# 0. Start", "plot()", "photos()", BLANK]


@pytest.mark.parametrize("name", ["week 1.ipynb", "1_start.ipynb", "week1/00_start.ipynb"])
def test_renamed_chapter_is_cleaned_too(chapter, tmp_path, name):
    shutil.copy(chapter, chapter.with_name("other.ipynb"))
    edit(chapter, ATTEMPTS["an answer"])
    (chapter.parent / name).parent.mkdir(exist_ok=True)
    chapter.rename(chapter.parent / name)
    assert is_workbook(tmp_path / "mine")
    text = hand_out(chapter)[name.split("/")[-1]]
    assert "secret" not in text and "answer = ..." in text


def test_teachers_text_and_marked_cells_stay_and_stray_files_go(chapter):
    own = [
        markdown("Due on Friday ![map](room%201.svg)"),
        code("mine()", metadata={"tags": ["handout"]}),
    ]
    edit(chapter, lambda notebook: notebook.cells.extend(own))
    shutil.copy(chapter, chapter.with_name("00_start_here-Copy1.ipynb"))
    write_notebook(new_notebook(cells=[code(ANSWER)]), chapter.with_name("Untitled.ipynb"))
    for name in "room 1.svg", "answers.py", "overlay.jpg":
        chapter.with_name(name).write_text("x")
    files = hand_out(chapter)
    assert files.keys() == {chapter.name, "room 1.svg", "guide.md", "dot.svg"}
    assert "Due on Friday" in files[chapter.name] and "mine()" in files[chapter.name]


def test_exercise_whose_blank_is_unknown_stops_the_handout(chapter, tmp_path):
    edit(chapter, lambda notebook: notebook.cells.append(exercise("mine = 'secret'")))
    with pytest.raises(HogfaceError, match=r"cannot tell.*Tag the cell `handout`"):
        hand_out(chapter)
    assert not (tmp_path / "handout").exists()


def test_shipped_workbook_is_clean_after_every_exercise_was_answered(tmp_path):
    copy_workbook(shipped_workbook(), tmp_path / "mine")

    def answer(notebook):
        for cell in notebook.cells:
            if has_tag(cell, "exercise"):
                cell.source = cell.source.replace("...", "'my own answer'")

    for chapter in chapters_of(tmp_path / "mine"):
        edit(chapter, answer)
    files = hand_out(chapter)
    assert {path.name for path in chapters_of(shipped_workbook())} <= files.keys()
    assert [name for name in files if "my own answer" in files[name]] == []
    assert [n for n in files if n.endswith("ipynb") and "<summary>Solution" in files[n]] == []


def test_copy_overwrites_nothing(chapter, tmp_path):
    mine = tmp_path / "copy/notebooks" / chapter.name
    mine.parent.mkdir(parents=True)
    mine.write_text("my work")
    assert len(copy_workbook(tmp_path / "mine", tmp_path / "copy")) == 2
    assert mine.read_text() == "my work"
