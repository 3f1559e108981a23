"""Students' files: the reference answer with slips, and other designs that are right too."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
STARTER = (ROOT / "project" / "student.py").read_text("utf-8")
REFERENCE = (ROOT / "teachers" / "student.py").read_text("utf-8")


def edited(*pairs, source=REFERENCE):
    """The source with each old text replaced by the new one that follows it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


BOXES = "np.column_stack([x, y, x + WINDOW, y + WINDOW])"
SUPPRESS = "return suppress(np.vstack(all_boxes), np.concatenate(all_scores))"
UNSUPPRESSED = "return np.vstack(all_boxes), np.concatenate(all_scores)"
RETURN_MODEL = "return svm.weights.reshape(CELLS, CELLS, -1), svm.bias"

#: Each slip: the milestone that notices it, words of its hint, and the edits that make it.
SLIPS = {
    "random features": (
        "features",
        "hardly tell",
        ["hf.hog(patch, CELL_SIZE).ravel()", "np.random.rand(1116)"],
    ),
    "not flattened": ("features", "ravel", ["CELL_SIZE).ravel()", "CELL_SIZE)"]),
    "not called": ("features", "() of a call", ["CELL_SIZE).ravel()", "CELL_SIZE).ravel"]),
    "upside down": ("features", "Upside-down", ["faces[:, :, ::-1]", "faces[:, ::-1]"]),
    "an empty square": ("negatives", "y comes before x", ["image[y : y", "image[height + y : y"]),
    "no return": ("features", "`return` missing", ["return describe([*faces", "describe([*faces"]),
    "one negative a picture": ("negatives", "too few", ["size=NEGATIVES", "size=len(images)"]),
    "the same window": (
        "negatives",
        "are different",
        [
            "        image = images[index]",
            "        image, random = images[index], np.random.default_rng(0)",
        ],
    ),
    "another window": (
        "negatives",
        "same window",
        ["square, (WINDOW, WINDOW)", "square, (48, 48)"],
    ),
    "labels swapped": ("classifier", "labels swapped", ["[1, -1], [", "[-1, 1], ["]),
    "x and y swapped": (
        "one scale",
        "x and y are swapped",
        ["x, y = columns * CELL_SIZE", "y, x = columns * CELL_SIZE"],
    ),
    "width and height": (
        "one scale",
        "width, height",
        [SUPPRESS, "b, s = " + SUPPRESS[7:] + "\n    b[:, 2:] -= b[:, :2]\n    return b, s"],
    ),
    "in cells": (
        "one scale",
        "counted in cells",
        ["columns * CELL_SIZE, rows * CELL_SIZE", "columns, rows"],
    ),
    "last row": ("one scale", "last row", ["shape[0] - CELLS + 1", "shape[0] - CELLS"]),
    "last column": ("one scale", "last column", ["shape[1] - CELLS + 1", "shape[1] - CELLS"]),
    "bias not added": ("one scale", "no bias", ["return scores + bias", "return scores"]),
    "bias not kept": ("one scale", "no bias", ["-1), svm.bias", "-1), 0"]),
    "one scale only": ("many scales", "smaller", ["        scale *= SCALE_STEP", "        return"]),
    "not scaled back": ("many scales", "not scaled back", [f"{BOXES} / scale", BOXES]),
    "multiplied": ("many scales", "multiplied", [f"{BOXES} / scale", f"{BOXES} * scale"]),
    "int(1 / scale)": ("many scales", "rounded", [f"{BOXES} / scale", f"{BOXES} * int(1 / scale)"]),
    "round(1 / scale)": (
        "many scales",
        "rounded",
        [f"{BOXES} / scale", f"{BOXES} * round(1 / scale)"],
    ),
    "rounded cell": (
        "many scales",
        "rounded",
        [f"{BOXES} / scale", f"{BOXES} / CELL_SIZE * int(CELL_SIZE / scale)"],
    ),
    "only the corner scaled": (
        "many scales",
        "all four",
        [f"{BOXES} / scale", "np.column_stack([x, y, x, y]) / scale + [0, 0, 36, 36]"],
    ),
    "no suppression": ("suppression", "Keep the strongest", [SUPPRESS, UNSUPPRESSED]),
    "each level alone": (
        "suppression",
        "each level is suppressed alone",
        [
            *(SUPPRESS, UNSUPPRESSED),
            *(
                "scores = window_scores[rows, columns]",
                "boxes, scores = suppress(boxes, window_scores[rows, columns])",
            ),
        ],
    ),
    "only the best box": (
        "suppression",
        "Drop only",
        ["[kept], scores[kept]", "[kept[:1]], scores[kept[:1]]"],
    ),
    "easy negatives": (
        "hard negatives",
        "not hard",
        ["scores > -0.5", "scores < -0.5", "argsort(-scores[rows", "argsort(scores[rows"],
    ),
}

#: Loops, lists, a stride of its own, scikit-image's HoG and a pipeline.
LOOPS = """
import cv2
import numpy as np
from skimage.feature import hog
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
import hogface as hf

def blocks(image):
    return hog(image, 9, (6, 6), (2, 2), feature_vector=False)

def positive_features(faces):
    return [blocks(face).ravel() for face in faces]

def negative_features(images, random):
    rows = []
    for image in images:
        cells = blocks(image[:240, :240])
        for _ in range(40):
            r, c = random.integers(np.array(cells.shape[:2]) - 4)
            rows.append(cells[r : r + 5, c : c + 5].ravel())
    return rows

def train(positives, negatives):
    labels = [1] * len(positives) + [0] * len(negatives)
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.01))
    return model.fit(np.vstack([positives, negatives]), labels)

def detect(image, model):
    boxes, scores = [], []
    for scale in 0.8 ** np.arange(10):
        if min(image.shape) * scale < 36:
            break
        cells = blocks(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        places = list(np.ndindex(cells.shape[0] - 4, cells.shape[1] - 4))
        chances = model.predict_proba([cells[r : r + 5, c : c + 5].ravel() for r, c in places])
        for (r, c), chance in zip(places, chances[:, 1]):
            if chance > 0.5:
                boxes.append([int(v / scale) for v in (6 * c, 6 * r, 6 * c + 36, 6 * r + 36)])
                scores.append(chance)
    kept = hf.suppress(boxes, scores)
    return [boxes[k] for k in kept], [scores[k] for k in kept]
"""

SOFT_SUPPRESSION = """
def suppress(boxes, scores):
    scores, waiting = np.exp(scores), list(np.argsort(-scores)[:500])
    kept = list(waiting)
    while waiting:
        best = waiting.pop(int(np.argmax(scores[waiting])))
        scores[waiting] *= np.exp(-hf.iou(boxes[best], boxes[waiting])[0] ** 2 / 0.1)
    return boxes[kept], scores[kept]
"""

#: Designs that must pass every milestone that they attempt.
DESIGNS = {
    "reference": REFERENCE,
    "cell 4": edited("CELL_SIZE = 6", "CELL_SIZE = 4"),
    "cell 9": edited("CELL_SIZE = 6", "CELL_SIZE = 9"),
    "coarse pyramid": edited("SCALE_STEP = 0.85", "SCALE_STEP = 0.7"),
    "high threshold": edited("THRESHOLD = -1.0", "THRESHOLD = 0.7"),
    "enlarged first": edited(
        "scale, level = 1.0, image",
        "scale, level = 1.25, cv2.resize(image, None, fx=1.25, fy=1.25)",
    ),
    "padded": edited(
        *("hf.hog(level, CELL_SIZE)", "hf.hog(np.pad(level, 12, 'edge'), CELL_SIZE)"),
        *(f"{BOXES} / scale", f"({BOXES} - 12) / scale"),
    ),
    "every other cell": edited(
        *("CELL_SIZE = 6", "CELL_SIZE = 4"),
        *(
            "window_scores > THRESHOLD)",
            "window_scores[::2, ::2] > THRESHOLD)\n        rows, columns = 2 * rows, 2 * columns",
        ),
    ),
    "a larger window": edited(
        *("WINDOW = 36", "WINDOW = 48"),
        *("hf.hog(patch, CELL_SIZE)", "hf.hog(cv2.resize(patch, (48, 48)), CELL_SIZE)"),
    ),
    "a closure": edited(
        *(RETURN_MODEL, "return lambda: (svm.weights.reshape(CELLS, CELLS, -1), svm.bias)"),
        *("template, bias = model", "template, bias = model()"),
    ),
    "a dictionary": edited(
        *(RETURN_MODEL, "return {'lam': 0.5, 'wb': np.append(svm.weights, svm.bias)}"),
        *(
            "template, bias = model",
            "template, bias = model['wb'][:-1].reshape(6, 6, -1), model['wb'][-1]",
        ),
    ),
    "IoU 0.5 alone": edited("OVERLAP = 0.3", "OVERLAP = 0.5", "~inside & ", ""),
    "soft suppression": REFERENCE + SOFT_SUPPRESSION,
    "loops": LOOPS,
}
