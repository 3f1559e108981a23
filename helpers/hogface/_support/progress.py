"""Progress bars, for work that takes long enough to need one."""

import io
import sys
from collections.abc import Iterable
from typing import Any

from .threads import on_a_worker

#: What a finished bar leaves in a notebook.
BLANK = {"text/plain": ""}


def progress(
    items: Iterable[Any] | None, label: str, total: int | None = None, **options: Any
) -> Any:
    """Wrap `items` in a tqdm bar that appears after a second and vanishes when the loop ends.

    The bar is an output of the cell in a notebook, and goes to a terminal's standard error. It is
    left out when that is a file or a pipe, and within other threads. `options` go to tqdm.

    >>> sum(hf.progress(range(5), "Adding"))
    10
    """
    from tqdm import tqdm

    if _in_a_notebook():
        options |= {"file": _CellOutput(), "disable": False, "ascii": False, "position": 0}
    options["disable"] = on_a_worker() or options.get("disable")
    return tqdm(items, label, total, leave=False, delay=1, **options)


def _in_a_notebook() -> bool:
    if "ipykernel" not in sys.modules:  # importing it would slow the command line
        return False
    from ipykernel.zmqshell import ZMQInteractiveShell

    return bool(ZMQInteractiveShell.initialized())


class _CellOutput(io.StringIO):
    """A file whose last line is shown in the cell. A widget would stay as a dead bar."""

    handle: Any = None

    def write(self, text: str) -> int:
        from IPython.display import display

        line = {"text/plain": text.strip()}
        if self.handle:
            self.handle.update(line, raw=True)
        elif line != BLANK:
            self.handle = display(line, raw=True, display_id=True)
        return len(text)
