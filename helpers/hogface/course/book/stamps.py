"""What a stored chapter remembers of itself, so that a handout can undo what was tried in it.

In a checkout there is no other copy to compare with, so each code cell's metadata has a digest
of the cell, and an exercise's has its blank.
"""

import hashlib
import json

from nbformat import NotebookNode, from_dict

from .chapters import EXERCISE, code_cells, has_tag

#: With this tag, an error in a cell does not stop JupyterLab's Run All.
GO_ON = "raises-exception"


def stamp(notebook: NotebookNode) -> None:
    """Record the code cells as they are now."""
    for cell in code_cells(notebook):
        cell.metadata["hogface"] = from_dict({"digest": _digest(cell)})
        if has_tag(cell, EXERCISE):
            cell.metadata.hogface.blank = cell.source
            cell.metadata.tags = list(dict.fromkeys([*cell.metadata.tags, GO_ON]))


def is_stamped(cell: NotebookNode) -> bool:
    """Whether the cell came with its chapter."""
    return "hogface" in cell.metadata


def is_untouched(cell: NotebookNode) -> bool:
    """Whether its code and outputs are those that came with its chapter."""
    return cell.metadata.get("hogface", {}).get("digest") == _digest(cell)


def blank_of(cell: NotebookNode) -> str | None:
    """An exercise's code before anyone answered it."""
    return cell.metadata.get("hogface", {}).get("blank")


def _digest(cell: NotebookNode) -> str:
    shown = [output.get("data") or output.get("text") for output in cell.outputs]
    return hashlib.sha256(json.dumps([cell.source, shown], sort_keys=True).encode()).hexdigest()[:8]
