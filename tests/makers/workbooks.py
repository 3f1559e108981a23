"""Miniature workbooks, and the books that are made of them."""

import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from hogface.course.book.chapters import write_notebook

NEEDS_LFW = "from hogface.course.datasets.catalogue import require\nrequire('lfw')"
SOLUTION = "<details><summary>Solution</summary>\n\n```python\nsecret = 1 < 2\n```\n\n</details>"


def exercise(source):
    return new_code_cell(source, metadata={"tags": ["exercise"]})


def solution():
    return new_markdown_cell(SOLUTION, metadata={"tags": ["solution"]})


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


def assert_self_contained(book):
    """No page needs the network, each picture has a text, and each link finds its section."""
    pages = {path.name: page(path) for path in book.glob("*.html")}
    broken = []
    for name, html in pages.items():
        assert not html.select("script, link, iframe, .bad-formula"), name
        assert all(tag["src"].startswith("data:") for tag in html.select("[src]")), name
        assert all(picture.get("alt") for picture in html("img")), name
        for address in (urlsplit(link["href"]) for link in html.select("a[href]")):
            target = pages.get(unquote(address.path) or name)
            section = unquote(address.fragment)
            if not (address.scheme or (target and (not section or target.find(id=section)))):
                broken.append(f"{name}: {address.geturl()}")
    assert broken == []
