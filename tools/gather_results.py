"""Write docs/results.md from the stored outputs of the notebooks' cells tagged ``results``."""

from collections.abc import Iterator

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

Five student reports on one course assignment, which we call `dense`, `corner`, `grid`, `strict` \
and `rbf`, ran each of their experiments once. These tables set their figures beside ours. Each \
chapter gives the method and explains the differences.

Figures are average precision (AP) on CMU+MIT at IoU 0.3, in percent, unless a row says \
otherwise. Brackets hold a 95% bootstrap interval over pictures and seeds, paired for a \
difference. "Not shown" means that the interval is too wide to tell. Times are from the machine \
of the [benchmarks](benchmarks.md).

`python tools/refresh.py` and then `python tools/gather_results.py` write this page.
"""


def markdown_rows(html: str) -> Iterator[str]:
    """A pandas table as Markdown, less an index that only numbers the rows."""
    table = BeautifulSoup(html, "html.parser")
    head, body = (
        [[cell.get_text().replace("|", r"\|") for cell in row(["th", "td"])] for row in part("tr")]
        for part in (table("thead")[0], table("tbody")[0])
    )
    names = [" ".join(filter(None, column)) for column in zip(*head, strict=True)]
    for row in [names, ["---"] * len(names), *body]:
        cells = ["" if cell == "NaN" else cell for cell in row[0 if names[0] else 1 :]]
        yield f"| {' | '.join(cells)} |"


def gather_results(check: bool = False) -> None:
    """Write the page or, with --check, fail if it is out of date."""
    workbook, parts = local_workbook() or shipped_workbook(), [INTRODUCTION]
    for chapter in chapters_of(workbook):
        cells = read_notebook(chapter).cells
        outputs = [out for cell in cells if has_tag(cell, "results") for out in cell.outputs]
        tables = [out.data["text/html"] for out in outputs if out.output_type == "execute_result"]
        if tables:
            title = cells[0].source.splitlines()[0].lstrip("# ")
            parts.append(f"## [{title}](../notebooks/{chapter.name})\n")
            parts += ["\n".join(markdown_rows(table)) + "\n" for table in tables]
    page, text = workbook / "docs" / "results.md", "\n".join(parts)
    if not check:
        page.write_text(text, "utf-8")
    elif page.read_text("utf-8") != text:
        raise SystemExit("docs/results.md is out of date: run tools/gather_results.py")


if __name__ == "__main__":
    typer.run(gather_results)
