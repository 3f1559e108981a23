"""``hogface run``."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from .._support.errors import HogfaceError
from .._support.folders import user_path
from .data import prepare_data


def run(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CHAPTER]...",
            help="Numbers or names, or the path of a notebook or a workbook. The default is all.",
        ),
    ] = None,
    output: Annotated[Path, typer.Option(metavar="DIR", help="The book's folder.")] = Path("book"),
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Chapters at once. The default is 2, given two cores and 5 GB of free memory. "
            "With more than 1, the seconds in the chapters' tables are inflated.",
        ),
    ] = None,
) -> None:
    """Run the workbook's chapters, or any notebook, into a linked HTML book.

    The notebooks themselves are left as they are.
    """
    from ..course.book.book import Book
    from ..course.book.execution import Run, run_chapter
    from ..course.book.jobs import default_jobs, side_by_side
    from ..course.book.selection import select
    from ..course.book.verdicts import tally

    failed = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        workbook, notebooks = select(names or (), scratch)
        book = Book(workbook, user_path(output), notebooks)
        prepare_data()
        if workbook == scratch:
            typer.echo("Running the package's own workbook: there is no copy here.", err=True)
        elif workbook:
            typer.echo(f"Running the workbook in {workbook}", err=True)
        chapters = [one for one in notebooks if workbook and one.parent == workbook / "notebooks"]
        # Any chapter runs alone, but another notebook may read what the one before it wrote.
        jobs = jobs or (default_jobs() if chapters == notebooks else 1)
        try:
            with side_by_side(run_chapter, notebooks, jobs) as run_of:
                for notebook in notebooks:
                    name = notebook.stem if notebook in chapters else str(notebook)
                    typer.echo(f"{name:<22} ", nl=False, err=True)
                    try:
                        result = run_of(notebook)
                    except (HogfaceError, OSError) as error:
                        result = Run.never_started(error)
                    verdicts = list(result.verdicts.values())
                    exercises = f"; exercises: {tally(verdicts)}" if verdicts else ""
                    typer.echo(f"{result}{exercises}", err=True)
                    book.add(notebook, result)
                    if result.failed:
                        failed.append(notebook.stem)
        finally:  # after Ctrl-C too, or the last book's contents would pass for this one's
            typer.echo(book.finish())
    if failed:
        raise HogfaceError(f"{', '.join(failed)} failed; the book shows why")
