"""The book: a folder of linked pages, one for each chapter and each page of the docs."""

from importlib import resources
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import jinja2
from bs4 import BeautifulSoup
from nbformat import NotebookNode, v4
from pygments.formatters import HtmlFormatter

from ..._support.errors import HogfaceError
from ..._support.files import write_atomically
from .chapters import chapters_of, read_notebook
from .execution import Run
from .pages import notebook_html

CONTENTS = "index.html"
_SIGNATURE = '<meta name="generator" content="hogface">'
_NOT_RUN = "not run here: it shows the outputs stored in its notebook"


class Book:
    """The pages of `workbook`, in `folder`. Only pages of an earlier book are overwritten."""

    def __init__(self, workbook: Path, folder: Path) -> None:
        self.workbook, self.folder = workbook.resolve(), folder
        self.chapters = chapters_of(self.workbook)
        self.docs = sorted(self.workbook.glob("docs/*.md"))
        self.pages = {
            self.workbook / "README.md": CONTENTS,
            **{chapter: f"{chapter.stem}.html" for chapter in self.chapters},
            **{doc: f"docs-{doc.stem}.html" for doc in self.docs},
        }
        for page in (folder / name for name in self.pages.values()):
            if page.exists() and _SIGNATURE.encode() not in page.read_bytes():
                raise HogfaceError(f"{page} is not part of a book: choose another --output")
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, chapter: Path, run: Run) -> None:
        """Write the page of a chapter that was run."""
        self._write_page(chapter.resolve(), run.notebook, str(run), warn=run.problem is not None)

    def finish(self) -> Path:
        """Write every page that a link may lead to, and return the contents page."""
        for chapter in self.chapters:
            if not (self.folder / self.pages[chapter]).exists():
                self._write_page(chapter, read_notebook(chapter), _NOT_RUN, warn=True)
        for doc in self.docs:
            text = v4.new_markdown_cell(doc.read_text(encoding="utf-8"))
            self._write_page(doc, v4.new_notebook(cells=[text]))
        self._write(
            CONTENTS,
            title="Face detection with a sliding window",
            chapters=[self._entry(chapter) for chapter in self.chapters],
            docs=[self._entry(doc) for doc in self.docs],
        )
        return self.folder / CONTENTS

    def _write_page(
        self, source: Path, notebook: NotebookNode, status: str = "", warn: bool = False
    ) -> None:
        body = notebook_html(notebook, source.parent)
        self._redirect_links(body, source.parent)
        following = dict(pairwise(self.pages[chapter] for chapter in self.chapters))
        preceding = {after: before for before, after in following.items()}
        self._write(
            self.pages[source],
            title=body.h1.get_text() if body.h1 else source.stem,
            body=body,
            status=status,
            warn=warn,
            previous=preceding.get(self.pages[source]),
            next=following.get(self.pages[source]),
        )

    def _redirect_links(self, body: BeautifulSoup, folder: Path) -> None:
        """Point links at the book's pages. One to any other local file becomes plain text."""
        for link in body.select("a[href]"):
            address = urlsplit(str(link["href"]))
            if address.scheme or address.netloc or not address.path:
                continue
            if page := self.pages.get((folder / unquote(address.path)).resolve()):
                link["href"] = address._replace(path=page).geturl()
            else:
                link.unwrap()

    def _entry(self, source: Path) -> dict[str, str]:
        """A line of the contents, read from the page, which an earlier run may have written."""
        name = self.pages[source]
        text = (self.folder / name).read_text(encoding="utf-8")
        head = BeautifulSoup(text.partition("<style>")[0], "html.parser")
        return {
            "page": name,
            "title": head.select("title")[0].get_text(),
            "status": str(head.select("meta[name=status]")[0]["content"]),
        }

    def _write(self, name: str, **fields: object) -> None:
        layout, style = (
            (resources.files(__package__) / file).read_text(encoding="utf-8")
            for file in ("page.html", "book.css")
        )
        page = jinja2.Template(layout, autoescape=True).render(
            signature=_SIGNATURE,
            style=style + HtmlFormatter().get_style_defs(".highlight"),
            **fields,
        )
        with write_atomically(self.folder / name) as file:
            file.write(page.encode())
