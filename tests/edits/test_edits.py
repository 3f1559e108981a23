'''Every chapter survives the edits that it invites. Run with ``pytest tests/edits``.

``NN.toml`` has a table for each run of chapter NN, on practice data::

    [another_policy]
    set = """
    policy = "replace"
    """
    shows = ["replace"]   # optional: words that the outputs, or the figures' titles, must hold
    lacks = ["2,000"]     # optional: words that they must not

Each assignment in ``set`` takes the place of the one to the same name in a cell that is tagged
``parameters``. The chapter must then run to its end, with no warning.
'''

import ast
import tomllib
from pathlib import Path

import pytest

from hogface.course.book.chapters import has_tag, read_notebook, write_notebook
from hogface.course.book.execution import run_chapter

HERE = Path(__file__).parent
CHAPTERS = {path.name[:2]: path for path in sorted(HERE.parents[1].glob("notebooks/*.ipynb"))}
EDITS = {
    f"{path.stem}-{name}": edit
    for path in sorted(HERE.glob("*.toml"))
    for name, edit in tomllib.loads(path.read_text("utf-8")).items()
}


def target(statement):
    return ast.unparse(statement.targets[0]) if isinstance(statement, ast.Assign) else None


def parameter_cells(notebook):
    return [cell for cell in notebook.cells if has_tag(cell, "parameters")]


def apply(assignments, notebook):
    wanted = {target(statement): statement for statement in ast.parse(assignments).body}
    for cell in parameter_cells(notebook):
        statements = ast.parse(cell.source).body
        cell.source = "\n".join(ast.unparse(wanted.pop(target(old), old)) for old in statements)
    assert not wanted, f"no parameters cell assigns {list(wanted)}"


def words_of(output):
    titles = output.get("metadata", {}).get("image/png", {}).get("alt")
    return titles or output.get("text") or output.get("data", {}).get("text/plain", "")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {name: tmp_path_factory.mktemp(name) for name in ("HOGFACE_DATA", "HOGFACE_CACHE")}


@pytest.mark.parametrize("name", EDITS)
def test_chapter_runs_with_other_values(name, folders, tmp_path, monkeypatch):
    for variable, folder in folders.items():
        monkeypatch.setenv(variable, str(folder))
    edit, chapter = EDITS[name], CHAPTERS[name[:2]]
    notebook, copy = read_notebook(chapter), tmp_path / "notebooks" / chapter.name
    apply(edit["set"], notebook)
    write_notebook(notebook, copy)

    run = run_chapter(copy)

    assert run.problem is None
    outputs = [output for cell in run.notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    text = "\n".join(map(words_of, outputs))
    assert [words for words in edit.get("shows", []) if words not in text] == []
    assert [words for words in edit.get("lacks", []) if words in text] == []


@pytest.mark.parametrize("number", CHAPTERS)
def test_chapter_with_parameters_has_edits(number):
    if parameter_cells(read_notebook(CHAPTERS[number])):
        assert any(name.startswith(number) for name in EDITS)
