"""Which notebooks ``hogface run`` is asked for."""

from collections.abc import Sequence
from pathlib import Path

from ..._support.checkout import checkout
from ..._support.errors import HogfaceError
from ..._support.folders import user_path
from .chapters import chapters_of, is_workbook, nearby_workbook, shipped_workbook
from .copies import copy_workbook


def select(names: Sequence[str], scratch: Path) -> tuple[Path | None, list[Path]]:
    """The workbook, if one is involved, and the notebooks to run.

    A name is a notebook's path, a workbook's folder, or a chapter's number or name. The
    package's own workbook is copied to `scratch`, since a chapter may write files.
    """
    files, folders, chapters = [], [], []
    for name in names:
        path = user_path(name).resolve()
        if notebook := _notebook_at(path):
            files.append(notebook)
        elif is_workbook(path):
            folders.append(path)
        else:
            chapters.append(name)
    homes = {file.parents[1] for file in files if file.parent.name == "notebooks"}
    workbooks = sorted({*folders, *filter(is_workbook, homes)})
    if len(workbooks) > 1:
        raise HogfaceError(f"a book has one workbook, not {' and '.join(map(str, workbooks))}")
    workbook = workbooks[0] if workbooks else None
    if files and not (chapters or folders):
        return workbook, list(dict.fromkeys(files))
    workbook = workbook or nearby_workbook() or checkout()
    if workbook is None:
        workbook = scratch
        copy_workbook(shipped_workbook(), workbook)
    return workbook, list(dict.fromkeys(chapters_of(workbook, chapters) + files))


def _notebook_at(path: Path) -> Path | None:
    file = path if path.suffix == ".ipynb" else Path(f"{path}.ipynb")
    return file if file.is_file() else None
