"""What a student does in JupyterLab: change a parameter, run it all, and use the controls."""

import os
import re
import sys

import numpy as np
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_notebook
from PIL import Image
from playwright.sync_api import expect
from skimage import data
from workbooks import exercise

import refresh
from hogface.course.book.chapters import has_tag, read_notebook, shipped_workbook, write_notebook
from hogface.course.book.handouts import write_handout
from hogface.course.book.stamps import is_untouched, stamp
from lab_server import serving_lab

pytestmark = pytest.mark.browser

CHAPTER = "notebooks/04_sliding_window.ipynb"
PHOTOS = "notebooks/12_your_photos.ipynb"
CELL_SIZE = re.compile(r"\b(cell_size ?= ?)6\b")
PATIENCE = 600_000  # milliseconds
expect.set_options(timeout=30_000)


@pytest.fixture
def open_chapter(page, tmp_path, monkeypatch):
    """Serve a copy of the workbook on practice data, and open a chapter at one of its cells."""
    (tmp_path / "no data").mkdir()
    monkeypatch.setenv("HOGFACE_DATA", "no data")
    monkeypatch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(tmp_path / ".workspaces"))
    monkeypatch.delenv("HOGFACE_STRICT")
    monkeypatch.setenv("PATH", os.defpath)  # as after `python start.py lab`

    def open_at(chapter, cell):
        page.goto(f"{address}lab/tree/{chapter}?token={token}")
        expect(page.get_by_text(re.compile(r"\| Idle"))).to_be_visible(timeout=PATIENCE)
        # Cells out of view are not drawn, so go down by keyboard. That skips folded cells.
        page.locator(".jp-Notebook .jp-Cell .jp-InputPrompt").first.click()
        for passed in read_notebook(tmp_path / chapter).cells[:cell]:
            if not passed.metadata.get("jupyter", {}).get("source_hidden"):
                page.keyboard.press("ArrowDown")

    with serving_lab([sys.executable, "-m", "hogface"], tmp_path) as (address, token):
        yield open_at


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item).first.click()


def test_change_a_parameter_then_restart_and_run_all(page, open_chapter, tmp_path):
    cells = read_notebook(shipped_workbook() / CHAPTER).cells
    edited = next(
        index
        for index, cell in enumerate(cells)
        if cell.cell_type == "code" and CELL_SIZE.search(cell.source)
    )
    source = CELL_SIZE.sub(r"\g<1>4", cells[edited].source, count=1)

    open_chapter(CHAPTER, edited)
    page.locator(".jp-Cell.jp-mod-active .cm-content").fill(f"{source}\nprint(6 * 7, 'edited')")
    choose(page, "Kernel", "Restart Kernel and Run All Cells")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(page.get_by_text(re.compile(r"\| Busy"))).to_be_visible(timeout=PATIENCE)
    saved = saved_when_finished(page, tmp_path / CHAPTER)

    outputs = [output for cell in saved for output in cell.get("outputs", ())]
    assert [output.evalue for output in outputs if output.output_type == "error"] == []
    assert saved[edited].source.startswith(source)
    assert any("42 edited" in output.get("text", "") for output in saved[edited].outputs)
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert "practice data" in str(outputs).lower()


def test_a_mistake_is_one_line_and_a_finished_bar_is_not_saved(page, open_chapter, tmp_path):
    open_chapter(CHAPTER, 1)
    cell = page.locator(".jp-Cell.jp-mod-active")
    cell.locator(".cm-content").fill(
        "import time, hogface as hf; from hogface._support.progress import progress\n"
        "for _ in progress(range(40), 'Waiting'): time.sleep(0.1)\n"
        "hf.DENSE.but(cell_size=5)"
    )
    choose(page, "Run", "Run Selected Cell and Do not Advance")
    expect(cell.locator(".jp-OutputArea")).to_contain_text(re.compile(r"Waiting: +\d+%"))
    *before, error = saved_when_finished(page, tmp_path / CHAPTER)[1].outputs
    assert [output.data for output in before] == [{"text/plain": ""}]
    assert error.traceback == [f"HogfaceError: {error.evalue}"]


def test_move_the_slider_and_upload_pictures(page, open_chapter, tmp_path):
    cells = read_notebook(shipped_workbook() / PHOTOS).cells
    open_chapter(PHOTOS, next(i for i, cell in enumerate(cells) if "= hf.Explorer(" in cell.source))
    choose(page, "Run", "Run All Above Selected Cell")
    choose(page, "Run", "Run Selected Cell and Do not Advance")
    output = page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")
    handle, caption, picture = map(output.locator, (".noUi-handle", "pre", "img"))
    expect(handle).to_be_visible(timeout=PATIENCE)
    expect(caption).to_contain_text(re.compile(r"[1-9]\d* of \d+ boxes"))

    with_boxes = picture.get_attribute("src")
    handle.hover()
    page.mouse.down()
    page.mouse.move(1290, handle.bounding_box()["y"], steps=10)
    expect(caption).to_contain_text(re.compile(r"^0 of \d+ boxes"))  # before letting go
    expect(picture).not_to_have_attribute("src", with_boxes)
    page.mouse.up()

    def upload(path):
        with page.expect_file_chooser() as chooser:
            output.get_by_role("button", name="Upload").click()
        chooser.value.set_files(path)

    (tmp_path / "notes.jpg").write_text("no picture")
    upload(tmp_path / "notes.jpg")
    expect(caption).to_contain_text("notes.jpg: not a picture")

    photo = np.full((2000, 3000, 3), 128, np.uint8)
    photo[:512, :512] = data.astronaut()
    Image.fromarray(photo).save(tmp_path / "large.bmp")  # 18 MB, as a good camera's JPEG is
    upload(tmp_path / "large.bmp")
    expect(caption).to_contain_text(re.compile(r"[1-9]\d* of \d+ boxes.*3000×2000 px"))
    expect(picture).to_have_attribute("width", "780")


def test_another_model_starts_at_its_own_threshold(page, open_chapter):
    open_chapter(CHAPTER, 1)
    cell = page.locator(".jp-Cell.jp-mod-active")
    cell.locator(".cm-content").fill(
        "import hogface as hf; from hogface import course; low = hf.load('linear')\n"
        "high = low.but(floor=20, threshold=31.23)\n"
        "hf.Explorer(course.photo().image, {'low': low.but(threshold=0.77), 'high': high})"
    )
    choose(page, "Run", "Run Selected Cell and Do not Advance")
    output = cell.locator(".jp-OutputArea")
    expect(output).to_contain_text("score over 0.77", timeout=PATIENCE)
    for name, threshold in ("high", "31.23"), ("low", "0.77"):
        output.get_by_label("model").select_option(name)
        expect(output.locator(".widget-readout")).to_have_text(threshold)
        page.wait_for_timeout(1000)  # for the browser to send another value back, if it will
        expect(output).to_contain_text(f"score over {threshold} ({name}")


def test_an_interrupted_sweep_is_one_line_and_leaves_no_bar(page, open_chapter, tmp_path):
    open_chapter(CHAPTER, 1)
    cell = page.locator(".jp-Cell.jp-mod-active")
    cell.locator(".cm-content").fill("import hogface as hf; hf.sweep(hf.DENSE, seed=range(2000))")
    choose(page, "Run", "Run Selected Cell and Do not Advance")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("Training:", timeout=PATIENCE)
    choose(page, "Kernel", "Interrupt Kernel")
    *before, error = saved_when_finished(page, tmp_path / CHAPTER)[1].outputs
    assert [output.data for output in before] == [{"text/plain": ""}]
    assert len(error.traceback) == 1 and "are kept" in error.traceback[0]


def test_run_all_goes_past_missing_data_and_a_syntax_error(page, open_chapter, tmp_path):
    """The kernel is told that it has the course set, and so FDDB is missing."""
    notebook = new_notebook(
        metadata=refresh.METADATA,
        cells=[
            code("import hogface.course.data_needs as n; n.using_practice = lambda: False"),
            code("from hogface import course\ncourse.needs('fddb')\nprint('never')"),
            exercise("def shake(:\ncourse.check('shake', shake)"),
            exercise("course.check('only_in', ...)"),
        ],
    )
    stamp(notebook)
    write_notebook(notebook, tmp_path / "notebooks/mine.ipynb")
    open_chapter("notebooks/mine.ipynb", 0)
    choose(page, "Run", "Run All Cells")
    outputs = page.locator(".jp-OutputArea-output")
    expected = [
        re.compile("Passed over.*data fddb"),
        re.compile("SyntaxError"),
        re.compile("Not answered"),
    ]
    expect(outputs).to_have_text(expected, timeout=PATIENCE)
    expect(outputs.locator("code")).to_contain_text("hogface data fddb")


def test_terminal_knows_the_command(page, open_chapter):
    open_chapter(CHAPTER, 0)
    choose(page, "File", "New")
    with page.expect_websocket(lambda socket: "terminals" in socket.url) as opened:
        page.locator(".lm-Menu").get_by_text("Terminal", exact=True).click()
    page.locator(".xterm-screen").click()
    done = re.compile("not here|not found")
    with opened.value.expect_event("framereceived", done.search, timeout=PATIENCE) as frame:
        page.keyboard.type("hogface data < /dev/null\n")
    assert "not here" in frame.value


def saved_when_finished(page, path):
    """Save until the file shows an error, or the edit's output and no cell still waiting."""
    for _ in range(PATIENCE // 2000):
        page.keyboard.press("ControlOrMeta+s")
        page.wait_for_timeout(2000)
        cells = read_notebook(path).cells
        code = [cell for cell in cells if cell.cell_type == "code" and cell.source.strip()]
        outputs = [output for cell in code for output in cell.outputs]
        counts = [cell.execution_count for cell in code]
        finished = "42 edited" in str(outputs) and counts == list(range(1, len(code) + 1))
        if finished or any(output.output_type == "error" for output in outputs):
            return cells
    pytest.fail("the chapter did not finish")


def test_tried_exercise_is_the_only_change_and_is_not_handed_out(page, open_chapter, tmp_path):
    notebook = read_notebook(tmp_path / CHAPTER)
    index, blank = next(
        (i, c.source) for i, c in enumerate(notebook.cells) if has_tag(c, "exercise")
    )
    open_chapter(CHAPTER, index)
    page.locator(".jp-Cell.jp-mod-active .cm-content").fill("secret = 6 * 7; 1 / 0")
    choose(page, "Run", "Run Selected Cell and Do not Advance")
    saved = saved_when_finished(page, tmp_path / CHAPTER)
    touched = [cell for cell in saved if cell.cell_type == "code" and not is_untouched(cell)]
    assert touched == [saved[index]]
    write_handout(tmp_path, tmp_path / "handout")
    assert "secret" not in (tmp_path / "handout" / CHAPTER).read_text("utf-8")
    assert blank in [cell.source for cell in read_notebook(tmp_path / "handout" / CHAPTER).cells]
