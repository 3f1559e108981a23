import re
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
from students import LOOPS, REFERENCE, ROOT, STARTER, edited

import hogface as hf
from hogface.course.book.chapters import chapters_of, has_tag, read_notebook, write_notebook
from hogface.course.project.marking.chapters import find_chapters
from hogface.course.project.student_file import StudentError

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def test_a_saved_edit_is_used_at_once_and_nothing_else_retrains(project_of, tmp_path):
    (tmp_path / "sizes.py").write_text("WIDTH = 10")
    project = project_of(
        edited("faces), 10)", "faces), __import__('sizes').WIDTH)", source=STARTER)
    )
    first = project.attempt
    assert project.attempt is first and first.positives.shape[1] == 10
    (tmp_path / "sizes.py").write_text("WIDTH = 11")
    assert project.attempt.positives.shape[1] == 11


def test_a_traceback_shows_the_students_lines_alone(project_of):
    source = edited("hf.hog(patch, CELL_SIZE)", "hf.hog(patch, 0)")
    line = source[: source.index("hf.hog(patch, 0)")].count("\n") + 1
    with pytest.raises(StudentError, match=f'"student.py", line {line}') as raised:
        project_of(source).measure()
    assert "hf.hog(patch, 0)" in str(raised.value) and "vision" not in str(raised.value)


def test_a_syntax_error_is_a_verdict(project_of, capsys):
    project_of("def detect(:\n").check("features")
    shown = capsys.readouterr().out
    assert "line 1" in shown and "SyntaxError" in shown


def test_a_setting_reaches_what_is_derived_from_it(project_of):
    project = project_of(REFERENCE)
    assert project.but(CELL_SIZE=9).student.CELLS == 4
    table = project.table(CELL_SIZE=[6, 12], MINING=False)
    assert table.CELL_SIZE.tolist() == [6, 12] and table.AP[0] > 80 and table.AP[0] != table.AP[1]
    with pytest.raises(hf.HogfaceError, match=r"no line `CELL = \.\.\.`.*CELL_SIZE"):
        project.table(CELL=[4])


def test_a_table_says_when_a_setting_is_not_followed(project_of, capsys):
    project_of(edited("columns * CELL_SIZE", "columns * 6")).table(CELL_SIZE=[6, 9], MINING=False)
    said = capsys.readouterr().out
    assert "'CELL_SIZE': 9" in said and "'CELL_SIZE': 6" not in said


@pytest.mark.parametrize(
    ("source", "ap", "low"),
    [(REFERENCE, 60, True), (REFERENCE, 80, False), (STARTER, 0, False)],
    ids=["low", "near enough", "not started"],
)
def test_measure_says_when_the_ap_is_low_for_the_milestone(
    source, ap, low, project_of, monkeypatch, capsys
):
    project = project_of(source)
    monkeypatch.setattr(project, "_measure", lambda on: SimpleNamespace(ap=ap))
    monkeypatch.setattr("hogface.course.project.workbench.using_practice", lambda: False)
    project.measure()
    assert ("expect 83 or more" in capsys.readouterr().out) == low


def test_changing_the_pixels_in_place_harms_nothing(project_of):
    before = hf.load_faces().copy()
    source = edited("    return describe([*faces", "    faces //= 2\n    return describe([*faces")
    assert len(project_of(source).attempt.positives) and np.array_equal(hf.load_faces(), before)


def test_the_template_is_drawn_for_any_model(project_of):
    assert "rewards" in project_of(REFERENCE).template().axes[0].get_title()
    opaque = "\ndef train(positives, negatives):\n    return len\n"
    assert "no template" in project_of(STARTER + opaque).template().get_suptitle()
    assert project_of(LOOPS).template().axes


@pytest.mark.parametrize("name", ["project", "report", "extra_credit"])
def test_the_notebooks_run_with_a_finished_detector(name, project_of, monkeypatch):
    """nbval runs them as they are handed out."""
    monkeypatch.setattr("hogface.showing.plots.style.Plot.stamp", "")
    project_of(REFERENCE)
    names = {}
    for cell in read_notebook(ROOT / "project" / f"{name}.ipynb").cells:
        if cell.cell_type == "code":
            assert cell.outputs == []
            exec(cell.source, names)
    assert names["project"].measure().ap > 80


def test_project_overwrites_nothing(cli, tmp_path):
    assert cli("project", "mine").status == 0
    (tmp_path / "mine/student.py").write_text("my work")
    (tmp_path / "mine/report.ipynb").unlink()
    assert cli("project", "mine").out.count("kept") == 3
    assert (tmp_path / "mine/student.py").read_text() == "my work"
    assert (tmp_path / "mine/report.ipynb").is_file()


def test_no_line_of_the_reference_is_handed_out_or_packaged():
    shipped = [*ROOT.glob("project/*.*"), *ROOT.glob("helpers/hogface/course/project/**/*.py")]
    text = "".join(path.read_text("utf-8") for path in [*shipped, *ROOT.glob("docs/*.md")])
    lines = [line.strip() for line in REFERENCE.splitlines() if line.startswith("    ")]
    assert [line for line in lines if len(line) > 50 and line in text] == []


def test_a_hand_in_holds_the_work_and_says_what_is_unfinished(cli, tmp_path):
    cli("project", "mine")
    for name in "mine/extra.py", "mine/.env", "mine/env/pyvenv.cfg", "book/04_window.ipynb":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("")
    cli("hand-in", "mine")
    said = cli("hand-in", "mine", "--chapters", "book").out
    names = zipfile.ZipFile(tmp_path / "mine/hand-in.zip").namelist()
    assert set(names) == {
        *("student.py", "project.ipynb", "report.ipynb", "extra_credit.ipynb"),
        *("extra.py", "notebooks/04_window.ipynb"),
    }
    assert all(name in said for name in names)
    assert "still as handed out: positive_features" in said and "Your answer" in said
    assert "no student.py" in cli("hand-in", "book").err


def test_only_chapters_that_were_worked_on_are_handed_in_and_run(cli, tmp_path):
    cli("project", "mine")
    edits = {"0": None, "1": "markdown", "2": "code", "4": "exercise"}
    for chapter, edit in zip(chapters_of(ROOT, [*edits]), edits.values(), strict=True):
        notebook = read_notebook(chapter)
        notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "solution")]
        if edit:
            next(c for c in notebook.cells if c.cell_type == edit or has_tag(c, edit)).source += "#"
        write_notebook(notebook, tmp_path / "mine/notebooks" / chapter.name)
    assert re.findall(r"notebooks/(\d+)", cli("hand-in", "mine").out) == ["01", "02", "04"]
    assert [path.name[:2] for path in find_chapters(tmp_path / "mine")[0]] == ["04"]
