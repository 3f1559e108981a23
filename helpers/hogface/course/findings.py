"""What a chapter says about itself: whether its findings hold."""

import html
import os
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
from IPython.display import display

from .._support.errors import HogfaceError
from .datasets.loading import using_practice
from .experiments.sweeps import labelled
from .experiments.uncertainty import Estimate

COLOURS = {"good": "#009E73", "bad": "#D55E00", "plain": "#999999"}


def note(text: str, tone: str = "plain", metadata: dict[str, str] | None = None) -> None:
    """Show a line of text with a coloured bar beside it. `metadata` is for programs to read."""
    style = f"border-left: 4px solid {COLOURS[tone]}; padding: 0.2em 0.7em; margin: 0.2em 0"
    marked_up = re.sub("`(.+?)`", r"<code>\1</code>", html.escape(text))
    shown = {"text/html": f'<div style="{style}">{marked_up}</div>', "text/plain": text}
    display(shown, raw=True, metadata={"hogface": metadata} if metadata else None)


def finding(text: str, holds: Any) -> None:
    """Back a sentence of the text with a check: a truth value, or a function that gives one.

    A function may look up rows that the reader has edited away, and is then not checked. This
    only reports, so that changing a parameter never stops a notebook. The tests set
    ``HOGFACE_STRICT=1``, and then a finding that fails on the real data is an error.
    """
    try:
        holds = bool(holds() if callable(holds) else holds)
    except LookupError:
        holds = None
    if using_practice():
        note(f"Not checked on practice data: {text}")
    elif holds:
        note(f"✓ {text}", "good")
    elif os.environ.get("HOGFACE_STRICT") == "1":
        raise AssertionError(f"this finding does not hold: {text}")
    elif holds is None:
        note(f"Not checked, since these parameters leave out what it is about: {text}")
    else:
        note(f"✗ With these parameters, this does not hold: {text}", "bad")


class _Table(pd.DataFrame):
    """Shows a missing figure as a dash, and text in full where pandas cuts it at 50 characters."""

    @property
    def _constructor(self) -> type["_Table"]:
        return _Table

    def _repr_html_(self) -> str:
        return self.to_html(na_rep="–", max_rows=pd.get_option("display.max_rows"))

    def __repr__(self) -> str:
        return self.to_string(na_rep="–", max_rows=pd.get_option("display.max_rows"))


def table(rows: Any, **options: Any) -> pd.DataFrame:
    """``pandas.DataFrame(rows, **options)``, marked if it comes from practice data."""
    return labelled(_Table(rows, **options))


def verdict(estimate: Estimate, than: float = 0.0) -> str:
    """``"higher"`` or ``"lower"`` if the whole interval lies to that side of `than`, and otherwise
    ``"not shown"``. Every verdict of the workbook comes from here."""
    return "not shown" if estimate.covers(than) else "higher" if estimate.low > than else "lower"


def differences(named: Mapping[str, Estimate], what: str = "change in AP") -> pd.DataFrame:
    """A row for each difference, with its interval and its `verdict`."""
    rows = [(name, str(one), verdict(one)) for name, one in named.items()]
    return _judged(rows, ["comparison", f"{what} [95% interval]", "verdict"], ["verdict"])


def claims(named: Mapping[str, tuple[float | str | None, Estimate]]) -> pd.DataFrame:
    """A row for each claim, from what was reported and our estimate of the same thing.

    What was reported is a figure, the direction of a difference (``"higher"`` or ``"lower"``),
    or None where the report is silent.
    """
    rows = [(claim, *_against(*pair)) for claim, pair in named.items()]
    columns = ["claim", "reported", "ours [95% interval]", "verdict"]
    return _judged(rows, columns, ["reported", "verdict"])


def _against(reported: float | str | None, ours: Estimate) -> tuple[str, str, str]:
    if reported is None:
        return "nothing", str(ours), verdict(ours) if ours.is_difference else ""
    if isinstance(reported, str):
        if reported not in ("higher", "lower"):
            raise HogfaceError(f'a direction is "higher" or "lower", not {reported!r}')
        words = {reported: "confirmed", "not shown": "not shown"}
        return reported, str(ours), words.get(verdict(ours), "contradicted")
    side = verdict(ours, reported)
    figure = format(reported, "+.1f" if ours.is_difference else ".1f")
    return figure, str(ours), "compatible" if side == "not shown" else f"ours is {side}"


def _judged(rows: list[Any], columns: list[str], real_only: list[str]) -> pd.DataFrame:
    """Practice data says nothing about accuracy, so it gets no verdict."""
    whole = table(rows, columns=columns).set_index(columns[0]).rename_axis(index=None)
    return whole.drop(columns=real_only) if using_practice() else whole
