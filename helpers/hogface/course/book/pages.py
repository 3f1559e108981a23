"""Turning a notebook into HTML that needs no network and no scripts."""

import base64
import copy
import logging
import mimetypes
import re
from collections import Counter
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import latex2mathml.converter
from bs4 import BeautifulSoup
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode, v4

from .chapters import DATASET_PHOTO, has_tag

_LEFT_OUT = '<p class="left-out">Run this cell to see its figure, which shows a data set.</p>'
_NO_DESCRIPTION = "No description has been provided for this image"  # nbconvert's alt text
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_MISSING = {"NaN", "nan", "+nan", "NaT", "<NA>"}
_STATIC_TYPES = ["text/html", "text/markdown", "image/svg+xml", "image/png", "image/jpeg"]


def notebook_html(notebook: NotebookNode, folder: Path) -> BeautifulSoup:
    """The cells as HTML, with formulas as MathML and the pictures from `folder` embedded."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if has_tag(cell, DATASET_PHOTO) and not cell.outputs:
            cell.outputs = [v4.new_output("display_data", {"text/html": _LEFT_OUT})]
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if "text/latex" in data:
                data.setdefault("text/markdown", data["text/latex"])
            for kind in data.keys() - {*_STATIC_TYPES, "text/plain"}:
                del data[kind]
    body = BeautifulSoup(_exporter().from_notebook_node(notebook)[0], "html.parser")
    for anchor in body.select("a.anchor-link"):
        anchor.decompose()
    _embed_pictures(body, folder)
    _describe_pictures(body)
    _anchor_headings(body)
    _tidy_tables(body)
    _fold_findings(body)
    return body


@cache
def _exporter() -> HTMLExporter:
    @pass_context
    def markdown(context: Any, source: str) -> str:
        renderer = _MathMLRenderer(
            escape=False,
            attachments=context.get("cell", {}).get("attachments"),
        )
        return MarkdownWithMath(renderer=renderer).render(source)

    exporter = HTMLExporter(template_name="basic", filters={"markdown2html": markdown})
    exporter.log = logging.Logger("nbconvert", logging.ERROR)  # it warns of every plot's alt text
    return exporter


def _describe_pictures(body: BeautifulSoup) -> None:
    """Our figures bring their titles as alt text. Any other is named after its section."""
    for picture in body.select("img"):
        if not picture.get("alt") or picture["alt"] == _NO_DESCRIPTION:
            heading = picture.find_previous(_HEADINGS)
            picture["alt"] = f"A figure under “{heading.get_text()}”" if heading else "A figure"


def _anchor_headings(body: BeautifulSoup) -> None:
    """Jupyter links to ``#Your-own-picture``, and GitHub to ``#your-own-picture``. Serve both."""
    seen: Counter[str] = Counter()
    for heading in body.find_all(_HEADINGS):
        heading["id"] = text = heading.get_text().strip().replace(" ", "-")
        slug = re.sub(r"[^\w-]", "", text.lower())
        name = f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1
        if name != text:
            heading.insert(0, body.new_tag("span", id=name))


def _tidy_tables(body: BeautifulSoup) -> None:
    """Give each table a box to scroll in, and show a missing value as a dash."""
    for table in body.select("table"):
        table.wrap(body.new_tag("div", attrs={"class": "scrolls", "tabindex": "0"}))
    for cell in body.select(".output td, .output th"):
        if cell.get_text().strip() in _MISSING:
            cell.string = "–"


def _fold_findings(body: BeautifulSoup) -> None:
    """The reader needs the ticks, and seldom the code that checks them."""
    for source in body.select(".celltag_findings > .input"):
        summary = body.new_tag("summary")
        summary.string = "How this is checked"
        source.wrap(body.new_tag("details", attrs={"class": "checks"})).insert(0, summary)


def _embed_pictures(body: BeautifulSoup, folder: Path) -> None:
    """nbconvert can do this too, but it then closes each ``<details>`` before its contents."""
    for picture in body.select("img[src]"):
        address = urlsplit(str(picture["src"]))
        if not address.scheme and (file := folder / unquote(address.path)).is_file():
            encoded = base64.b64encode(file.read_bytes()).decode()
            picture["src"] = f"data:{mimetypes.guess_type(file)[0]};base64,{encoded}"


class _MathMLRenderer(IPythonRenderer):
    """Browsers draw MathML themselves, where nbconvert would load MathJax from the network."""

    def inline_math(self, body: str) -> str:
        return f'<span class="formula">{_mathml(body, "inline")}</span>'

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


def _mathml(latex: str, display: str) -> str:
    try:
        # latex2mathml knows the `aligned` environment only by its other name.
        return latex2mathml.converter.convert(
            latex.replace("{aligned}", "{align*}"), display=display
        )
    except Exception:  # its errors share no base class, and a typo must not cost the book
        return f'<code class="bad-formula">{escape(latex)}</code>'
