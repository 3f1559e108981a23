"""How a notebook reads as a page."""

import numpy as np
import pandas as pd
from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook, new_output
from workbooks import assert_self_contained, page

from hogface.course.book.book import Book
from hogface.course.book.chapters import chapters_of, shipped_workbook
from hogface.course.book.pages import notebook_html
from hogface.showing.plots.style import frame


def html_of(folder, *cells):
    return notebook_html(new_notebook(cells=list(cells)), folder)


def test_shipped_chapters_and_docs_make_a_self_contained_book(tmp_path):
    Book(shipped_workbook(), tmp_path).finish()
    assert len(page(tmp_path / "index.html")("li")) > len(chapters_of(shipped_workbook()))
    assert_self_contained(tmp_path)


def test_section_has_the_anchors_of_jupyter_and_of_github(tmp_path):
    html = html_of(tmp_path, markdown("## Pictures\n## `hogface run`, γ = 1\n## Pictures\n## ap"))
    assert [tag["id"] for tag in html.select("h2, h2 [id]")] == [
        *("Pictures", "pictures", "hogface-run,-γ-=-1", "hogface-run-γ--1"),
        *("Pictures", "pictures-1", "ap"),
    ]


def test_figure_is_described_by_its_titles_or_else_its_section(tmp_path):
    figure, (left, _) = frame('A "template"', columns=2)
    left.set_title("before\nmining")
    _, metadata = DisplayFormatter().format(figure)
    drawn = [new_output("display_data", {"image/png": "AA=="}, metadata=m) for m in (metadata, {})]
    html = html_of(tmp_path, markdown("## Mining"), code("figure", outputs=drawn))
    texts = [picture["alt"] for picture in html("img")]
    assert texts == ['A "template". before mining', "A figure under “Mining”"]


def test_table_scrolls_in_its_box_and_shows_no_nan(tmp_path):
    table = pd.DataFrame({"AP": [np.nan, 1.5], "name": ["Nancy", "nano"]}).to_html(index=False)
    html = html_of(tmp_path, code("t", outputs=[new_output("display_data", {"text/html": table})]))
    assert [cell.get_text() for cell in html.select(".scrolls td")] == ["–", "Nancy", "1.5", "nano"]


def test_findings_show_and_their_code_is_folded(tmp_path):
    tick = [new_output("stream", text="✓")]
    html = html_of(tmp_path, code("check()", outputs=tick, metadata={"tags": ["findings"]}))
    assert "check()" in html.details.get_text() and "✓" not in html.details.get_text()
    assert "✓" in html.get_text()
