"""The book, as a browser lays it out."""

import pytest
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook

from hogface.course.book.book import Book
from hogface.course.book.chapters import shipped_workbook
from hogface.course.book.execution import Run

pytestmark = pytest.mark.browser

SUM = " + ".join(f"x_{{{i}}}" for i in range(60))
WIDE = f"# Wide\n\n${SUM}$\n\n$${SUM}$$\n\n{'| column ' * 30}|\n{'|---' * 30}|\n\n`{'a/' * 90}`"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    book = Book(shipped_workbook(), folder, [folder / "wide.ipynb"])
    failure = f"in cell [1] `{'x' * 200}`: NameError"
    book.add(folder / "wide.ipynb", Run(new_notebook(cells=[markdown(WIDE)]), 1, failure))
    return book.finish().parent


@pytest.mark.parametrize("width", [360, 1300])
def test_no_page_is_wider_than_the_screen(page, book, width):
    page.set_viewport_size({"width": width, "height": 740})
    excess = {}
    for path in book.glob("*.html"):
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        excess[path.name] = page.evaluate("document.documentElement.scrollWidth") - width
    assert {name: pixels for name, pixels in excess.items() if pixels > 0} == {}


@pytest.mark.parametrize("section", ["hogface-run", "Settings"])
def test_link_to_a_section_goes_there(page, book, section):
    page.set_viewport_size({"width": 360, "height": 400})
    page.goto(f"{(book / 'docs-installing.html').as_uri()}#{section}")
    assert abs(page.locator(":target").evaluate("one => one.getBoundingClientRect().top")) < 5
