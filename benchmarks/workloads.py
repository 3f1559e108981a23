"""What a user waits for: frames, large photos, folders and start-up, with peak memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import psutil
from peers import YUNET, Peer

import hogface as hf
from hogface._support.progress import progress
from hogface._support.threads import libraries_on_one_thread
from hogface.course.datasets.catalogue import require


def best_seconds(function: Callable[[], object], repeats: int = 5) -> float:
    """The quickest of a few calls: whatever else the computer does can only add time."""
    return min(timeit.repeat(function, number=1, repeat=repeats))


def process(*arguments: object, **environment: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one ``hogface detect`` process."""
    command = [sys.executable, "-m", "hogface", "detect", *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    began, peaks = time.perf_counter(), [0]
    running = psutil.Popen(command, env=os.environ | environment, **quiet)

    def watch() -> None:
        with suppress(psutil.Error):
            while running.returncode is None:
                peaks.append(running.memory_info().rss)
                time.sleep(0.03)  # any more often, and the watching would take a core

    threading.Thread(target=watch, daemon=True).start()
    running.communicate()
    if running.returncode:
        raise RuntimeError(f"this failed: {' '.join(command)}")
    return time.perf_counter() - began, max(peaks) / 1e6


def workloads(models: list[str]) -> pd.DataFrame:
    """A row for each job and model, on one thread and on two."""
    course, rows = require("course"), []
    photo = max(hf.load_scenes("class"), key=lambda scene: scene.image.size)
    frame = cv2.resize(photo.image, (640, 480), interpolation=cv2.INTER_AREA)
    arrays = {
        "640×480 frame": (frame, 30),
        "class photo, 16 MP": (photo.image, 3),
        "three class photos as one, 48 MP": (np.vstack([photo.image] * 3), 2),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder, small = Path(scratch, "many"), Path(scratch, "small.jpg")
        for copy in range(10):
            shutil.copytree(course / "test_scenes/test_jpg", folder / str(copy))
        cv2.imwrite(str(small), frame)
        files = {
            "640×480 photo": (small, 5),
            "class photo, 16 MP": (course / "extra_test_scenes" / photo.name, 2),
            "1,300 pictures": (folder, 2),
        }
        for model in progress(models, "Workloads"):
            detector = hf.load(model)
            for job, (image, repeats) in arrays.items():
                one, two = (
                    best_seconds(partial(detector.detect, image, threads=n), repeats)
                    for n in (1, 2)
                )
                rows.append((model, f"Python: {job}", one, two, None))
            for job, (path, repeats) in files.items():
                (one, _), (two, peak) = (
                    min(process(path, "--model", model, "--threads", n) for _ in range(repeats))
                    for n in (1, 2)
                )
                rows.append((model, f"command: {job}", one, two, peak))
        first, peak = process(small, NUMBA_CACHE_DIR=str(Path(scratch, "kernels")))
        rows.append(("default", "command: first run, which compiles", None, first, peak))
    table = pd.DataFrame(rows, columns=["model", "job", "1 thread (s)", "2 threads (s)", "peak MB"])
    table.insert(4, "speed-up", (table["1 thread (s)"] / table["2 threads (s)"]).round(2))
    return table.round(3).round({"peak MB": 0})


def command(yunet: Peer) -> pd.DataFrame:
    """``hogface detect`` on CMU+MIT five times over, less its start-up, beside YuNet in a loop.

    Both decode the files, on one thread. They take turns, and each keeps its best time.
    """
    with tempfile.TemporaryDirectory() as scratch, libraries_on_one_thread:
        for copy in range(5):
            shutil.copytree(require("course") / "test_scenes/test_jpg", Path(scratch, str(copy)))
        paths = sorted(Path(scratch).glob("*/*.jpg"))
        smallest = min(paths, key=lambda path: path.stat().st_size)

        def loop() -> None:
            for path in paths:
                yunet.find(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))

        jobs = [partial(process, one, "--threads", 1) for one in (scratch, smallest)]
        whole, start, theirs = np.min(
            [[best_seconds(j, 1) for j in (*jobs, loop)] for _ in "123"], 0
        )
    table = pd.DataFrame({"job": ["hogface detect", YUNET], "seconds": [whole - start, theirs]})
    return table.assign(**{"× YuNet's speed": theirs / table.seconds}).round(2)
