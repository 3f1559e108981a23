"""Your face detector. project.ipynb leads you through it, one function at a time.

As handed out it guesses, and scores an AP of about 0. Replace the body of each function, and keep
its name and its arguments. Add any functions, settings and .py files that you like.

The notebook and the marker both run it like this:

    positives = positive_features(faces)
    negatives = negative_features(images, random)
    model = train(positives, negatives)
    hard = hard_negatives(images, model)                      # optional
    model = train(positives, np.vstack([negatives, hard]))    # if there are any
    boxes, scores = detect(image, model)                      # for each test picture

You may use numpy, scipy, scikit-learn, scikit-image, OpenCV, and hogface's small parts, such as
hf.hog, hf.train_svm and hf.iou. You may not use a finished detector (hf.load, hf.train,
hf.Detector, OpenCV's cascades), or read the test pictures or their labels.
"""

import cv2  # noqa: F401 - for cv2.resize
import numpy as np

import hogface as hf  # noqa: F401 - for hf.hog and hf.train_svm

# Settings. The notebook's table can try other values of any name that is set here.
WINDOW = 36  # the side of a training face, and so of the sliding window, in pixels
CELL_SIZE = 6  # the side of a HoG cell in pixels; it should divide WINDOW
NEGATIVES = 20_000  # how many windows without a face to train on, in all
LAMBDA = 0.0025  # the SVM's regularisation
SCALE_STEP = 0.85  # each level of the pyramid is this much the size of the last
THRESHOLD = -1.0  # detect drops the windows that score less


def positive_features(faces):
    """Describe the training faces (milestone 1).

    faces: (n, 36, 36) uint8, for any n.
    Returns (m, d) floats: a row of d features for each example. m may be more than n, if you add
    mirror images or other copies.
    """
    return np.random.default_rng(0).random((len(faces), 10))


def negative_features(images, random):
    """Describe windows that hold no face (milestone 2).

    images: a list of grey pictures without faces, each (height, width) uint8. Sizes differ.
    random: a numpy Generator. Draw every random number from it, so that a run can be repeated.
    Returns (k, d) floats: the same d features as positive_features gives.
    """
    width = positive_features(np.zeros((1, WINDOW, WINDOW), np.uint8)).shape[1]
    return random.random((len(images), width))


def train(positives, negatives):
    """Learn to tell the two apart (milestone 3).

    positives: (m, d). negatives: (k, d).
    Returns a model: anything that your detect can use, such as a pair (weights, bias).
    """
    return np.random.default_rng(0).normal(size=positives.shape[1]), 0.0


def detect(image, model):
    """Find the faces in a picture (milestones 4, 5 and 6).

    image: (height, width) uint8, of any size. model: what train returned.
    Returns boxes (n, 4) and scores (n,), as arrays or lists. n may be 0.
    A box is x0, y0, x1, y1 in the pixels of `image`: it covers image[y0:y1, x0:x1].
    The higher the score, the surer you are. Scores are compared between pictures.
    Only a picture's 2,000 strongest boxes count.
    """
    random = np.random.default_rng(image.shape)
    corners = random.random((10, 2)) * image.shape[::-1]
    return np.hstack([corners, corners + WINDOW]), random.random(10)


def hard_negatives(images, model):
    """Describe the windows that the model takes for faces, and are not (milestone 7, optional).

    images: the same pictures without faces. model: what train returned.
    Returns (k, d) floats, which are added to the negatives before train is called again;
    or None, to go without.
    """
    return None
