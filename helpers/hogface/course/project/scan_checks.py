"""The milestones of `detect`. They go by its boxes alone, so that any design can pass.

A slip is named only when undoing that slip puts the boxes on the faces.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..._support.arrays import Boxes, Pixels
from ...vision.boxes import DEFAULT_IOU, Detections, centres, iou, sizes
from ..exercises.checking import WrongAnswer, expect
from .attempt import Attempt
from .models import numbers_in, some, weights_in
from .probes import probe, typical

WINDOW = 36

#: A box is on a face from this IoU. It leaves room for large steps and a coarse pyramid.
CLOSE = 0.45

Undo = Callable[[Boxes, Boxes], Boxes]


@dataclass(frozen=True)
class Trial:
    """The box of a picture's one `face`, and what was `found` there."""

    face: Boxes
    found: Detections

    def hit(self, undo: Undo = lambda box, face: box) -> bool:
        """Whether the strongest box is on the face, once a slip is undone."""
        if not len(self.found):
            return False
        with np.errstate(all="ignore"):
            return bool(iou(undo(self.found.boxes[0], self.face), self.face).item() >= CLOSE)

    def __str__(self) -> str:
        best = f"the strongest box is {_text(self.found.boxes[0])}" if len(self.found) else None
        return f"For a face at {_text(self.face)}, {best or 'detect returns no box'}."


def _text(box: Boxes) -> str:
    return f"[{', '.join(f'{corner:.0f}' for corner in box)}]"


def _faces(attempt: Attempt) -> Pixels:
    return attempt.faces[typical(attempt.faces)]


def _trials(
    attempt: Attempt, shape: tuple[int, int], places: Sequence[tuple[int, int, int]]
) -> list[Trial]:
    """A picture for each ``(x, y, side)``, with one face there."""
    scenes = [probe(shape, [(f, *at)]) for f, at in zip(_faces(attempt), places, strict=False)]
    return [Trial(s.boxes[0], attempt.detect(s.image, attempt.first_model)) for s in scenes]


def _most(trials: Sequence[Trial], *undo: Undo) -> bool:
    return sum(trial.hit(*undo) for trial in trials) >= 2 * len(trials) / 3


def _diagnose(trials: Sequence[Trial], slips: Sequence[tuple[Undo, str]], otherwise: str) -> str:
    example = next(trial for trial in trials if not trial.hit())
    return f"{example} {next((hint for undo, hint in slips if _most(trials, undo)), otherwise)}"


def _from_corner(corner: Boxes, face: Boxes) -> Boxes:
    return np.concatenate([corner, corner + face[2:] - face[:2]])


def _side(box: Boxes) -> float:
    return box[2] - box[0]


_PLACING_SLIPS: list[tuple[Undo, str]] = [
    (
        lambda box, face: box[[1, 0, 3, 2]],
        "x and y are swapped: a column gives x and a row gives y, and a box is x0, y0, x1, y1.",
    ),
    (
        lambda box, face: np.concatenate([box[:2], box[:2] + box[2:]]),
        "That is x, y, width, height. A box is its two corners: x0, y0, x1, y1.",
    ),
    (lambda box, face: box[[0, 2, 1, 3]], "That is x0, x1, y0, y1. A box is x0, y0, x1, y1."),
    (
        lambda box, face: box[[2, 0, 3, 1]],
        "That is y0, y1, x0, x1, with x and y swapped. A box is x0, y0, x1, y1.",
    ),
    *(
        (
            lambda box, face, cell=cell: _from_corner(box[:2] * cell, face),
            "The corner is counted in cells. Multiply by the cell size to get pixels.",
        )
        for cell in (3, 4, 6, 9, 12)
    ),
    (
        lambda box, face: box + _side(box) / 2,
        "The box is centred on the window's top left corner. It should begin there.",
    ),
    (
        lambda box, face: box - _side(box) / 2,
        "The box begins at the window's centre. It should begin at its top left corner.",
    ),
]


def one_scale(attempt: Attempt) -> str:
    """Faces of the window's size must be found, up to the picture's edge, with the bias."""
    places = [(144, 24), (180, 72), (108, 36), (24, 96), (216, 48), (168, 12)]
    trials = _trials(attempt, (156, 288), [(x, y, WINDOW) for x, y in places])
    if not _most(trials):  # a larger window is a design, and not a slip
        larger = _trials(attempt, (156, 288), [(x, y, 48) for x, y in places])
        if not _most(larger):
            otherwise = (
                "Are a window's features made, and flattened, exactly as in training? Does "
                "suppression keep the strongest box?"
                if any(len(trial.found) for trial in trials)
                else "Is the threshold too high? Are a window's features made as in training?"
            )
            raise WrongAnswer(_diagnose(trials, _PLACING_SLIPS, otherwise))
        trials = larger
    smallest = min(sizes(t.found.boxes[:1]).max() for t in trials if t.hit())
    side = max(int(np.ceil(smallest - 0.5)), WINDOW)
    for shape, place, measure, line in (
        ((side, 144), (72, 0, side), "high", "row"),
        ((144, side), (0, 72, side), "wide", "column"),
    ):
        expect(
            any(len(trial.found) for trial in _trials(attempt, shape, [place] * 6)),
            f"In a picture exactly one window {measure} ({side} px), nothing is found, so the last "
            f"{line} of windows is missing. A map of n cells has n − w + 1 places for a window of "
            "w cells, and a picture as large as the window still has one.",
        )
    _check_bias(attempt)
    return "Faces of the window's size are found, in the right place and up to the edge."


def _check_bias(attempt: Attempt) -> None:
    """A training face is a picture of one window, whose score without a bias we can work out."""
    model, positives = attempt.first_model, attempt.positives
    copies, tried = max(len(positives) // len(attempt.faces), 1), []
    for index in typical(attempt.faces):
        found = attempt.detect(attempt.faces[index], model)
        if len(found) and index < len(positives):  # its row comes before its copies, or among them
            tried.append((found.scores[0], positives[[index, index * copies]]))
    for weights in weights_in(model, positives.shape[1]) if tried else ():
        if not all(np.isclose(rows @ weights, score, atol=1e-3).any() for score, rows in tried):
            continue
        faces, others = some(positives) @ weights, some(attempt.negatives) @ weights
        losses = [
            (1 - faces - bias).clip(0).mean() + (1 + others + bias).clip(0).mean()
            for bias in (0, *(number for number in numbers_in(model) if abs(number) > 0.05))
        ]
        expect(
            min(losses) > 0.9 * losses[0] - 1e-9 and (others > 0).mean() < 0.04,
            f"A window's score is exactly w·x, with no bias, and so {(others > 0).mean():.0%} of "
            "your negatives score above 0. The score is w·x + b: return the bias from train, and "
            "add it in detect.",
        )


def many_scales(attempt: Attempt) -> str:
    """Larger faces must be found too, far from the origin, where a wrong factor shows most."""
    places = [(400, 150, 50), (380, 40, 56), (340, 140, 62), (390, 100, 67), (300, 120, 84)]
    trials = _trials(attempt, (240, 480), [*places, (330, 90, 100)])
    best = [(t.found.boxes[0], t.face) for t in trials if len(t.found)]
    if _most(trials):
        # Rounding a level's step to whole pixels moves each box a little, and always one way.
        drift = [(box[0] + box[2] - face[0] - face[2]) / 2 / _side(face) for box, face in best]
        expect(
            abs(np.median(drift)) < 0.15,
            f"The boxes lie {abs(np.median(drift)):.0%} of a face to one side. Is a scale, or a "
            "cell's size at that scale, rounded? Divide by the exact scale, and round last.",
        )
        return "Faces from 50 to 100 px are found, with boxes of the right place and size."

    sides = np.concatenate([sizes(t.found.boxes)[:, 0] for t in trials]) / WINDOW
    if len(sides) and np.allclose(sides, 1, atol=0.04):
        stretched = (
            "Every box is one window wide: the boxes are not scaled back. Divide a level's boxes "
            "by its scale, to get the picture's own pixels."
        )
    elif np.allclose(sides, sides.round(), atol=0.04):
        stretched = (
            "Every box is a whole number of windows wide: the scale is rounded, as by "
            "int(1 / scale). Divide by the exact scale."
        )
    elif sides.max() < 1.04:
        stretched = "The boxes are multiplied by the scale. Divide by it."
    else:
        stretched = (
            "The boxes are scaled back by the wrong factor. Is it rounded? Is it the scale from "
            "the original picture to this level, and not from the level before?"
        )
    slips: list[tuple[Undo, str]] = [
        *_PLACING_SLIPS[:4],
        (
            lambda box, face: _from_corner(box[:2], face) if _side(box) < WINDOW + 2 else box,
            "The box is only one window wide. Scan smaller copies of the picture too, and "
            "scale back all four numbers of each box.",
        ),
        (_stretched_onto, stretched),
    ]
    otherwise = "Scan smaller and smaller copies of the picture, until the window no longer fits."
    raise WrongAnswer(_diagnose(trials, slips, otherwise))


def _stretched_onto(box: Boxes, face: Boxes) -> Boxes:
    """The box, multiplied by whatever brings its centre nearest to the face's."""
    here, there = centres(box[None])[0], centres(face[None])[0]
    factor = here @ there / (here @ here)
    corner_only = _from_corner(box[:2] * _side(face) / WINDOW, face)
    return max(box * factor, corner_only, key=lambda guess: iou(guess, face).item())


def suppression(attempt: Attempt) -> str:
    """Each face must keep one strong box, and its neighbours theirs."""
    places = [(24, 24, 48), (84, 24, 48), (168, 36, 60), (36, 108, 78), (156, 120, 66)]
    placed = [(face, *at) for face, at in zip(_faces(attempt), places, strict=False)]
    scene = probe((216, 264), placed)
    found = attempt.detect(scene.image, attempt.first_model)
    on_face = iou(scene.boxes, found.boxes) >= DEFAULT_IOU
    winners = [int(row.argmax()) for row in on_face if row.any()]
    rivals = []
    for winner in winners:
        # A box whose score was lowered, as by soft suppression, is no rival.
        strong = found.scores >= (found.scores[winner] + found.scores[-1]) / 2
        near = iou(found.boxes[winner], found.boxes)[0] > 0.5 + 1e-6
        width = sizes(found.boxes)[:, 0] / _side(found.boxes[winner])
        rivals += [width[i] for i in np.flatnonzero(strong & near) if i != winner]
    if rivals:
        same_level = np.isclose(rivals, 1, atol=0.025).any()
        raise WrongAnswer(
            f"{len(places)} faces get {on_face.any(axis=0).sum()} boxes, and each repeat is a "
            "false positive. "
            + (
                "Keep the strongest box, drop those whose IoU with it is over 0.3, and repeat."
                if same_level
                else "The repeats differ in size, so each level is suppressed alone. Suppress "
                "once, over the boxes of all the levels."
            )
        )
    expect(
        len(winners) >= len(places) - 1,
        f"Of {len(places)} faces in one picture, {len(winners)} keep a box. "
        + (
            "Drop only the boxes that overlap a stronger one."
            if _most(_trials(attempt, (216, 264), places))
            else "The earlier milestones come first: these faces are not found singly either."
        ),
    )
    expect(
        not _keeps_the_weakest(attempt, found, winners, scene.boxes),
        "The boxes that are left on the faces are weak and badly placed. Is the weakest box kept, "
        "and not the strongest? np.argsort puts the smallest first, so sort by -scores.",
    )
    return "Each face keeps one box, and its neighbours keep theirs."


def _keeps_the_weakest(
    attempt: Attempt, found: Detections, winners: list[int], faces: Boxes
) -> bool:
    """A training face is a picture of one window, which no other box can suppress."""
    scores = [attempt.detect(face, attempt.first_model).scores[:1] for face in _faces(attempt)]
    if not len(alone := np.concatenate(scores)):
        return False
    weak = np.median(found.scores[winners]) < (np.median(alone) + found.scores[-1]) / 2
    return bool(weak and np.median(iou(found.boxes[winners], faces).max(axis=1)) < 0.6)
