"""A progress bar that leaves no widget behind in a notebook."""

from typing import Any

from IPython.display import display
from tqdm.notebook import tqdm

#: What a finished bar's output is replaced by.
BLANK = {"text/plain": ""}


class NotebookBar(tqdm):
    """tqdm only hides a finished bar, so a saved notebook reopens with "model not found" there."""

    _output: Any = None

    def display(self, *args: Any, check_delay: bool = True, **options: Any) -> None:
        options["check_delay"] = False  # so that tqdm does not show the bar itself
        super().display(*args, **options)
        if options.get("close") and self._output:
            self._output.update(BLANK, raw=True)
        elif check_delay and not self._output:
            self._output = display(self.container, display_id=True)
