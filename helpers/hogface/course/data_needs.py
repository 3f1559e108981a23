"""How a chapter says which data it runs on, and passes over the cells whose data is missing."""

from typing import Any

from IPython import get_ipython

from .._support.commands import command
from .._support.errors import HogfaceError, MissingDataError
from ..showing.plots.style import Plot
from .datasets import catalogue
from .datasets.loading import PRACTICE_SHARE, load_scenes, using_practice
from .findings import note

#: The optional part of the course set, which `needs` takes beside the sets' names.
CLASS_PHOTOS = "class photos"


class PassedOver(MissingDataError):
    """Ends a cell that lacks its data, and lets the next cell run."""


def begin(*sets: str) -> None:
    """Start a chapter: say which data it runs on, and stop now if one of `sets` is missing."""
    Plot.stamp = "This run uses practice data" if using_practice() else ""
    if using_practice():
        note(
            "This run uses PRACTICE DATA: a hundred small faces pasted onto textures, and one in "
            f"{PRACTICE_SHARE} of the negatives. Everything works, but its figures say nothing "
            "about accuracy, and the text describes the real data. Get that with "
            f"{command('data course')}, and restart the kernel.",
            "bad",
        )
        return
    for name in sets:
        catalogue.require(name)
    note("This run uses the real data.", "good")


def needs(*sets: str) -> None:
    """As a cell's first line: pass over the rest of the cell unless these data sets are here.

    The cell then says how to get them, and Run All goes on with the next one.
    """
    for name in set(sets) - {CLASS_PHOTOS}:
        catalogue.describe(name)  # a misspelt name is an error on any data
    if using_practice():
        return  # which has a stand-in for every set
    for name in sets:
        try:
            load_scenes("class") if name == CLASS_PHOTOS else catalogue.require(name)
        except HogfaceError as error:
            if shell := get_ipython():
                shell.set_custom_exc((PassedOver,), _say_why)
                shell.events.register("post_run_cell", _go_on)
            raise PassedOver(str(error)) from None


def _say_why(shell: Any, kind: type, error: PassedOver, *_: Any, **__: Any) -> None:
    note(f"Passed over: {error}", metadata={"passed over": str(error)})


def _go_on(result: Any) -> None:
    """A kernel drops the waiting cells after an error, so this one must not count as such."""
    if isinstance(getattr(result, "error_in_exec", None), PassedOver):
        result.error_in_exec = None
