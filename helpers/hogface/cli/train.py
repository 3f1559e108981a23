"""``hogface train``: learn a detector from labelled pictures."""

import sys
import tempfile
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .._support.errors import HogfaceError

#: With more notes than this, the rest are only counted.
MOST_NOTES = 20


def train(
    labels: Annotated[
        Path, Argument(metavar="LABELS", help="A label file, or a folder of VOC or YOLO files.")
    ],
    output: Annotated[Path, Option(metavar="MODEL", help="The model file to write.")],
    label: Annotated[
        str | None, Option(metavar="CLASS", help="The class to learn, if there are several.")
    ] = None,
    pictures: Annotated[
        Path | None, Option(metavar="DIR", help="Where the pictures are, if not near the labels.")
    ] = None,
    mirror: Annotated[
        bool, Option(help="Whether the object's mirror image is such an object too.")
    ] = True,
    seed: Annotated[int, Option(metavar="N", help="Fixes every random choice.")] = 0,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace MODEL if it is a model file already.")
    ] = False,
) -> None:
    """Train a detector for any object from pictures with boxes."""
    _check_output(output, overwrite)

    from ..detection.model_files import save
    from ..formats.labels import read_labels
    from ..formats.listings import printable
    from ..training.own_objects import train_detector

    warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # about odd metadata
    trained = train_detector(read_labels(labels, label, pictures), mirror, seed)
    _check_output(output, overwrite)  # another run may have taken the name since
    save(trained.detector, output)

    for note in trained.notes[:MOST_NOTES]:
        print(printable(note), file=sys.stderr)
    if more := trained.notes[MOST_NOTES:]:
        print(f"… and {len(more):,} more boxes are ignored", file=sys.stderr)
    print(trained.summary)
    print(f"Saved {printable(str(output))}")


def _check_output(path: Path, overwrite: bool) -> None:
    """Refuse now what would be refused after the training, or would cost somebody a file."""
    from ..detection.model_files import SHIPPED, load

    if str(path) in SHIPPED:
        raise HogfaceError(f"--model {path} would mean the shipped model; name yours {path}.npz")
    if path.is_dir():
        raise HogfaceError(f"{path} is a folder; name a file, such as {path / 'model.npz'}")
    if path.exists():
        if not overwrite:
            raise HogfaceError(f"{path}: the file exists; give another --output, or --overwrite")
        try:
            load(path)
        except HogfaceError as error:
            raise HogfaceError(f"--overwrite replaces only a sound model file: {error}") from None
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise HogfaceError(f"{path}: cannot write in {folder} ({error.strerror})") from None
