"""Finding the hand-ins, and copying one out of its folder or zip."""

import hashlib
import os
import re
import shutil
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ...._support.errors import HogfaceError
from ..handout import is_clutter, own_files
from ..student_file import FILE_NAME

#: A hand-in with more than this in it is refused.
MOST_BYTES, MOST_FILES = 500_000_000, 20_000

#: What browsers and course sites make of the name: ``student (1).py``, ``lee_123_student-2.py``.
_RENAMED = re.compile(r"(.*[\W_])?student([\W_].*|\d*)\.py", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    """A student's `name`, and the folder or zip that they handed in."""

    name: str
    path: Path

    @property
    def slug(self) -> str:
        """A name for this student's files that is safe, and their own, on any file system."""
        safe = re.sub(r"[^\w-]+", "_", self.name)[:50]
        digest = hashlib.sha256(self.name.encode()).hexdigest()[:6]
        return safe if safe == self.name.lower() else f"{safe}-{digest}"


def find_submissions(
    source: Path, output: Path, alone: bool
) -> tuple[list[Submission], list[Path]]:
    """The hand-ins in `source`, and the files there that are none.

    `source` is itself the hand-in if it is `alone`, a zip, or a student's project folder.
    """
    if not source.exists():
        raise HogfaceError(f"there is no {source}")
    source, output = source.resolve(), output.resolve()
    if source.is_file():
        if not _is_zip(source):
            raise HogfaceError(f"{source} is neither a folder of hand-ins nor a zip")
        return [Submission(_name(source), source)], []
    if source.is_relative_to(output):
        raise HogfaceError(f"{output} holds the hand-ins: give --output a folder of its own")
    entries = [p for p in sorted(source.iterdir()) if not is_clutter(p.name) and p != output]
    paths = [path for path in entries if path.is_dir() or _is_zip(path)]
    is_project = (source / FILE_NAME).is_file() and (
        not paths or source / "project.ipynb" in entries
    )
    if alone or is_project:
        if output.is_relative_to(source):
            raise HogfaceError(f"{output} is inside the hand-in: give --output a folder outside it")
        return [Submission(_name(source), source)], []
    if not paths:
        raise HogfaceError(f"there are no hand-ins in {source}: each is a folder or a zip")
    # Where both lee and lee.zip are there, the zip keeps its ending.
    counts = Counter(map(_name, paths))
    found = [Submission(_name(path, counts[_name(path)] > 1), path) for path in paths]
    return found, [path for path in entries if path not in paths]


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def _name(path: Path, whole: bool = False) -> str:
    name = path.stem if _is_zip(path) and not whole else path.name
    return os.fsencode(name).decode(errors="backslashreplace")


def unpack(submission: Submission, target: Path) -> str:
    """Copy the hand-in's files to `target`, and return a digest of them.

    If there is no code, a zip among them is opened too: course sites wrap each upload in a folder.
    """
    target.mkdir()
    if submission.path.is_dir():
        files = list(own_files(submission.path))
        _check_size([file.stat().st_size for file in files])
        for file in files:
            copy = target / file.relative_to(submission.path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    else:
        _unzip(submission.path, target)
    files = list(own_files(target))
    if not any(_RENAMED.fullmatch(file.name) for file in files):
        for inner in [file for file in files if _is_zip(file)][:3]:
            _unzip(inner, inner.with_name(f"{inner.name} contents"))
    digest = hashlib.sha256()
    for file in own_files(target):
        digest.update(os.fsencode(file.relative_to(target)) + b"\0" + file.read_bytes())
    return digest.hexdigest()


def _check_size(sizes: list[int]) -> None:
    if len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES:
        raise HogfaceError(
            f"the hand-in holds {len(sizes):,} files and {sum(sizes) / 1e6:,.0f} MB; the limits "
            f"are {MOST_FILES:,} and {MOST_BYTES // 10**6} MB"
        )


def _unzip(path: Path, target: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            wanted = []
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
                # ".." counts as clutter, and `extract` keeps an absolute name inside `target`.
                if not any(map(is_clutter, PurePosixPath(member.filename).parts)):
                    wanted.append(member)
            _check_size([member.file_size for member in wanted])
            for member in wanted:
                archive.extract(member, target)
    except HogfaceError:
        raise
    except Exception as error:  # each compression method has exceptions of its own
        cause = "it needs a password" if "password" in str(error) else error
        raise HogfaceError(f"{path.name} cannot be unzipped: {cause}") from error


def find_code(folder: Path) -> Path:
    """The student's file: the uppermost ``student.py``, or else one with nearly that name."""
    files = [file for file in own_files(folder) if _RENAMED.fullmatch(file.name)]
    if not files:
        raise HogfaceError(f"the hand-in has no {FILE_NAME}")
    rank = {file: (file.name.lower() != FILE_NAME, len(file.parts)) for file in files}
    best = [file for file in files if rank[file] == min(rank.values())]
    if len({file.read_bytes() for file in best}) > 1:
        names = ", ".join(file.relative_to(folder).as_posix() for file in best[:4])
        raise HogfaceError(
            f"there are several different files to mark: {names}. If this is the whole class's "
            "download, unzip it first"
        )
    return best[0]
