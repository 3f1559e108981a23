"""``hogface detect``: find faces in files and folders."""

import io
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from .._support.errors import HogfaceError
from .._support.files import write_atomically
from .._support.folders import user_path
from .messages import say
from .options import Threads

if TYPE_CHECKING:
    from ..detection.batch import FileResult


class Style(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def detect(
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Pictures, or folders of them.")],
    model: Annotated[
        str | None, Option(metavar="NAME_OR_FILE", help="A shipped model, or a model file.")
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="T", help="List scores above T. [default: the model's own]")
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Also list the low scores that `evaluate` needs.")
    ] = False,
    min_size: Annotated[
        float | None, Option(metavar="PX", help="The smallest face to look for. Larger is quicker.")
    ] = None,
    threads: Threads = None,
    style: Annotated[
        Style | None,
        Option("--format", case_sensitive=False, help="[default: as FILE ends, or else table]"),
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write the results there, whole or not at all.")
    ] = None,
    draw: Annotated[
        Path | None, Option(metavar="DIR", help="Save the pictures there, with their boxes.")
    ] = None,
) -> None:
    """Find faces in pictures and folders."""
    if everything and threshold is not None:
        raise HogfaceError("--all sets the lowest threshold, so give either it or --threshold")

    from .._support.compiling import announcing_compilation
    from .._support.progress import progress
    from ..detection.batch import detect_files, list_pictures
    from ..detection.model_files import load
    from .listings import write_results

    ending = output.suffix[1:].lower() if output else ""
    style = style or (Style(ending) if ending in list(Style) else Style.TABLE)
    detector, names = load(model), list_pictures(paths)
    threshold = detector.floor if everything else threshold
    results = detect_files(names, detector, threshold, min_size, threads)
    if draw:
        user_path(draw).mkdir(parents=True, exist_ok=True)
    tally: Counter[str] = Counter()
    bar = progress(None, "Detecting", len(names), unit="picture", mininterval=0, miniters=1)
    with announcing_compilation(), bar, _writer(output) as write:
        write_results(_reported(results, draw, tally, bar), style, write)
    if len(names) > 1:
        counts = (f"{what}: {tally[what]}" for what in ("pictures", "detections", "errors"))
        say(", ".join(counts))
    if tally["errors"]:
        raise typer.Exit(1)


@contextmanager
def _writer(output: Path | None) -> Iterator[Callable[[str], Any]]:
    """What writes text in UTF-8: to `output`, or else at once to standard output."""
    from .listings import holds_results

    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows a redirect is not UTF-8 otherwise
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield lambda text: print(text, end="", flush=True)
        return
    if (exists := user_path(output).exists()) and not holds_results(user_path(output)):
        raise HogfaceError(f"{output} is not a file that `detect` wrote, so it is not replaced")
    with write_atomically(output, replace=exists) as file:
        yield lambda text: file.write(text.encode(errors="backslashreplace"))


def _reported(
    results: Iterable["FileResult"], draw: Path | None, tally: Counter[str], bar: Any
) -> Iterator["FileResult"]:
    """Pass on each result, then draw it, count it, and say what is wrong or missing."""
    from ..formats.overlay_files import save_overlay

    for result in results:
        bar.clear()  # results may share the terminal with the bar
        yield result
        error = result.error
        if draw and not error:
            try:
                save_overlay(result.image, result.found, draw)
            except HogfaceError as trouble:
                error = f"no overlay: {trouble}"
            except OSError as trouble:
                error = f"no overlay: {trouble.filename}: {trouble.strerror}"
        if error:
            say(f"hogface: {error}")
        elif not result.found:
            say(f"{result.image}: {_nothing(result)}")
        tally.update(pictures=1, detections=len(result.found), errors=bool(error))
        bar.update()


def _nothing(result: "FileResult") -> str:
    if result.searched is None:
        return "nothing found: the picture is smaller than the smallest size searched (--min-size)"
    return "nothing found at sizes from {:.0f} to {:.0f} px".format(*result.searched)
