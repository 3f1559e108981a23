"""The tools that store, check and test the notebooks."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_output
from workbooks import NEEDS_LFW, make_workbook

import check_notebooks
import refresh
from hogface import HogfaceError
from hogface.course.book.chapters import chapters_of, read_notebook

ROOT = Path(__file__).parents[3]


def test_refresh_stores_a_clean_notebook_and_leaves_a_failing_one(tmp_path, monkeypatch):
    make_workbook(
        tmp_path,
        _00_start_here=[
            markdown("# 0. Start"),
            code("import os; print(os.environ['HOGFACE_STRICT'])"),
            code("print('photo')", metadata={"tags": ["dataset-photo"]}),
        ],
        _01_broken=[code("1 / 0")],
    )
    good, broken = chapters_of(tmp_path)
    before = broken.read_bytes()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOGFACE_STRICT", "")
    monkeypatch.setattr(refresh, "require", lambda name: None)
    with pytest.raises(HogfaceError, match=r"not refreshed: 01_broken$"):
        refresh.refresh()
    assert broken.read_bytes() == before
    assert read_notebook(good).cells[1].outputs[0].text == "1\n"
    assert list(check_notebooks.faults_of_chapter(good)) == []
    assert len(list(check_notebooks.faults_of_chapter(broken))) == 3  # no title, run or stamp


@pytest.mark.parametrize(
    ("output", "tags", "fault"),
    [
        (new_output("stream", text="photo"), ["dataset-photo"], "has output"),
        (new_output("stream", name="stderr", text="careful"), [], "warning"),
        (new_output("stream", text="in /home/ann/data"), [], "path"),
        (new_output("display_data", {"text/html": "<b>Practice data</b>"}), [], "practice"),
        (new_output("display_data", {check_notebooks.WIDGET_VIEW: {}}), [], "widget"),
    ],
)
def test_stored_notebook_check_finds(output, tags, fault):
    [found] = check_notebooks.faults_of_cell(code("x", outputs=[output], metadata={"tags": tags}))
    assert fault in found


@pytest.mark.parametrize(
    ("has_course", "options", "summary"),
    [
        (True, [], "1 passed, 2 skipped"),
        (True, ["--no-skips"], "2 failed, 1 passed"),
        (False, [], "1 failed, 2 passed"),
    ],
)
def test_chapter_that_lacks_a_set_is_skipped_only_beside_course_data(
    tmp_path, has_course, options, summary
):
    make_workbook(tmp_path, _00_start_here=[code("1"), code(NEEDS_LFW), code("2")])
    settings = (ROOT / "conftest.py").read_text(encoding="utf-8")
    (tmp_path / "conftest.py").write_text(
        f"{settings}\nis_present = lambda name: {has_course}\nSETS = []"
    )
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-rs", *options],
        cwd=tmp_path,
        env=os.environ | {"HOGFACE_DATA": "."},
        capture_output=True,
        text=True,
    )
    assert summary in result.stdout
    assert "data lfw`" in result.stdout
