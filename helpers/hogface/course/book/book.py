"""The book: a folder of linked pages, one for each notebook and each page of the docs."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from importlib import resources
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import jinja2
from bs4 import BeautifulSoup
from markupsafe import Markup, escape
from nbformat import NotebookNode, v4
from pygments.formatters import HtmlFormatter

from ..._support.errors import HogfaceError
from ..._support.files import write_atomically
from .chapters import chapters_of, read_notebook
from .execution import Run
from .pages import notebook_html
from .verdicts import tally

CONTENTS = "index.html"
_SIGNATURE = '<meta name="generator" content="hogface">'
_NOT_RUN = "not run here: it shows the outputs stored in its notebook"


@dataclass
class Entry:
    """What the contents say of a page. The page carries it too, for a later run to read."""

    title: str
    status: str = ""
    tone: str = ""  # "warning" or "failed"
    when: str = ""  # the time of its run, if it had one
    digest: str = ""  # of the notebook's cells at that time
    verdicts: list[str] = field(default_factory=list)
    kept: str = ""  # the warning on a page of an earlier run


class Book:
    """The pages of `workbook`, if any, and of other `notebooks`, in `folder`.

    Only pages of an earlier book are overwritten.
    """

    def __init__(self, workbook: Path | None, folder: Path, notebooks: Sequence[Path] = ()) -> None:
        self.folder, self.pages = folder, dict[Path, str]()
        chapters = chapters_of(workbook) if workbook else []
        self.notebooks = list(dict.fromkeys(path.resolve() for path in [*chapters, *notebooks]))
        self.docs = sorted(workbook.resolve().glob("docs/*.md")) if workbook else []
        self.pages[(workbook or folder).resolve() / "README.md"] = CONTENTS
        for source in self.docs + self.notebooks:
            name = f"docs-{source.stem}.html" if source in self.docs else f"{source.stem}.html"
            while name.lower() in map(str.lower, self.pages.values()):
                name = f"_{name}"
            self.pages[source] = name
        for page in (folder / name for name in self.pages.values()):
            if page.exists() and _SIGNATURE.encode() not in page.read_bytes():
                raise HogfaceError(f"{page} is not part of a book: choose another --output")
        folder.mkdir(parents=True, exist_ok=True)
        self.entries: dict[str, Entry] = {}

    def add(self, notebook: Path, run: Run) -> None:
        """Write the page of a notebook that was run."""
        tone = "failed" if run.failed else "warning" if run.problem or run.passed_over else ""
        entry = Entry(notebook.stem, str(run), tone, _now(), _digest(run.notebook))
        entry.verdicts = list(run.verdicts.values())
        self._render(notebook.resolve(), run.notebook, entry)

    def finish(self) -> Path:
        """Write every page that a link may lead to, and return the contents page."""
        verdicts = [verdict for entry in self.entries.values() for verdict in entry.verdicts]
        for source in self.notebooks:
            if self.pages[source] not in self.entries:
                self._fill_in(source)
        names = [self.pages[source] for source in self.notebooks]
        for page in sorted(self.folder.glob("*.html")):
            if page.name not in self.pages.values() and self._keep(page.name):
                names.append(page.name)
        for doc in self.docs:
            text = v4.new_markdown_cell(doc.read_text("utf-8-sig", errors="replace"))
            self._render(doc, v4.new_notebook(cells=[text]), Entry(doc.stem))
        self._write(
            CONTENTS,
            Entry("Face detection with a sliding window", when=_now(), verdicts=verdicts),
            notebooks={name: self.entries[name] for name in names},
            docs={self.pages[doc]: self.entries[self.pages[doc]] for doc in self.docs},
        )
        return self.folder / CONTENTS

    def _fill_in(self, source: Path) -> None:
        """The page of a notebook that was not run: its earlier one, or its stored outputs."""
        try:
            notebook, entry = read_notebook(source), Entry(source.stem, _NOT_RUN, "warning")
        except (HogfaceError, OSError):
            notebook = v4.new_notebook()
            entry = Entry(
                source.stem, f"FAILED: {source.name} is not a readable notebook", "failed"
            )
        if not self._keep(self.pages[source], _digest(notebook)):
            self._render(source, notebook, entry)

    def _keep(self, name: str, digest: str | None = None) -> bool:
        """If this is the page of an earlier run, mark it so. `digest` is its notebook's today."""
        path = self.folder / name
        text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
        facts = BeautifulSoup(text.partition("<style>")[0], "html.parser").select("[name=entry]")
        if _SIGNATURE not in text or not facts:
            return False
        entry = Entry(**json.loads(str(facts[0]["content"])))
        if not entry.when:
            return False
        entry.kept = f"kept from an earlier run, of {entry.when}"
        if digest not in (None, entry.digest):
            entry.kept = f"OUT OF DATE: {entry.kept}, and its notebook has changed since"
        self._write(name, entry, body=text.partition("<article>")[2].rpartition("</article>")[0])
        return True

    def _render(self, source: Path, notebook: NotebookNode, entry: Entry) -> None:
        body = notebook_html(notebook, source.parent)
        self._redirect_links(body, source.parent)
        entry.title = body.h1.get_text() if body.h1 else entry.title
        self._write(self.pages[source], entry, body=str(body))

    def _redirect_links(self, body: BeautifulSoup, folder: Path) -> None:
        """Point links at the book's pages. One to any other local file becomes plain text."""
        for link in body.select("a[href]"):
            address = urlsplit(str(link["href"]))
            if address.scheme or address.netloc or not address.path:
                continue
            if page := self.pages.get((folder / unquote(address.path)).resolve()):
                link["href"] = address._replace(path=quote(page)).geturl()
            else:
                link.unwrap()

    def _write(self, name: str, entry: Entry, **fields: object) -> None:
        self.entries[name] = entry
        layout, style = (
            (resources.files(__package__) / file).read_text(encoding="utf-8")
            for file in ("page.html", "book.css")
        )
        order = list(pairwise(self.pages[source] for source in self.notebooks))
        templates = jinja2.Environment(autoescape=True)
        templates.filters |= {"tally": tally, "with_code": _with_code}
        page = templates.from_string(layout).render(
            signature=_SIGNATURE,
            style=style + HtmlFormatter().get_style_defs(".highlight"),
            entry=entry,
            facts=json.dumps(asdict(entry)),
            previous=next((before for before, after in order if after == name), None),
            next=dict(order).get(name),
            **fields,
        )
        with write_atomically(self.folder / name) as file:
            file.write(page.encode(errors="replace"))


def _now() -> str:
    return f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}"


def _digest(notebook: NotebookNode) -> str:
    sources = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


def _with_code(text: str) -> Markup:
    """Text as HTML, with what stood in backticks as code."""
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", str(escape(text))))
