"""``hogface run``, on miniature workbooks."""

import json
import os
import re
import shutil
import signal
import sys
from types import SimpleNamespace

import psutil
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook, new_output
from workbooks import (
    NEEDS_LFW,
    assert_self_contained,
    exercise,
    hogface,
    make_workbook,
    page,
    solution,
)

from hogface import HogfaceError
from hogface.course.book import jobs
from hogface.course.book.book import Book
from hogface.course.book.chapters import chapters_of, read_notebook, write_notebook
from hogface.course.book.execution import run_chapter
from hogface.course.book.selection import select

CHECKS = """from hogface import course
from hogface.course.exercises.checking import CHECKS, expect
for name in "abcdef":
    CHECKS[name] = lambda answer: expect(answer == 1, "It is not 1.")"""
PROSE = r"""# 0. Start

[On](01_broken.ipynb#1.-Broken), [docs](../docs/guide.md), [code](../start.py). Let $a_1 < b_2$.

![A dot](../docs/dot.svg)

$$\begin{aligned} x &= \frac{1}{2} \\ y &= 2 \end{aligned}$$
"""


def meeting(mine, other):
    """Code that writes its process's id to one file, and fails unless the other one appears."""
    return f"""import os, pathlib, time
pathlib.Path("{mine}").write_text(str(os.getpid()))
assert any(time.sleep(0.1) or os.path.exists("{other}") for _ in range(3000))"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def workbook(tmp_path_factory):
    return make_workbook(
        tmp_path_factory.mktemp("workbook"),
        _00_start_here=[
            markdown(PROSE),
            code("import os, sys\nprint(sys.prefix, os.environ['HOGFACE_CACHE'], os.getcwd())"),
            code("import ipywidgets\nipywidgets.IntProgress()"),
            solution(),
        ],
        _01_broken=[
            markdown("# 1. Broken"),
            code("x = 0"),
            code("1 / x"),
            code("print(3)", outputs=[new_output("stream", text="stale")]),
        ],
        _02_needs_lfw=[markdown("# 2. <LFW> & more"), code(NEEDS_LFW)],
        _03_dies=[markdown("# 3. Dies"), code("import os; os._exit(1)")],
        _04_unasked=[markdown("# 4. Unasked"), code("1 / 0")],
    )


@pytest.fixture(scope="module")
def ran(workbook):
    """A run of four chapters, where the user's own "python3" kernel is broken."""
    kernel = workbook / "jupyter/kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": ["no-such-python"], "display_name": "", "language": ""}))
    before = contents(workbook / "notebooks")
    settings = {"HOGFACE_CACHE": "cache", "JUPYTER_PATH": str(workbook / "jupyter")}
    result = hogface("run", "0", "broken", "02", "03_dies.ipynb", folder=workbook, **settings)
    assert contents(workbook / "notebooks") == before
    return result


def test_failures_are_named_and_the_other_chapters_still_run(ran, workbook):
    assert ran.returncode == 1
    assert "Traceback" not in ran.stderr
    assert "ran in" in ran.stderr
    assert "FAILED in cell [2] `1 / x`: ZeroDivisionError" in ran.stderr
    assert "passed over: this needs the lfw data set" in ran.stderr
    assert "hogface: 01_broken, 03_dies failed" in ran.stderr
    broken = page(workbook / "book/01_broken.html").main.get_text()
    assert "ZeroDivisionError" in broken and "stale" not in broken
    assert f"Running the workbook in {workbook}" in ran.stderr
    for name in "index.html", "01_broken.html":
        banner = page(workbook / "book" / name).select_one(".failed")
        assert banner.code.get_text() == "1 / x" and "`" not in banner.get_text()


def test_kernel_is_this_python_with_absolute_settings(ran, workbook):
    shown = page(workbook / "book/00_start_here.html").select_one(".output_stdout").get_text()
    assert shown.strip() == f"{sys.prefix} {workbook / 'cache'} {workbook / 'notebooks'}"


def test_book_is_linked_and_needs_no_network(ran, workbook):
    assert_self_contained(workbook / "book")
    start = page(workbook / "book/00_start_here.html")
    assert [link["href"] for link in start.main("a")] == [
        "01_broken.html#1.-Broken",
        "docs-guide.html",
    ]
    assert [math["display"] for math in start("math")] == ["inline", "block"]
    assert len(start.select("mtr")) == 2 and "&" not in start("math")[1].get_text()
    assert start.select_one("details pre").get_text().strip() == "secret = 1 < 2"
    assert len(start.select(".output_area")) == 1  # the widget is gone
    entries = [entry.get_text() for entry in page(workbook / "book/index.html")("li")]
    assert len(entries) == 6
    assert entries[4].startswith("4. Unasked not run here")


def test_missing_data_alone_is_no_failure_and_earlier_pages_stay(ran, workbook, tmp_path):
    shutil.copytree(workbook / "book", tmp_path / "book")
    result = hogface("run", "2", "--output", str(tmp_path / "book"), folder=workbook)
    assert result.returncode == 0
    assert result.stdout.strip() == str(tmp_path / "book/index.html")
    entries = [entry.get_text() for entry in page(tmp_path / "book/index.html")("li")]
    assert "ran in" in entries[0]
    assert ["earlier run" in entry for entry in entries[:5]] == [1, 1, 0, 1, 0]
    kept = page(tmp_path / "book/00_start_here.html")
    assert "earlier run" in kept.select_one(".notice").get_text()
    assert kept.article == page(workbook / "book/00_start_here.html").article


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (["run", "99"], {}, "no chapter '99'"),
        (["run", "--output", "docs/guide.md"], {}, "guide.md"),
        (["run"], {"HOGFACE_DATA": "typo"}, "no such folder"),
        (["lab"], {"HOGFACE_DATA": "typo"}, "no such folder"),
    ],
)
def test_mistake_is_one_line(workbook, arguments, settings, message):
    result = hogface(*arguments, folder=workbook, **settings)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert line.startswith("hogface: ") and message in line


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_whole_run_quietly(tmp_path):
    interrupt = f"import os, time; os.kill(os.getppid(), {signal.SIGINT:d}); time.sleep(600)"
    make_workbook(
        tmp_path,
        _00_start_here=[code(meeting("first", "second")), code(interrupt)],
        _01_next=[code(meeting("second", "first")), code("time.sleep(600)")],
        _02_last=[code("open('last', 'w')")],
    )
    # A background job ignores Ctrl-C, and so would its children.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = hogface("run", "--jobs", "2", folder=tmp_path)
    signal.signal(signal.SIGINT, before)
    assert result.returncode == 130
    assert "Traceback" not in result.stderr and "01_next" not in result.stderr
    for name in "first", "second":
        assert not psutil.pid_exists(int((tmp_path / "notebooks" / name).read_text()))
    assert not (tmp_path / "notebooks/last").exists()


def test_chapters_run_at_once_and_are_reported_in_order(tmp_path):
    make_workbook(
        tmp_path,
        _00_start_here=[code(meeting("first", "third"))],
        _01_quick=[code("1")],
        _02_last=[code(meeting("third", "first"))],
    )
    result = hogface("run", "--jobs", "2", folder=tmp_path)
    assert re.findall(r"^(\d+)\w+ +ran in", result.stderr, re.MULTILINE) == ["00", "01", "02"]


@pytest.mark.parametrize(
    ("cores", "free", "limit", "expected"),
    [(2, 6e9, "max", 2), (1, 6e9, "max", 1), (8, 3e9, "max", 1), (8, 6e10, "4000000000", 1)],
)
def test_two_chapters_need_the_cores_and_the_memory(
    cores, free, limit, expected, tmp_path, monkeypatch
):
    (tmp_path / "limit").write_text(f"{limit}\n")
    monkeypatch.setattr(jobs, "LIMITS", [tmp_path / "absent", tmp_path / "limit"])
    monkeypatch.setattr(jobs, "thread_count", lambda: cores)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free))
    assert jobs.default_jobs() == expected


def test_book_overwrites_no_foreign_page(workbook, tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(HogfaceError, match="not part of a book"):
        Book(workbook, tmp_path)


def test_kept_page_says_that_its_notebook_has_changed(ran, workbook, tmp_path):
    shutil.copytree(workbook, tmp_path / "copy")
    start = chapters_of(tmp_path / "copy")[0]
    notebook = read_notebook(start)
    notebook.cells[1].source = "print('new')"
    write_notebook(notebook, start)
    index = page(Book(tmp_path / "copy", tmp_path / "copy/book").finish())
    assert ["OUT OF DATE" in entry.get_text() for entry in index("li")[:2]] == [1, 0]


def test_each_exercise_gets_its_verdict_beside_a_broken_notebook_and_a_partial_set(tmp_path):
    forged = exercise('course.check("c", 2)')
    right = {"hogface": {"exercise": "c", "outcome": "right"}}
    forged.outputs = [new_output("display_data", {"text/plain": "✓ Right."}, metadata=right)]
    cells = [
        code(CHECKS),
        exercise('def f(:\ncourse.check("a", f)'),
        exercise('course.check("b", 1)'),
        forged,
        code("one = 1 / 0"),
        exercise('course.check("d", one)'),
        exercise('course.check("e", ...)'),
        code("course.check('f', 1)"),
    ]
    make_workbook(tmp_path, _00_start_here=cells)
    (tmp_path / "notebooks/01_cut.ipynb").write_text('{"cells": [')
    (tmp_path / "notebooks/02_other.ipynb").write_text("[1]")
    (tmp_path / "empty/lfw/Ann").mkdir(parents=True)
    result = hogface("run", "0", "1", folder=tmp_path)
    tally = "2 of 6 right, 2 wrong, 1 unanswered, 1 not reached"
    assert "FAILED in cell [5]" in result.stderr and tally in result.stderr
    assert result.stderr.endswith("00_start_here, 01_cut failed; the book shows why\n")
    index = page(tmp_path / "book/index.html")
    assert [tally in line.get_text() for line in index.select(".tally")] == [1, 1]
    unreadable = ["not a readable notebook" in line.get_text() for line in index.select(".failed")]
    assert unreadable == [0, 1, 1]


def test_cell_without_its_data_is_passed_over_and_input_costs_one_exercise(
    tmp_path, practice_data_and_an_empty_cache
):
    cells = [
        code(f"{CHECKS}\ncourse.needs('lfw', 'class photos'); print('practice')"),
        code("import hogface.course.data_needs as n; n.using_practice = lambda: False"),
        code("course.needs('fddb')\nprint('never')"),
        code("course.needs('lfw')\nprint('never')"),
        exercise("input()\ncourse.check('a', 1)"),
        exercise("course.check('b', 1)"),
        code("course.needs('fdb')"),
    ]
    make_workbook(tmp_path, _00_start_here=cells)
    chapter = chapters_of(tmp_path)[0]
    (tmp_path / "data/lfw/Ann").mkdir(parents=True)
    run = run_chapter(chapter, cell_seconds=600)
    assert run.notebook.cells[0].outputs[0].text == "practice\n"
    missing, partial = run.passed_over
    assert "data fddb`" in missing and "partial or damaged" in partial
    assert "never" not in str([cell.outputs for cell in run.notebook.cells])
    assert run.verdicts == {"a": "wrong", "b": "right"}
    assert "no data set 'fdb'" in run.problem


def test_report_runs_in_its_own_folder_and_joins_an_earlier_book(ran, workbook, tmp_path):
    shutil.copytree(workbook / "book", tmp_path / "book")
    cells = [markdown("# My report"), code("import student; print(student.AP)")]
    write_notebook(new_notebook(cells=cells), tmp_path / "my project/report #1.ipynb")
    (tmp_path / "my project/student.py").write_text("AP = 85.5")
    result = hogface("run", "my project/report #1.ipynb", folder=tmp_path)
    assert result.returncode == 0 and str(tmp_path / "my project") in result.stderr
    assert "85.5" in page(tmp_path / "book/report #1.html").select_one(".output").get_text()
    first, *others = (entry.get_text() for entry in page(tmp_path / "book/index.html")("li"))
    assert first.startswith("My report ran in")
    assert ["earlier run" in entry for entry in others] == [1] * 4
    assert_self_contained(tmp_path / "book")


@pytest.mark.parametrize("copy", ["{}-Copy1", "{} (1)", "{} copy", "{} - Copy", "01_a_try"])
def test_number_means_the_chapter_and_a_copy_needs_its_name(tmp_path, monkeypatch, copy):
    copy = copy.format("01_hog_features")
    make_workbook(tmp_path, _01_hog_features=[], **{copy: []})
    monkeypatch.chdir(tmp_path)
    for name, meant in ("1", "01_hog_features"), (copy, copy), (f"notebooks/{copy}.ipynb", copy):
        assert select([name], None) == (tmp_path, [tmp_path / f"notebooks/{meant}.ipynb"])


def test_workbook_is_the_one_below_or_the_one_named(tmp_path, monkeypatch):
    mine = make_workbook(tmp_path / "mine", _00_start_here=[])
    make_workbook(tmp_path / "unrelated", _01_cleaning=[])
    monkeypatch.chdir(tmp_path)
    assert select(["0"], None)[0] == mine
    other = make_workbook(tmp_path / "other", _00_start_here=[])
    assert select(["other"], None) == (other, chapters_of(other))
    assert select(["other/notebooks/00_start_here.ipynb"], None) == (other, chapters_of(other))
    with pytest.raises(HogfaceError, match=r"several workbooks here \(mine, other\)"):
        select(["0"], None)
    with pytest.raises(HogfaceError, match="no notebook or workbook typo/"):
        select(["mine", "typo/00_start_here.ipynb"], None)


def test_endless_cell_is_interrupted(tmp_path):
    make_workbook(tmp_path, _00_start_here=[code("import time; time.sleep(600)")])
    assert "KeyboardInterrupt" in run_chapter(chapters_of(tmp_path)[0], cell_seconds=2).problem
