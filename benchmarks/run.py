"""Measure accuracy, time and memory. Run it with nothing else running."""

import platform
import re
from pathlib import Path
from typing import Annotated

import cv2
import pandas as pd
import peers
import typer
from pipeline import pipeline
from race import draw, finder, race
from workloads import workloads

import hogface as hf
from hogface._support.threads import thread_count
from hogface.course.datasets.catalogue import require
from hogface.detection.model_files import SHIPPED

DOCS = Path(__file__).parent.parent / "docs"
PARTS = ("race", "dense", "workloads", "pipeline")


def run(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Some of {', '.join(PARTS)}.")] = None,
    yunet: Annotated[Path | None, typer.Option(exists=True, help="YuNet's ONNX file.")] = None,
    figure: Annotated[Path, typer.Option(help="Where to draw AP against time.")] = Path("race.png"),
    update_docs: Annotated[bool, typer.Option(help="Rewrite docs/benchmarks.md.")] = False,
) -> None:
    """Run every benchmark, or the given parts."""
    if unknown := set(parts or ()) - set(PARTS):
        raise hf.HogfaceError(f"there is no part {unknown.pop()!r}: choose from {', '.join(PARTS)}")
    require("course"), require("fddb")
    others, absent = peers.available(yunet)
    for part in parts or PARTS:
        notes = [f"Measured on {machine()}."]
        if part == "race":
            table = race({f"hogface {name}": finder(hf.load(name)) for name in SHIPPED} | others)
            draw(table, DOCS / "race.png" if update_docs else figure)
            notes += absent
        elif part == "dense":
            dense = {f"dense, cell {n}": hf.train(hf.DENSE.but(cell_size=n)) for n in (6, 4, 3)}
            dlib = {name: find for name, find in others.items() if name == peers.DLIB}
            table = race({name: finder(one) for name, one in dense.items()} | dlib, validate=False)
        else:
            table = workloads(["default", "accurate"]) if part == "workloads" else pipeline()
        text = f"{markdown(table)}\n\n{' '.join(notes)}"
        print(f"\n{text}", flush=True)
        if update_docs:
            page = DOCS / "benchmarks.md"
            section = re.compile(rf"(?<=<!-- {part} -->\n).*?(?=<!-- end -->)", re.DOTALL)
            page.write_text(section.sub(f"{text}\n", page.read_text("utf-8"), 1), "utf-8")


def markdown(table: pd.DataFrame) -> str:
    """The table in Markdown, with a blank where nothing was measured."""
    return table.astype(object).where(table.notna(), None).to_markdown(index=False)


def machine() -> str:
    """The hardware and the versions that a time depends on."""
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return (
        f"{thread_count()} cores of {named[1] if named else platform.processor()}, "
        f"{platform.system()}, Python {platform.python_version()}, OpenCV {cv2.__version__}"
    )


if __name__ == "__main__":
    try:
        typer.run(run)
    except hf.HogfaceError as error:
        raise SystemExit(f"benchmarks: {error}") from None
