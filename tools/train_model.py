"""Train a shipped model from scratch on the real data, and save it."""

import time
from pathlib import Path

import typer

import hogface as hf
from hogface.course.datasets.catalogue import SETS, require
from hogface.course.experiments.shipped import train_shipped
from hogface.detection.model_files import model_path


def train_model(name: str, wider: Path, output: Path, seed: int = 0) -> None:
    """Train `linear`, `default` or `accurate`. WIDER is the folder of a copy of WIDER FACE."""
    model_path(output)  # refuse now what could not be saved
    for data_set in SETS:
        require(data_set)
    began = time.perf_counter()
    detector = train_shipped(name, wider, seed)
    hf.save(detector, output)
    print(f"{detector}\n{detector.scores}\n{(time.perf_counter() - began) / 60:.1f} minutes")


if __name__ == "__main__":
    try:
        typer.run(train_model)
    except hf.HogfaceError as error:
        raise SystemExit(f"train_model: {error}") from None
