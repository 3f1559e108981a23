"""The CPU time and memory of ``hogface evaluate`` on very large files. Linux and macOS only."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

#: For each case: its pictures, and the labels and the detections in each.
CASES = {"a million detections": (5000, 10, 200), "one crowded picture": (1, 2000, 20_000)}


def write_case(folder: Path, pictures: int, labels: int, detections: int) -> None:
    """Write ``truth.csv`` and ``found.csv``, in which every label is found."""
    random = np.random.default_rng(0)
    with (folder / "truth.csv").open("w") as truth, (folder / "found.csv").open("w") as found:
        truth.write("image,x0,y0,x1,y1\n")
        found.write("image,x0,y0,x1,y1,score\n")
        for picture in range(pictures):
            for index, (x, y, score) in enumerate(random.random((detections, 3)) * 3000):
                row = f"photos/{picture}.jpg,{x:.2f},{y:.2f},{x + 50:.2f},{y + 50:.2f}"
                found.write(f"{row},{score:.8g}\n")
                truth.write(f"{row}\n" if index < labels else "")


def main() -> None:
    command = [sys.executable, "-m", "hogface", "evaluate", "found.csv", "--truth", "truth.csv"]
    for name, sizes in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            write_case(Path(folder), *sizes)
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{name}: the command failed")
        megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print(f"{name}: {used.ru_utime + used.ru_stime:.1f} CPU seconds, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
