"""What a chapter says about itself: which data it runs on, and whether its findings hold."""

import html
import os
from collections.abc import Mapping
from typing import Any

import pandas as pd
from IPython.display import display

from .datasets import catalogue
from .datasets.loading import PRACTICE_SHARE, using_practice
from .experiments.sweeps import labelled

COLOURS = {"good": "#009E73", "bad": "#D55E00", "plain": "#999999"}


def note(text: str, tone: str = "plain") -> None:
    """Show a line of text with a coloured bar beside it."""
    style = f"border-left: 4px solid {COLOURS[tone]}; padding: 0.2em 0.7em; margin: 0.2em 0"
    shown = f'<div style="{style}">{html.escape(text)}</div>'
    display({"text/html": shown, "text/plain": text}, raw=True)


def begin(*sets: str) -> None:
    """Start a chapter: say which data it runs on, and stop now if one of `sets` is missing."""
    if using_practice():
        note(
            "This run uses PRACTICE DATA: a hundred small faces pasted onto textures, and one in "
            f"{PRACTICE_SHARE} of the negatives. Everything works, but its figures say nothing "
            "about accuracy, and the text describes the real data. Get that with `hogface data`.",
            "bad",
        )
        return
    names = ["course", *sets]
    for name in names:
        catalogue.require(name)
    note(f"This run uses the real data: {', '.join(names)}.", "good")


def finding(text: str, holds: Any) -> None:
    """Back a sentence of the text with a check.

    It only reports, so that changing a parameter never stops a notebook. The tests set
    ``HOGFACE_STRICT=1``, and then a finding that fails on the real data is an error.
    """
    if using_practice():
        note(f"Not checked on practice data: {text}")
    elif holds:
        note(f"✓ {text}", "good")
    elif os.environ.get("HOGFACE_STRICT") == "1":
        raise AssertionError(f"this finding does not hold: {text}")
    else:
        note(f"✗ With these parameters, this does not hold: {text}", "bad")


def table(rows: Any, **options: Any) -> pd.DataFrame:
    """``pandas.DataFrame(rows, **options)``, marked if it comes from practice data."""
    return labelled(pd.DataFrame(rows, **options))


class Claims:
    """The table that closes a chapter of experiments.

    Each claim of a report has ``(reported, ours, holds)``: its figure, ours with its interval,
    and True, False, or None where our interval is too wide to tell. On practice data only our
    figures are shown.
    """

    def __init__(self, claims: Mapping[str, tuple[Any, Any, Any]]) -> None:
        rows = [
            (
                claim,
                str(reported),
                str(ours),
                "not shown" if holds is None else "yes" if holds else "no",
            )
            for claim, (reported, ours, holds) in claims.items()
        ]
        self.table = table(rows, columns=["claim", "reported", "ours [95% interval]", "holds?"])
        if using_practice():
            self.table = self.table.drop(columns=["reported", "holds?"])

    def _repr_html_(self) -> str:
        text = self.table.to_html(index=using_practice(), justify="left")
        return text.replace("<td>", '<td style="text-align: left">')

    def __repr__(self) -> str:
        return self.table.to_string(index=False)
