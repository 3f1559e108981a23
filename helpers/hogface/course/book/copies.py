"""Copying the workbook."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ..._support.files import write_atomically


def files_in(workbook: Path, folder: str) -> list[Path]:
    """The files in and below one folder of the workbook, but for the hidden ones."""
    files = (path for path in sorted(workbook.glob(f"{folder}/**/*")) if path.is_file())
    hidden = (".", "__pycache__")
    return [
        f for f in files if not any(p.startswith(hidden) for p in f.relative_to(workbook).parts)
    ]


def copy_files(files: Iterable[Path], workbook: Path, target: Path) -> list[Path]:
    """Copy those of the workbook's `files` that `target` lacks, and return the copies."""
    copies = []
    for file in files:
        if not (path := target / file.relative_to(workbook)).exists():
            with file.open("rb") as original, write_atomically(path) as copy:
                shutil.copyfileobj(original, copy)
            copies.append(path)
    return copies


def copy_workbook(workbook: Path, target: Path) -> list[Path]:
    """Copy the notebooks and docs that `target` lacks, and return them. Nothing is overwritten."""
    return copy_files(
        files_in(workbook, "docs") + files_in(workbook, "notebooks"), workbook, target
    )
