"""Train hogface and dlib on the same few FDDB pictures, and score both on the validation folds.

    python benchmarks/training.py [--sizes 5 30 300] [--trainers hogface dlib] [--draw 0]

It needs `hogface data course fddb`, and dlib from the `bench` extra. Both trainers read the same
grey pictures and the same imglab file, and run on two threads. Reading is part of the time.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
from peers import Finder
from PIL import Image

import hogface as hf
from hogface import course

THREADS = 2


def write_imglab(scenes: Sequence[hf.Scene], folder: Path) -> Path:
    """Save the pictures and their labels in dlib's format, which has whole pixels."""
    root = Element("dataset")
    images = SubElement(root, "images")
    for index, scene in enumerate(scenes):
        Image.fromarray(scene.image).save(folder / f"{index}.png")
        image = SubElement(images, "image", file=f"{index}.png")
        for boxes, flags in (scene.boxes, {}), (scene.ignored, {"ignore": "1"}):
            for x0, y0, x1, y1 in boxes:
                place = {"left": x0, "top": y0, "width": x1 - x0, "height": y1 - y0}
                SubElement(image, "box", {k: str(round(v)) for k, v in place.items()} | flags)
    ElementTree(root).write(folder / "labels.xml")
    return folder / "labels.xml"


def train_hogface(labels: Path) -> Finder:
    """The defaults of `hogface train`."""
    detector = hf.train_detector(hf.read_labels(labels)).detector
    return lambda image: detector.detect(image, detector.floor)


def train_dlib(labels: Path) -> Finder:
    """The settings of dlib's example, train_object_detector.py."""
    import dlib

    options = dlib.simple_object_detector_training_options()
    options.C, options.add_left_right_image_flips, options.num_threads = 5, True, THREADS
    model = str(labels.with_name("detector.svm"))
    dlib.train_simple_object_detector(str(labels), model, options)
    detector = dlib.fhog_object_detector(model)

    def find(image: np.ndarray) -> hf.Detections:
        # Its window is 80 px, so it needs the picture doubled to find the smallest faces.
        found, scores, _ = detector.run(image.copy(), 1, -1.0)
        boxes = [(box.left(), box.top(), box.right() + 1, box.bottom() + 1) for box in found]
        return hf.Detections(np.array(boxes, float).reshape(-1, 4), np.array(scores))

    return find


TRAINERS = {"hogface": train_hogface, "dlib": train_dlib}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", nargs="+", type=int, default=[5, 30, 300])
    parser.add_argument("--trainers", nargs="+", choices=TRAINERS, default=[*TRAINERS])
    parser.add_argument("--draw", type=int, default=0, help="the seed that picks the pictures")
    arguments = parser.parse_args()
    if course.using_practice():
        parser.exit(1, "This needs the real data: run `hogface data course fddb`.\n")
    if hasattr(os, "sched_setaffinity"):  # hogface takes one thread for each core that it may use
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])

    training, validation = hf.load_scenes("training"), hf.load_scenes("validation")
    order = np.random.default_rng(arguments.draw).permutation(len(training))
    print("| Pictures | Faces | Trainer | AP | AP at IoU 0.5 | Recall at 10 FP | Seconds | CPU s |")
    print("|---" * 8 + "|")
    for size in arguments.sizes:
        scenes = [training[index] for index in order[:size]]
        for name in arguments.trainers:
            with tempfile.TemporaryDirectory() as folder:
                labels = write_imglab(scenes, Path(folder))
                wall, cpu = time.perf_counter(), time.process_time()
                find = TRAINERS[name](labels)
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            found = [find(scene.image) for scene in validation]
            loose, tight = (hf.evaluate(found, validation, iou) for iou in (0.3, 0.5))
            figures = loose.ap, tight.ap, loose.recall_at(10), wall, cpu
            faces = sum(len(scene.boxes) for scene in scenes)
            cells = len(scenes), faces, name, *(f"{figure:.1f}" for figure in figures)
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
