"""``hogface run``, handouts and the notebook tools, on miniature workbooks."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook, new_output

import check_notebooks
import refresh
from hogface import HogfaceError
from hogface.course.book.book import Book
from hogface.course.book.chapters import (
    chapters_of,
    read_notebook,
    shipped_workbook,
    write_notebook,
)
from hogface.course.book.copies import copy_workbook, write_handout

ROOT = Path(__file__).parents[3]
NEEDS_LFW = "from hogface.course.datasets.catalogue import require\nrequire('lfw')"
SOLUTION = "<details><summary>Solution</summary>\n\n```python\nsecret = 1 < 2\n```\n\n</details>"
PROSE = r"""# 0. Start

[On](01_broken.ipynb#Top), [docs](../docs/guide.md), [code](../start.py). Let $a_1 < b_2$.

![A dot](../docs/dot.svg)

$$\begin{aligned} x &= \frac{1}{2} \\ y &= 2 \end{aligned}$$
"""


def make_workbook(folder, **chapters):
    for name, cells in chapters.items():
        notebook = new_notebook(cells=cells)
        write_notebook(notebook, folder / "notebooks" / f"{name.removeprefix('_')}.ipynb")
    (folder / "docs").mkdir()
    (folder / "docs/dot.svg").write_text("<svg/>")
    (folder / "docs/guide.md").write_text("# Guide\n\n[Back](../notebooks/00_start_here.ipynb)")
    return folder


def hogface(*arguments, folder, **settings):
    (folder / "empty").mkdir(exist_ok=True)
    return subprocess.run(
        [sys.executable, "-m", "hogface", *arguments],
        cwd=folder,
        env=os.environ | {"HOGFACE_DATA": "empty"} | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_self_contained(book):
    for path in book.glob("*.html"):
        html = page(path)
        assert not html.select("script, link, iframe, .bad-formula"), path.name
        assert all(tag["src"].startswith("data:") for tag in html.select("[src]")), path.name
        for address in (urlsplit(link["href"]) for link in html.select("a[href]")):
            assert address.scheme or (book / address.path).exists(), (path.name, address)


@pytest.fixture(scope="module")
def workbook(tmp_path_factory):
    return make_workbook(
        tmp_path_factory.mktemp("workbook"),
        _00_start_here=[
            markdown(PROSE),
            code("import os, sys\nprint(sys.prefix, os.environ['HOGFACE_CACHE'], os.getcwd())"),
            code("import ipywidgets\nipywidgets.IntProgress()"),
            markdown(SOLUTION, metadata={"tags": ["solution"]}),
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


def test_kernel_is_this_python_with_absolute_settings(ran, workbook):
    shown = page(workbook / "book/00_start_here.html").select_one(".output_stdout").get_text()
    assert shown.strip() == f"{sys.prefix} {workbook / 'cache'} {workbook / 'notebooks'}"


def test_book_is_linked_and_needs_no_network(ran, workbook):
    assert_self_contained(workbook / "book")
    start = page(workbook / "book/00_start_here.html")
    assert [link["href"] for link in start.main("a")] == ["01_broken.html#Top", "docs-guide.html"]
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
    assert "ran in" in page(tmp_path / "book/index.html").li.get_text()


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
    make_workbook(tmp_path, _00_start_here=[code(interrupt)], _01_next=[code("1")])
    # A background job ignores Ctrl-C, and so would its children.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = hogface("run", folder=tmp_path)
    signal.signal(signal.SIGINT, before)
    assert result.returncode == 130
    assert "Traceback" not in result.stderr and "01_next" not in result.stderr


def test_book_overwrites_no_foreign_page(workbook, tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(HogfaceError, match="not part of a book"):
        Book(workbook, tmp_path)


def test_shipped_chapters_and_docs_make_a_self_contained_book(tmp_path):
    Book(shipped_workbook(), tmp_path).finish()
    assert len(page(tmp_path / "index.html")("li")) > len(chapters_of(shipped_workbook()))
    assert_self_contained(tmp_path)


def test_copy_overwrites_nothing(workbook, tmp_path):
    mine = tmp_path / "notebooks/01_broken.ipynb"
    mine.parent.mkdir()
    mine.write_text("my work")
    assert len(copy_workbook(workbook, tmp_path)) == 6
    assert mine.read_text() == "my work"
    with pytest.raises(HogfaceError, match="not a readable notebook"):
        read_notebook(mine)


def test_handout_lacks_only_the_solutions(workbook, tmp_path):
    assert hogface("lab", "--no-solutions", str(tmp_path), folder=workbook).returncode == 0
    original, handout = (read_notebook(chapters_of(root)[0]) for root in (workbook, tmp_path))
    assert handout.cells == original.cells[:-1]
    assert (tmp_path / "docs/guide.md").exists()
    with pytest.raises(HogfaceError, match="already holds notebooks"):
        write_handout(workbook, tmp_path)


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
    assert len(list(check_notebooks.faults_of_chapter(broken))) == 2  # no title, and not run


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
    (tmp_path / "conftest.py").write_text(f"{settings}\nis_present = lambda name: {has_course}\n")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-rs", *options],
        cwd=tmp_path,
        env=os.environ | {"HOGFACE_DATA": "."},
        capture_output=True,
        text=True,
    )
    assert summary in result.stdout
    assert "`hogface data lfw`" in result.stdout
