"""Progress bars, for work that takes long enough to need one."""

import sys
from collections.abc import Iterable
from typing import Any


def progress(
    items: Iterable[Any] | None, label: str, total: int | None = None, **options: Any
) -> Any:
    """Wrap `items` in a tqdm bar that appears after a second and vanishes when it is done.

    The bar is a widget in a notebook and text on a terminal's standard error. It is left
    out when standard error is a file or a pipe. `options` go to tqdm.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    options |= {"desc": label, "total": total, "delay": 1, "leave": False}
    if hasattr(shell, "kernel"):
        from .notebook_bar import NotebookBar

        return NotebookBar(items, **options)
    from tqdm import tqdm

    return tqdm(items, disable=None, **options)
