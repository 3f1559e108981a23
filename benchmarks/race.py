"""Accuracy and time of the shipped models and their peers, on one thread, in one run."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from peers import YUNET, Peer

import hogface as hf
from hogface import course
from hogface._support.progress import progress
from hogface._support.threads import libraries_on_one_thread
from hogface.showing.plots.style import BLUE, ORANGE, frame, label

#: The detectors take turns on so many pictures, so that noise hits all alike.
TURN = 10


def race(peers: Mapping[str, Peer], sets: Mapping[str, Sequence[hf.Scene]]) -> pd.DataFrame:
    """A row for each set and detector."""
    rows = []
    with libraries_on_one_thread:
        for peer in peers.values():
            peer.find(course.photo().image)  # loads the kernels
        for title, scenes in sets.items():
            found, seconds = _timed(peers, scenes)
            for name, peer in peers.items():
                result = hf.evaluate(found[name], scenes)
                kept = result.above(peer.threshold)
                row = {
                    "set": title,
                    "detector": name,
                    "AP": result.ap,
                    "AP at IoU 0.5": hf.evaluate(found[name], scenes, 0.5).ap,
                    "precision": 100 * kept.hits / max(kept.hits + kept.false_positives, 1),
                    "recall": 100 * kept.hits / kept.objects,
                    "ms a picture": 1000 * seconds[name] / len(scenes),
                }
                if YUNET in peers:
                    row["× YuNet's speed"] = seconds[YUNET] / seconds[name]
                rows.append(row)
    table = pd.DataFrame(rows)
    return table.round({column: 2 if "×" in column else 1 for column in table})


def _timed(
    peers: Mapping[str, Peer], scenes: Sequence[hf.Scene]
) -> tuple[dict[str, list[hf.Detections]], dict[str, float]]:
    found: dict[str, list[hf.Detections]] = {name: [] for name in peers}
    seconds = dict.fromkeys(peers, 0.0)
    for start in progress(range(0, len(scenes), TURN), "Racing"):
        images = [scene.image for scene in scenes[start : start + TURN]]
        for name, peer in peers.items():
            began = time.perf_counter()
            found[name] += map(peer.find, images)
            seconds[name] += time.perf_counter() - began
    return found, seconds


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """The race with a column for each set, which holds AP and the speed beside YuNet's."""
    pairs = zip(table["AP"], table["× YuNet's speed"], strict=True)
    cells = table.assign(cell=[f"{ap:.1f} ({speed:.1f}×)" for ap, speed in pairs])
    return cells.pivot_table("cell", "detector", "set", "first", sort=False).reset_index()


def draw(table: pd.DataFrame, path: Path) -> None:
    """AP against time on each set, with our models as dots and the peers as squares."""
    sets = table.groupby("set", sort=False)
    figure, panels = frame("Accuracy against time, on one thread", len(sets), 1, (3.7, 3.4))
    for axes, (title, rows) in zip(panels, sets, strict=True):
        for name, ap, ms in rows[["detector", "AP", "ms a picture"]].to_numpy():
            ours, words = name.startswith("hogface"), name.removeprefix("hogface ").split(",")[0]
            axes.plot(ms, ap, "o" if ours else "s", color=BLUE if ours else ORANGE, markersize=8)
            place = (0, 7) if ours else (0, -14)
            axes.annotate(words, (ms, ap), place, textcoords="offset points", ha="center")
        axes.margins(0.2)
        axes.set(xlim=(0, None), title=title)
        label(axes, "ms a picture", "AP (%)")
    figure.savefig(path, dpi=110)
