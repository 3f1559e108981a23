"""Other face detectors, each as a function from a grey picture to head boxes and scores.

They frame the face more tightly than the labels do, so their boxes are enlarged first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from hogface import Detections, Detector
from hogface._support.arrays import Pixels
from hogface.vision.boxes import as_boxes, boxes_around, centres, resized, sizes

Finder = Callable[[Pixels], Detections]

DLIB, YUNET = "dlib HoG, at 3×", "YuNet"

#: The score threshold of OpenCV's own sample and of the OpenCV Zoo's demo.
YUNET_THRESHOLD = 0.9


@dataclass(frozen=True)
class Peer:
    """`find` lists weak boxes too, for a PR curve. A user would keep those over `threshold`."""

    find: Finder
    threshold: float

    @staticmethod
    def of(detector: Detector) -> "Peer":
        """One of ours, with the settings of ``detect --all --threads 1``."""
        find = partial(detector.detect, threshold=detector.floor, threads=1)
        return Peer(find, detector.threshold)


def dlib_hog(enlargement: float = 3) -> Finder:
    """dlib's window is 80 px, so the picture is enlarged to bring small faces up to that."""
    import dlib

    detector = dlib.get_frontal_face_detector()

    def find(image: Pixels) -> Detections:
        large = cv2.resize(image, None, fx=enlargement, fy=enlargement)
        found, scores, _ = detector.run(large, 0, -1)
        boxes = as_boxes([(b.left(), b.top(), b.right() + 1, b.bottom() + 1) for b in found])
        return Detections(resized(boxes / enlargement, 1.34), np.array(scores))

    return find


def haar() -> Finder:
    """OpenCV's ``alt2`` cascade. It gives no score, so boxes are ranked by their votes."""
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")

    def find(image: Pixels) -> Detections:
        found, votes = cascade.detectMultiScale2(image, 1.1, 1)
        return Detections(_heads(as_boxes(found), 1.23), np.array(votes, float))

    return find


def yunet(model: Path) -> Finder:
    """OpenCV's small convolutional network, from its ONNX file."""
    network = cv2.FaceDetectorYN.create(str(model), "", (320, 320), 0.1)

    def find(image: Pixels) -> Detections:
        network.setInputSize(image.shape[::-1])
        _, found = network.detect(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR))
        found = np.empty((0, 15)) if found is None else found
        return Detections(_heads(as_boxes(found[:, :4]), 1.28), found[:, -1])

    return find


def _heads(rectangles: np.ndarray, factor: float) -> np.ndarray:
    """Square head boxes from OpenCV's ``x, y, width, height``."""
    boxes = np.hstack([rectangles[:, :2], rectangles[:, :2] + rectangles[:, 2:]])
    side = factor * sizes(boxes).prod(axis=1, keepdims=True) ** 0.5
    return boxes_around(centres(boxes), np.hstack([side, side]))


def available(yunet_model: Path | None) -> tuple[dict[str, Peer], list[str]]:
    """The peers that can run here, and a sentence about each one that cannot."""
    found, absent = {}, []
    if yunet_model:
        found[YUNET] = Peer(yunet(yunet_model), YUNET_THRESHOLD)
    else:
        absent.append("YuNet was not run: give its model file with --yunet.")
    if find_spec("dlib"):
        found[DLIB] = Peer(dlib_hog(), 0)
    else:
        absent.append("dlib was not run: install the `bench` extra.")
    if hasattr(cv2, "CascadeClassifier"):
        found["OpenCV Haar"] = Peer(haar(), 3)
    else:
        absent.append("Haar was not run: it needs opencv-contrib-python-headless.")
    return found, absent
