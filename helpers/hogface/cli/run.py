"""``hogface run``."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from .._support.checkout import checkout
from .._support.errors import HogfaceError
from .data import prepare_data


def run(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CHAPTER]...", help="Numbers or names. The default is all."),
    ] = None,
    output: Annotated[Path, typer.Option(metavar="DIR", help="The book's folder.")] = Path("book"),
) -> None:
    """Run the workbook's chapters into a linked HTML book.

    The notebooks themselves are left as they are.
    """
    from ..course.book.book import Book
    from ..course.book.chapters import chapters_of, local_workbook, shipped_workbook
    from ..course.book.copies import copy_workbook
    from ..course.book.execution import run_chapter

    failed = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workbook = local_workbook() or checkout()
        if workbook is None:  # a chapter may write files, which do not belong in the package
            workbook = Path(scratch)
            copy_workbook(shipped_workbook(), workbook)
        chapters = chapters_of(workbook, names or ())
        book = Book(workbook, output)
        prepare_data()
        for chapter in chapters:
            typer.echo(f"{chapter.stem:<22} ", nl=False, err=True)
            result = run_chapter(chapter)
            typer.echo(result, err=True)
            book.add(chapter, result)
            if result.failed:
                failed.append(chapter.stem)
        typer.echo(book.finish())
    if failed:
        raise HogfaceError(f"{', '.join(failed)} failed; the book shows the traceback")
