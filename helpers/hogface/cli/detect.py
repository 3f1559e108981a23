"""``hogface detect``: find faces in files and folders."""

import io
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from .._support.errors import HogfaceError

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
    threads: Annotated[int | None, Option(metavar="N", help="[default: one for each core]")] = None,
    style: Annotated[Style, Option("--format", case_sensitive=False)] = Style.TABLE,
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
    from ..formats.listings import write_results

    warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # about odd metadata
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows a redirect is not UTF-8 otherwise
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    detector, names = load(model), list_pictures(paths)
    threshold = detector.floor if everything else threshold
    results = detect_files(names, detector, threshold, min_size, threads)
    if draw:
        draw.mkdir(parents=True, exist_ok=True)
    tally: Counter[str] = Counter()
    bar = progress(None, "Detecting", len(names), unit="picture", mininterval=0, miniters=1)
    with announcing_compilation(), bar:
        write_results(_reported(results, draw, tally, bar), style, sys.stdout)
    if len(names) > 1:
        counts = (f"{what}: {tally[what]}" for what in ("pictures", "detections", "errors"))
        print(", ".join(counts), file=sys.stderr)
    if tally["errors"]:
        raise typer.Exit(1)


def _reported(
    results: Iterable["FileResult"], draw: Path | None, tally: Counter[str], bar: Any
) -> Iterator["FileResult"]:
    """Pass on each result, then draw it, count it, and say what is wrong or missing."""
    from ..formats.listings import printable
    from ..formats.overlay_files import save_overlay

    for result in results:
        bar.clear()  # results may share the terminal with the bar
        yield result
        error = result.error
        if draw and not error:
            try:
                save_overlay(result.image, result.found, draw)
            except (HogfaceError, OSError) as trouble:
                error = f"no overlay: {trouble}"
        if error:
            print(f"hogface: {printable(error)}", file=sys.stderr)
        elif not result.found:
            print(f"{printable(result.image)}: {_nothing(result)}", file=sys.stderr)
        tally.update(pictures=1, detections=len(result.found), errors=bool(error))
        bar.update()


def _nothing(result: "FileResult") -> str:
    if result.searched is None:
        return "nothing found: the picture is smaller than the smallest size searched (--min-size)"
    return "nothing found at sizes from {:.0f} to {:.0f} px".format(*result.searched)
