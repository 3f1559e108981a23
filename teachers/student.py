"""The reference answer: HoG, a linear SVM, a pyramid, suppression, and one round of mining."""

import cv2
import numpy as np

import hogface as hf

WINDOW = 36
CELL_SIZE = 6
NEGATIVES = 20_000
LAMBDA = 0.0025
SCALE_STEP = 0.85
THRESHOLD = -1.0
OVERLAP = 0.3  # suppression drops a box whose IoU with a stronger one is above this
MINING = True
HARD_PER_LEVEL = 5

CELLS = WINDOW // CELL_SIZE


def describe(patches):
    return np.array([hf.hog(patch, CELL_SIZE).ravel() for patch in patches])


def positive_features(faces):
    return describe([*faces, *faces[:, :, ::-1]])


def negative_features(images, random):
    patches = []
    for index in random.integers(len(images), size=NEGATIVES):
        image = images[index]
        height, width = image.shape
        side = int(WINDOW / random.uniform(WINDOW / min(height, width), 1))
        x, y = random.integers(width - side + 1), random.integers(height - side + 1)
        square = image[y : y + side, x : x + side]
        patches.append(cv2.resize(square, (WINDOW, WINDOW), interpolation=cv2.INTER_AREA))
    return describe(patches)


def train(positives, negatives):
    labels = np.repeat([1, -1], [len(positives), len(negatives)])
    svm = hf.train_svm(np.vstack([positives, negatives]), labels, LAMBDA)
    return svm.weights.reshape(CELLS, CELLS, -1), svm.bias


def pyramid(image):
    """Each scale, with the HoG map of the picture at that scale."""
    scale, level = 1.0, image
    while min(level.shape) >= WINDOW:
        yield scale, hf.hog(level, CELL_SIZE)
        scale *= SCALE_STEP
        level = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def score_map(cells, model):
    """The score of every window, by the row and column of its top left cell."""
    template, bias = model
    rows, columns = cells.shape[0] - CELLS + 1, cells.shape[1] - CELLS + 1
    # What each cell of the map would add to a window, at each place in the template.
    votes = np.tensordot(template, cells.transpose(2, 0, 1), 1)
    scores = np.zeros((rows, columns), np.float32)
    for i, j in np.ndindex(CELLS, CELLS):
        scores += votes[i, j, i : i + rows, j : j + columns]
    return scores + bias


def suppress(boxes, scores):
    """Keep the strongest box, drop those that overlap it or centre inside it, and repeat."""
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    waiting, kept = np.argsort(-scores), []
    while len(waiting):
        best, rest = waiting[0], waiting[1:]
        kept.append(best)
        inside = ((centres[rest] > boxes[best, :2]) & (centres[rest] < boxes[best, 2:])).all(axis=1)
        waiting = rest[~inside & (hf.iou(boxes[best], boxes[rest])[0] <= OVERLAP)]
    return boxes[kept], scores[kept]


def detect(image, model):
    all_boxes, all_scores = [np.empty((0, 4))], [np.empty(0)]
    for scale, cells in pyramid(image):
        window_scores = score_map(cells, model)
        rows, columns = np.nonzero(window_scores > THRESHOLD)
        x, y = columns * CELL_SIZE, rows * CELL_SIZE
        boxes = np.column_stack([x, y, x + WINDOW, y + WINDOW]) / scale
        scores = window_scores[rows, columns]
        all_boxes.append(boxes)
        all_scores.append(scores)
    return suppress(np.vstack(all_boxes), np.concatenate(all_scores))


def hard_negatives(images, model):
    if not MINING:
        return None
    hard = []
    for image in images:
        for _, cells in pyramid(image):
            scores = score_map(cells, model)
            rows, columns = np.nonzero(scores > -0.5)
            for k in np.argsort(-scores[rows, columns])[:HARD_PER_LEVEL]:
                row, column = rows[k], columns[k]
                hard.append(cells[row : row + CELLS, column : column + CELLS].flatten())
    return np.array(hard)
