"""``hogface evaluate``: score a file of detections against labels."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .._support.errors import HogfaceError

if TYPE_CHECKING:
    from ..detection.evaluation import Evaluation

_CURVE_SUFFIXES = (".png", ".svg", ".pdf", ".jpg")


def evaluate(
    detections: Annotated[
        Path, Argument(metavar="DETECTIONS.csv", help="What `detect --all --format csv` wrote.")
    ],
    truth: Annotated[Path, Option(metavar="LABELS", help="A label file, or a folder of them.")],
    iou: Annotated[float, Option(help="The least overlap that counts as a hit.")] = 0.3,
    label: Annotated[
        str | None, Option(metavar="CLASS", help="The class to score, if there are several.")
    ] = None,
    pictures: Annotated[
        Path | None, Option(metavar="DIR", help="Where the pictures are, if not near the labels.")
    ] = None,
    curve: Annotated[
        Path | None, Option(metavar="FILE", help="Save the precision-recall curve in a new file.")
    ] = None,
) -> None:
    """Score detections against labels: average precision, recall and false positives."""
    if curve and curve.suffix.lower() not in _CURVE_SUFFIXES:
        raise HogfaceError(f"{curve}: the curve's name must end in {', '.join(_CURVE_SUFFIXES)}")
    if curve and curve.exists():
        raise HogfaceError(f"{curve}: the file exists; remove it, or give --curve another name")

    from ..detection import evaluation
    from ..formats.detection_files import pair_with_scenes, read_detections
    from ..formats.labels import read_labels
    from ..formats.listings import printable

    labelled = read_labels(truth, label, pictures)
    found, scenes = pair_with_scenes(read_detections(detections), labelled)
    result = evaluation.evaluate(found, scenes, iou)

    print(f"AP {result.ap:.2f} at IoU {iou:g}")
    print(f"Recall at 10 false positives {result.recall_at(10):.2f}")
    print(f"Found {result.hits} of {result.objects}")
    print(f"False positives {result.false_positives}")
    if others := scenes[len(labelled) :]:
        print(
            f"Pictures with no label: {len(others)}, such as {printable(others[0].name)}. "
            "Their detections count as false positives.",
            file=sys.stderr,
        )
    if curve:
        _save_curve(result, detections.stem, curve)


def _save_curve(result: "Evaluation", name: str, path: Path) -> None:
    import matplotlib

    matplotlib.use("agg")

    from .._support.files import write_atomically
    from ..showing.plots import precision_recall

    # A legend reads $ as a formula, and leaves out a name that begins with an underscore.
    figure = precision_recall({name.replace("$", r"\$").lstrip("_"): result})
    with write_atomically(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")
