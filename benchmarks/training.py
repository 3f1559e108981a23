"""Train hogface and dlib on the same labelled pictures, and score both on others.

Both trainers read the same grey pictures and the same imglab file, and run on every core.
Reading is part of the time.
"""

import tempfile
import time
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
import pandas as pd
from peers import Peer
from PIL import Image

import hogface as hf
from hogface._support.threads import thread_count

#: A set's name, its training scenes and its test scenes.
Task = tuple[str, Sequence[hf.Scene], Sequence[hf.Scene]]

#: In each set's folder: the class, then the labels and the pictures of its two parts.
OBJECTS = {
    "raccoon": ("raccoon", ("data/train_labels.csv", "images"), ("data/test_labels.csv", "test")),
    "cones": ("cone", ("train", "train"), ("test", "test")),
    "bccd": ("WBC", ("train", "train"), ("test", "test")),
}


def faces(sizes: Sequence[int] = (5, 30, 300)) -> Iterator[Task]:
    """So many random FDDB training pictures, and the validation folds."""
    training = hf.load_scenes("training")
    order = np.random.default_rng(0).permutation(len(training))
    for size in sizes:
        yield "faces", [training[index] for index in order[:size]], hf.load_scenes("validation")


def objects(folder: Path) -> Iterator[Task]:
    """The three sets of other objects, each with its own test part."""
    for name, (label, *parts) in OBJECTS.items():
        training, test = (
            hf.read_labels(folder / name / labels, label=label, pictures=folder / name / pictures)
            for labels, pictures in parts
        )
        yield label, training, test


def write_imglab(scenes: Sequence[hf.Scene], folder: Path) -> Path:
    """Save the pictures and their labels in dlib's format, which has whole pixels."""
    root = Element("dataset")
    images = SubElement(root, "images")
    for index, scene in enumerate(scenes):
        Image.fromarray(scene.image).save(folder / f"{index}.png", compress_level=1)
        image = SubElement(images, "image", file=f"{index}.png")
        for boxes, flags in (scene.boxes, {}), (scene.ignored, {"ignore": "1"}):
            for x0, y0, x1, y1 in boxes:
                place = {"left": x0, "top": y0, "width": x1 - x0, "height": y1 - y0}
                SubElement(image, "box", {k: str(round(v)) for k, v in place.items()} | flags)
    ElementTree(root).write(folder / "labels.xml")
    return folder / "labels.xml"


def train_hogface(labels: Path) -> Peer:
    """The defaults of `hogface train`."""
    return Peer.of(hf.train_detector(hf.read_labels(labels)).detector)


def train_dlib(labels: Path) -> Peer:
    """The settings of dlib's example, train_object_detector.py."""
    import dlib

    options = dlib.simple_object_detector_training_options()
    options.C, options.add_left_right_image_flips, options.num_threads = 5, True, thread_count()
    model = str(labels.with_name("detector.svm"))
    dlib.train_simple_object_detector(str(labels), model, options)
    detector = dlib.fhog_object_detector(model)

    def find(image: np.ndarray) -> hf.Detections:
        # Its window is 80 px, so it needs the picture doubled to find the smallest objects.
        found, scores, _ = detector.run(image.copy(), 1, -1.0)
        boxes = [(box.left(), box.top(), box.right() + 1, box.bottom() + 1) for box in found]
        return hf.Detections(np.array(boxes, float).reshape(-1, 4), np.array(scores))

    return Peer(find, 0)


def dlib_can_learn(scenes: Sequence[hf.Scene]) -> list[hf.Scene]:
    """dlib refuses a box that its one window cannot fit, so such boxes are marked as ignored."""
    sides = np.vstack([scene.boxes[:, 2:] - scene.boxes[:, :2] for scene in scenes])
    usual, kept = sides[:, 0].mean() / sides[:, 1].mean(), []
    for scene in scenes:
        width, height = (scene.boxes[:, 2:] - scene.boxes[:, :2]).T
        fits = (abs(np.log(width / height / usual)) < 0.35) & (width * height > 400)
        ignored = np.vstack([scene.ignored, scene.boxes[~fits]])
        kept.append(hf.Scene(scene.name, scene.source, scene.boxes[fits], ignored))
    return kept


def f1(result: hf.Evaluation, threshold: float) -> float:
    """The harmonic mean of precision and recall, in percent."""
    kept = result.above(threshold)
    return 200 * kept.hits / (kept.hits + kept.false_positives + kept.objects)


def training(tasks: Sequence[Task], dlib: bool = True) -> pd.DataFrame:
    """A row for each task and trainer."""
    rows = []
    for name, scenes, test in tasks:
        trainers = {"hogface": (train_hogface, scenes)}
        if dlib and find_spec("dlib"):
            trainers["dlib"] = train_dlib, dlib_can_learn(scenes)
        for trainer, (train, given) in trainers.items():
            with tempfile.TemporaryDirectory() as folder:
                labels = write_imglab(given, Path(folder))
                wall, cpu = time.perf_counter(), time.process_time()
                try:
                    trained = train(labels)
                except RuntimeError as refusal:  # dlib's, for a box that it cannot fit after all
                    print(f"{trainer} refused {name}: {str(refusal).splitlines()[0]}")
                    continue
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            found = [trained.find(scene.image) for scene in test]
            result = hf.evaluate(found, test)
            rows.append(
                {
                    "set": name,
                    "pictures": len(scenes),
                    "boxes": sum(len(scene.boxes) for scene in given),
                    "trainer": trainer,
                    "AP": result.ap,
                    "AP at IoU 0.5": hf.evaluate(found, test, 0.5).ap,
                    "F1": f1(result, trained.threshold),
                    "best F1": max(
                        f1(result, t - 1e-6) for t in result.scores[: 2 * result.objects]
                    ),
                    "seconds": wall,
                    "CPU seconds": cpu,
                }
            )
    return pd.DataFrame(rows).round(1)
