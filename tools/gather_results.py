"""Write docs/results.md from the stored outputs of the appendix's cells tagged ``results``."""

import re
from collections.abc import Iterator
from pathlib import Path

import typer
from bs4 import BeautifulSoup

from hogface.course.book.chapters import (
    chapters_of,
    has_tag,
    local_workbook,
    read_notebook,
    shipped_workbook,
)

INTRODUCTION = """# Results

Five student reports on one course assignment, which we call *dense*, *corner*, *grid*, *strict* \
and *rbf*, ran each of their experiments once. These tables set their figures beside ours. \
[The appendix](../notebooks/15_appendix_reports.ipynb) introduces the reports, gives the method \
and explains the differences.

Figures are average precision (AP) on CMU+MIT at IoU 0.3, in percent, unless a row says \
otherwise, and a sign marks a difference. Brackets hold a 95% bootstrap interval over pictures \
and seeds, paired for a difference. A reported figure is "compatible" if that interval includes \
it. A reported direction is "confirmed" or "contradicted" if the whole interval is on one side \
of 0, and otherwise "not shown".

`python tools/refresh.py` and then `python tools/gather_results.py` write this page.
"""


def markdown_rows(html: str) -> Iterator[str]:
    """A table of claims as Markdown."""
    names, *rows = (
        [cell.get_text().replace("|", r"\|") for cell in row(["th", "td"])]
        for row in BeautifulSoup(html, "html.parser")("tr")
    )
    for row in [["claim", *names[1:]], ["---"] * len(names), *rows]:
        yield f"| {' | '.join(row)} |"


def sections(chapter: Path) -> Iterator[str]:
    """Each of the chapter's tables of results, under a link to the section that holds it."""
    heading = ""
    for cell in read_notebook(chapter).cells:
        if cell.cell_type == "markdown":
            heading = [heading, *re.findall("^## (.+)", cell.source, re.MULTILINE)][-1]
        elif has_tag(cell, "results"):
            (shown,) = (out for out in cell.outputs if out.output_type == "execute_result")
            yield f"## [{heading}](../notebooks/{chapter.name}#{heading.replace(' ', '-')})\n"
            yield "\n".join(markdown_rows(shown.data["text/html"])) + "\n"


def gather_results(check: bool = False) -> None:
    """Write the page or, with --check, fail if it is out of date."""
    workbook = local_workbook() or shipped_workbook()
    parts = [INTRODUCTION, *sections(*chapters_of(workbook, ["appendix_reports"]))]
    page, text = workbook / "docs" / "results.md", "\n".join(parts)
    if not check:
        page.write_text(text, "utf-8")
    elif page.read_text("utf-8") != text:
        raise SystemExit("docs/results.md is out of date: run tools/gather_results.py")


if __name__ == "__main__":
    typer.run(gather_results)
