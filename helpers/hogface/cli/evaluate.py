"""``hogface evaluate``: score a model, or a file of detections, against labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .._support.errors import HogfaceError
from .._support.folders import user_path
from .messages import say
from .options import Classes, Pictures, Threads

if TYPE_CHECKING:
    from ..detection.evaluation import Evaluation
    from ..formats.labels.reading import Labels
    from ..formats.scenes import Scene
    from ..vision.boxes import Detections

_CURVE_SUFFIXES = (".png", ".svg", ".pdf", ".jpg")


def evaluate(
    truth: Annotated[Path, Option(metavar="LABELS", help="A label file, or a folder of labels.")],
    detections: Annotated[
        str | None,
        Argument(metavar="[DETECTIONS]", help="A CSV or JSON file to score, in place of a model."),
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME_OR_FILE", help="The model to run on the labelled pictures."),
    ] = None,
    iou: Annotated[
        float | None, Option(help="The least overlap that counts as a hit. [default: 0.3]")
    ] = None,
    label: Classes = None,
    split: Annotated[
        str | None,
        Option(metavar="NAME", help="The part to score, such as test, if there are several."),
    ] = None,
    pictures: Pictures = None,
    min_size: Annotated[
        float | None, Option(metavar="PX", help="The smallest object that the model looks for.")
    ] = None,
    threads: Threads = None,
    curve: Annotated[
        Path | None, Option(metavar="FILE", help="Save the precision-recall curve in a new file.")
    ] = None,
) -> None:
    """Score a model, or a file of detections, against labels: AP, recall and false positives."""
    from ..detection import evaluation
    from ..detection.model_files import SHIPPED
    from ..formats.labels.reading import Labels
    from ..vision.boxes import DEFAULT_IOU

    if detections and not model and (detections in SHIPPED or detections.endswith(".npz")):
        detections, model = None, detections
    if detections and (model or min_size is not None):
        raise HogfaceError("give either a file of detections, or a --model to run and its options")
    if curve and curve.suffix.lower() not in _CURVE_SUFFIXES:
        raise HogfaceError(f"{curve}: the curve's name must end in {', '.join(_CURVE_SUFFIXES)}")
    if curve and user_path(curve).exists():
        raise HogfaceError(f"{curve}: the file exists; remove it, or give --curve another name")
    evaluation.check_iou(iou := DEFAULT_IOU if iou is None else iou)

    labels = Labels(truth, pictures)
    if detections:
        found, scenes = _read(detections, labels, label or None, split)
    else:
        scenes = labels.scenes(label or None, split)
        found = _scan(model, scenes, min_size, threads)
    result = evaluation.evaluate(found, scenes, iou)

    print(f"AP {result.ap:.2f} at IoU {iou:g}")
    print(f"Recall at 10 false positives {result.recall_at(10):.2f}")
    print(f"Found {result.hits} of {result.objects}")
    print(f"False positives {result.false_positives}")
    if detections and len(result.scores) and result.hits < result.objects:
        say(
            f"The curve stops at the file's lowest score, {result.scores[-1]:.3g}. If weaker "
            "detections were left out, as `detect` does without --all, it stops early and AP is "
            "too low. For a model's whole curve, give --model in place of the file."
        )
    if curve:
        _save_curve(result, Path(detections or model or "default").stem, curve)


def _read(
    path: str, labels: "Labels", label: list[str] | None, split: str | None
) -> tuple[list["Detections"], list["Scene"]]:
    """The file's detections and their scenes. `label` filters each side that has classes."""
    from ..formats.detection_files import DetectionFile
    from ..formats.pairing import pair_with_scenes

    file = DetectionFile(path, labels.file_of(split))
    scenes = labels.scenes(label if labels.has_classes or not file.has_classes else None, split)
    return pair_with_scenes(file.detections(label), scenes, user_path(path).parent)


def _scan(
    model: str | None, scenes: list["Scene"], min_size: float | None, threads: int | None
) -> list["Detections"]:
    """The model's detections in each scene, right down to its floor."""
    from .._support.compiling import announcing_compilation
    from .._support.progress import progress
    from ..detection.batch import detect_files
    from ..detection.model_files import load
    from ..formats.labels.locating import is_file

    detector, files = load(model), [str(Path(str(scene.source)).absolute()) for scene in scenes]
    if lost := [scene.name for scene, file in zip(scenes, files, strict=True) if not is_file(file)]:
        raise HogfaceError(
            f"labelled pictures that are not there: {len(lost):,} of {len(scenes):,}, such as "
            f"{lost[0]}; give their folder with --pictures"
        )
    found = {}
    with announcing_compilation():
        results = detect_files(files, detector, detector.floor, min_size, threads)
        for result in progress(results, "Detecting", len(files), unit="picture"):
            if result.error:
                raise HogfaceError(result.error)
            found[result.image] = result.found
    return [found[file] for file in files]


def _save_curve(result: "Evaluation", name: str, path: Path) -> None:
    import matplotlib

    matplotlib.use("agg")

    from .._support.files import write_atomically
    from ..showing.plots import precision_recall

    # A legend reads $ as a formula, and leaves out a name that begins with an underscore.
    figure = precision_recall({name.replace("$", r"\$").lstrip("_"): result})
    with write_atomically(path, replace=False) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")
