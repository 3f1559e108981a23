"""``hogface data``, and the offer to fetch data that ``run`` and ``lab`` make too."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .._support.commands import command
from .._support.errors import HogfaceError
from .._support.folders import user_path
from ..course.datasets.catalogue import SETS, data_folder, describe, is_missing, is_present


def data(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[course|lfw|fddb]...", show_default=False)
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="ZIP_OR_FOLDER", help="Copy from here, not the network."),
    ] = None,
) -> None:
    """Download or adopt data sets, and check them.

    With no names, check the sets that are here, or adopt every set that --from holds.
    """
    from ..course.datasets.downloads import download, remove_leftovers, sets_in

    for name in names or ():
        describe(name)  # a misspelt name should not wait for the downloads before it
    remove_leftovers()
    if source and not names:
        names = sets_in(user_path(source))
    if not names:
        offer_missing_data()
    for name in names or SETS:
        if names or is_present(name):
            folder = download(name, source)
            typer.echo(f"{name}: checked, in {folder}\n  {SETS[name].contents}")
            typer.echo(f"  {SETS[name].credit}")
        else:
            typer.echo(f"{name}: not here. {command(f'data {name}')} gets it ({_size(name)})")


def offer_missing_data() -> None:
    """In a terminal, ask whether to download each set that is missing."""
    missing = [name for name in SETS if is_missing(name)]
    if not (missing and _in_terminal()):
        return
    from ..course.datasets.downloads import download

    typer.echo(f"Data sets are for research and teaching. They go in {data_folder()}", err=True)
    for name in missing:
        question = f"Download {name} ({_size(name)}): {SETS[name].contents}?"
        if typer.confirm(question, default=name == "course", err=True):
            try:
                download(name)
            except HogfaceError as error:
                typer.echo(f"hogface: {error}", err=True)
        if not is_present("course"):
            return  # the other sets are used only beside it


def prepare_data() -> None:
    """Offer what is missing, and say so if the chapters will run on practice data."""
    offer_missing_data()
    if not is_present("course"):
        typer.echo(f"Using practice data. {command('data course')} gets the real data.", err=True)


def _in_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _size(name: str) -> str:
    return f"about {SETS[name].megabytes} MB"
