"""``hogface train``: learn a detector from labelled pictures."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .._support.errors import HogfaceError
from .messages import printable, say
from .options import Classes, Pictures

#: With more notes than this, the rest are only counted.
MOST_NOTES = 20


def train(
    labels: Annotated[
        Path, Argument(metavar="LABELS", help="A label file, or a folder of labels.")
    ],
    output: Annotated[str, Option(metavar="MODEL", help="The model file to write.")],
    label: Classes = None,
    pictures: Pictures = None,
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
    from ..formats.labels.reading import Labels
    from ..formats.labels.splits import SPLITS
    from ..training.holding_out import without_copies
    from ..training.own_objects import train_detector

    labelled = Labels(labels, pictures)
    first, others = next(iter(labelled.splits), None), labelled.splits[1:]
    scenes, held_out = labelled.scenes(label or None, first), None
    for second in (split for split in others if split in SPLITS):
        part = labelled.scenes(label or None, second)
        if any(len(scene.boxes) for scene in part):
            scenes, held_out = without_copies(scenes, part), part
            break
    if first:
        say(f"Learning from {first}, and holding out {second if held_out else 'a fifth of it'}")
    trained = train_detector(scenes, mirror, seed, held_out)
    _check_output(output, overwrite)  # another run may have taken the name since
    save(trained.detector, output)

    for note in trained.notes[:MOST_NOTES]:
        say(note)
    if more := trained.notes[MOST_NOTES:]:
        say(f"… and {len(more):,} more boxes are ignored")
    print(trained.summary)
    print(f"Saved {printable(output)}")


def _check_output(name: str, overwrite: bool) -> None:
    """Refuse now what would be refused after the training, or would cost somebody a file."""
    from ..detection.model_files import model_path

    if (path := model_path(name)).exists() and not overwrite:
        raise HogfaceError(f"{name}: the file exists; give another --output, or --overwrite")
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise HogfaceError(f"{path}: cannot write in {folder} ({error.strerror})") from None
