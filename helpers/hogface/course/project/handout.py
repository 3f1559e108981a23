"""The project's folder: writing it for a student, and packing it to hand in."""

import filecmp
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..._support.errors import HogfaceError
from ..._support.files import write_atomically
from ..book.chapters import read_notebook, shipped_workbook
from .student_file import FILE_NAME, FUNCTIONS, handout_folder, untouched_functions

HAND_IN, REPORT = "hand-in.zip", "report.ipynb"

#: What the report template says wherever the student is to write.
PROMPT = "*Your answer.*"

#: A file above this is left out of a hand-in.
MOST_BYTES = 20_000_000

_CHAPTER = re.compile(r"\d\d_.*\.ipynb")


def write_project(target: Path) -> list[tuple[Path, bool]]:
    """Copy the files that `target` lacks. Returns each file, and whether it was written."""
    if target.exists() and not target.is_dir():
        raise HogfaceError(f"{target} is a file: name a folder for the project")
    written = []
    for original in sorted(filter(Path.is_file, handout_folder().glob("[!.]*"))):
        copy = target / original.name
        if new := not os.path.lexists(copy):
            with write_atomically(copy) as file:
                file.write(original.read_bytes())
        written.append((copy, new))
    return written


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name was made by a tool, and not by the student."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "site-packages")


def own_files(folder: Path) -> Iterator[Path]:
    """The files in and below `folder`, without clutter, environments, or links that leave it."""
    for name, folders, files in os.walk(folder):
        here = Path(name)
        folders[:] = sorted(
            one
            for one in folders
            if not is_clutter(one)
            and not any((here / one / sign).exists() for sign in ("pyvenv.cfg", "conda-meta"))
        )
        for path in (here / file for file in sorted(files) if not is_clutter(file)):
            if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                yield path


def write_hand_in(folder: Path, chapters: Sequence[Path] = ()) -> tuple[dict[str, Path], list[str]]:
    """Pack a project, and `chapters` from elsewhere. Returns what is in the zip, and warnings."""
    if not (folder / FILE_NAME).is_file():
        raise HogfaceError(f"there is no {FILE_NAME} in {folder}: name the project's folder")
    contents, warnings = {}, list(_unfinished(folder))
    for path in own_files(folder):
        name = path.relative_to(folder).as_posix()
        if path.stat().st_size > MOST_BYTES and name != HAND_IN:
            warnings.append(f"{name} is left out: it is over {MOST_BYTES // 10**6} MB")
        elif path.suffix.lower() != ".zip" and not _is_shipped(path, name):
            contents[name] = path
    for given in chapters:
        found = (
            [p for p in own_files(given) if _CHAPTER.fullmatch(p.name)]
            if given.is_dir()
            else [given]
        )
        if not found or not given.exists():
            raise HogfaceError(f"there is no chapter at {given}")
        contents |= {f"notebooks/{path.name}": path for path in found}
    with (
        write_atomically(folder / HAND_IN) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, path in contents.items():
            archive.write(path, name)
    return contents, warnings


def _is_shipped(path: Path, name: str) -> bool:
    """Whether this is a page of the workbook, or of a handout, in which nothing was written."""
    original = shipped_workbook() / name
    if not (name.startswith(("notebooks/", "docs/")) and original.is_file()):
        return False
    with suppress(HogfaceError):
        theirs, ours = ({c.source for c in read_notebook(p).cells} for p in (path, original))
        return theirs <= ours
    return filecmp.cmp(path, original, shallow=False)


def _unfinished(folder: Path) -> Iterator[str]:
    try:
        untouched = untouched_functions((folder / FILE_NAME).read_bytes())
    except (SyntaxError, ValueError) as error:
        yield f"{FILE_NAME} will not run: {error}"
    else:
        if waiting := [name for name in FUNCTIONS if name in untouched]:
            yield f"still as handed out: {', '.join(waiting)}"
    if not (folder / REPORT).is_file():
        if not any(folder.glob("report.*")):
            yield "there is no report"
        return
    try:
        cells = read_notebook(folder / REPORT).cells
    except HogfaceError as error:
        yield str(error)
        return
    if blanks := sum(cell.source.count(PROMPT) for cell in cells):
        yield f"{REPORT} still says {PROMPT} in {blanks} of its places"
    if not any(cell.get("outputs") for cell in cells):
        yield f"{REPORT} has no figures: run it, and save it"
