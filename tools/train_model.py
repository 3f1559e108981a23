"""Train a shipped model from scratch on the real data, and save it."""

import time
from pathlib import Path

import typer

import hogface as hf
from hogface.course.datasets.catalogue import SETS, require
from hogface.course.experiments.shipped import train_shipped


def train_model(name: str, output: Path, seed: int = 0) -> None:
    """Train `linear`, `default` or `accurate`. The shipped ones are in helpers/hogface/models/."""
    for data_set in SETS:
        require(data_set)
    began = time.perf_counter()
    detector = train_shipped(name, seed)
    hf.save(detector, output)
    print(f"{detector}\n{detector.scores}\n{(time.perf_counter() - began) / 60:.1f} minutes")


if __name__ == "__main__":
    try:
        typer.run(train_model)
    except hf.HogfaceError as error:
        raise SystemExit(f"train_model: {error}") from None
