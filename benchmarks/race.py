"""Accuracy and time of the shipped models and their peers, on one thread, in one run."""

import time
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from peers import DLIB, Finder

import hogface as hf
from hogface import course
from hogface._support.progress import progress
from hogface._support.threads import libraries_on_one_thread
from hogface.showing.plots.style import BLUE, ORANGE, frame, label


def finder(detector: hf.Detector) -> Finder:
    """The detector with the settings of ``detect --all --threads 1``."""
    return lambda image: detector.detect(image, detector.floor, threads=1)


def race(finders: Mapping[str, Finder], validate: bool = True) -> pd.DataFrame:
    """A row for each finder. They take turns on each picture, so that noise hits all alike."""
    test = hf.load_scenes("test")
    found: dict[str, list[hf.Detections]] = {name: [] for name in finders}
    seconds, rows = dict.fromkeys(finders, 0.0), {}
    with libraries_on_one_thread:
        for find in finders.values():
            find(course.photo().image)  # loads the kernels
        for start in progress(range(0, len(test), 10), "Racing"):
            for name, find in finders.items():
                began = time.perf_counter()
                found[name] += [find(scene.image) for scene in test[start : start + 10]]
                seconds[name] += time.perf_counter() - began
        for name, find in progress(finders.items(), "Scoring"):
            result = hf.evaluate(found[name], test)
            rows[name] = {
                "CMU+MIT AP": round(result.ap, 1),
                "recall at 10 FP": round(result.recall_at(10), 1),
                "AP at IoU 0.5": round(hf.evaluate(found[name], test, 0.5).ap, 1),
                "seconds": round(seconds[name], 2),
            }
            if DLIB in seconds:
                rows[name]["× dlib's speed"] = round(seconds[DLIB] / seconds[name], 1)
            if validate:
                scenes = hf.load_scenes("validation")
                there = [find(scene.image) for scene in scenes]
                rows[name]["FDDB AP"] = round(hf.evaluate(there, scenes).ap, 1)
                rows[name]["FDDB AP at IoU 0.5"] = round(hf.evaluate(there, scenes, 0.5).ap, 1)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("detector").reset_index()


def draw(table: pd.DataFrame, path: Path) -> None:
    """AP against time, with our models as dots and the peers as squares."""
    figure, (axes,) = frame("Accuracy against time on CMU+MIT")
    for name, ap, seconds in table[["detector", "CMU+MIT AP", "seconds"]].to_numpy():
        ours = name.startswith("hogface")
        axes.plot(seconds, ap, "o" if ours else "s", color=BLUE if ours else ORANGE, markersize=8)
        axes.annotate(name, (seconds, ap), (0, 7), textcoords="offset points", ha="center")
    axes.set_xscale("log")
    axes.set_xticks([0.5, 1, 2, 5, 10, 20], ["0.5", "1", "2", "5", "10", "20"])
    axes.margins(0.15)
    label(axes, "seconds for 130 pictures, on one thread", "AP (%)")
    figure.savefig(path, dpi=110)
