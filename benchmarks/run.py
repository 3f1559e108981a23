"""Measure accuracy, time and memory. Run it with nothing else running."""

import platform
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import cv2
import pandas as pd
import training
import typer
from hard_faces import hard_faces
from peers import YUNET, Peer, available
from pipeline import pipeline
from race import draw, headline, race
from workloads import command, workloads

import hogface as hf
from hogface._support.threads import thread_count
from hogface.course.datasets.catalogue import require
from hogface.course.datasets.wider import load_wider
from hogface.detection.model_files import SHIPPED

DOCS = Path(__file__).parent.parent / "docs"


def run(
    parts: Annotated[list[str] | None, typer.Argument(help="See docs/benchmarks.md.")] = None,
    yunet: Annotated[Path | None, typer.Option(exists=True, help="YuNet's ONNX file.")] = None,
    wider: Annotated[Path | None, typer.Option(exists=True, help="A copy of WIDER FACE.")] = None,
    objects: Annotated[Path | None, typer.Option(exists=True, help="The object sets.")] = None,
    figure: Annotated[Path, typer.Option(help="Where to draw AP against time.")] = Path("race.png"),
    update_docs: Annotated[bool, typer.Option(help="Rewrite docs/benchmarks.md.")] = False,
) -> None:
    """Run the given benchmarks, or all those that the options allow."""
    require("course"), require("fddb")
    others, absent = available(yunet)
    ours = {f"hogface {name}": Peer.of(hf.load(name)) for name in SHIPPED}

    def only(*names: str) -> dict[str, Peer]:
        return {name: peer for name, peer in others.items() if name in names}

    def against_yunet() -> pd.DataFrame:
        sets = {"WIDER": load_wider(wider, "val")} if wider else {}
        sets |= {"FDDB": hf.load_scenes("validation"), "CMU+MIT": hf.load_scenes("test")}
        table = race(ours | only(YUNET), sets)
        draw(table, DOCS / "race.png" if update_docs else figure)
        if update_docs and yunet:
            rewrite(DOCS.parent / "README.md", "headline", markdown(headline(table)))
        return table

    def against_classics() -> pd.DataFrame:
        dense = {f"dense, cell {n}": hf.train(hf.DENSE.but(cell_size=n)) for n in (6, 4, 3)}
        peers = {name: Peer.of(one) for name, one in dense.items()} | only(*{*others} - {YUNET})
        return race(peers, {"CMU+MIT": hf.load_scenes("test")}).drop(columns="set")

    def on_hard_faces() -> pd.DataFrame:
        lenient = {name: Peer(peer.find, 0.6) for name, peer in only(YUNET).items()}
        return hard_faces(ours | only(YUNET) | {f"{k}, lenient": v for k, v in lenient.items()})

    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "race": against_yunet,
        "hard": on_hard_faces,
        "classics": against_classics,
        "workloads": lambda: workloads(["default", "accurate"]),
        "pipeline": pipeline,
        "faces": lambda: training.training([*training.faces()]),
    }
    if yunet:
        tables["command"] = lambda: command(others[YUNET])
    if objects:
        tables["objects"] = lambda: training.training([*training.objects(objects)])
    if unknown := set(parts or ()) - set(tables):
        raise hf.HogfaceError(
            f"there is no part {unknown.pop()!r}: choose from {', '.join(tables)}; "
            "command needs --yunet, and objects needs --objects"
        )
    print(*absent, sep="\n")
    for part in parts or tables:
        text = f"{markdown(tables[part]())}\n\nMeasured on {machine()}."
        print(f"\n{text}", flush=True)
        if update_docs:
            rewrite(DOCS / "benchmarks.md", part, text)


def rewrite(page: Path, part: str, text: str) -> None:
    """Put the text between the part's two comments."""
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
