"""The milestones of training. Each returns a sentence, or raises `WrongAnswer`."""

from collections.abc import Callable

import numpy as np

from ..._support.arrays import Floats, Pixels
from ...vision.boxes import DEFAULT_IOU, iou
from ..exercises.checking import Unanswered, WrongAnswer, expect
from .attempt import Attempt
from .models import scorer_in, separation, some
from .probes import patches_without_faces, probe, typical


def features(attempt: Attempt) -> str:
    """The rows must say something about the patches: faces must differ from other things."""
    faces = some(attempt.faces, 300)
    others = patches_without_faces(attempt.images, len(faces))
    groups = [attempt.describe(p) for p in (faces[::2], others[::2], faces[1::2], others[1::2])]
    expect(
        len({group.shape[1] for group in groups}) == 1,
        "The length of a row changes with the number of faces. Rows are examples, and columns "
        "are features: is the array transposed?",
    )
    # Faces that the student adds from elsewhere are in every group, and say nothing here.
    common = {row.tobytes() for row in groups[0]} & {row.tobytes() for row in groups[1]}
    groups = [group[[row.tobytes() not in common for row in group]] for group in groups]
    expect(all(map(len, groups)), "The features are the same whatever the patches show.")
    flipped = {row.tobytes() for row in attempt.describe(faces[::2, ::-1])}
    expect(
        np.mean([row.tobytes() in flipped for row in groups[0]]) < 0.5,
        "Upside-down faces give the same rows as upright ones. In a stack of faces axis 1 is y, "
        "so the mirror images are faces[:, :, ::-1], and not faces[:, ::-1].",
    )
    score = _likeness(groups[0], groups[1])
    expect(
        separation(score(groups[2]), score(groups[3])) > 0.7,
        "These features hardly tell faces from other patches. Is each row made from its own face?",
    )
    rows, width = attempt.positives.shape
    return f"{len(attempt.faces):,} faces give {rows:,} rows of {width:,} features."


def negatives(attempt: Attempt) -> str:
    """There must be enough of them, varied, and described as the positives are."""
    rows = attempt.negatives
    expect(
        len(rows) >= 2 * len(attempt.images),
        f"{len(rows):,} negatives from {len(attempt.images)} pictures are too few. Take many "
        "windows from each picture: thousands in all.",
    )
    sample = rows[np.random.default_rng(0).permutation(len(rows))[:2000]]
    different = len({row.tobytes() for row in sample})
    expect(
        different > len(sample) / 2,
        f"Of {len(sample):,} negatives that were compared, only {different:,} are different. "
        "Draw a new place for each window from `random`, and do not make a new Generator.",
    )
    ratio = (abs(sample).mean() + 1e-12) / (abs(some(attempt.positives)).mean() + 1e-12)
    expect(
        0.1 < ratio < 10,
        f"The negatives' features are {ratio:.2g} times the size of the positives'. A classifier "
        "would learn that, and not faces. Describe both with one function.",
    )
    return f"{len(rows):,} negatives, of the same {rows.shape[1]:,} features."


def classifier(attempt: Attempt) -> str:
    """The model must score faces above the rest, whether it is asked here or through `detect`."""
    model, faces, others = attempt.first_model, some(attempt.positives), some(attempt.negatives)
    score = scorer_in(model, faces, others)
    chance = None if score is None else separation(score(faces), score(others))
    if chance is not None and chance > 0.9:
        return f"A training face outscores a training negative {100 * chance:.1f}% of the time."
    if "detect" not in attempt.file.untouched and _detect_prefers_faces(attempt):
        return "Through detect, your model scores faces above an empty picture."
    if chance is None:
        if "detect" in attempt.file.untouched:
            raise Unanswered("train runs. A model of this kind can be tried only through detect.")
        raise WrongAnswer("Through detect, faces score no higher than an empty picture.")
    expect(
        chance > 0.1,
        "The model scores the negatives above the faces. Are the labels swapped? Faces are +1.",
    )
    raise WrongAnswer(
        f"A training face outscores a training negative only {100 * chance:.0f}% of the time, "
        "where guessing gives 50%. Are the labels in the order of the rows? Is λ too large?"
    )


def hard_negatives(attempt: Attempt) -> str:
    """They must be more like faces than random windows are."""
    if attempt.hard is None:
        raise Unanswered("hard_negatives returns None, so there is no mining.")
    expect(len(attempt.hard), "No hard negative was found. Lower the score that one must reach.")
    faces, easy, hard = some(attempt.positives), some(attempt.negatives), some(attempt.hard)
    own = scorer_in(attempt.first_model, faces, easy)
    scorers = [_likeness(faces, easy), *([own] if own else [])]
    chance = max(separation(score(hard), score(easy)) for score in scorers)
    expect(
        chance > 0.75,
        f"These outscore a random negative only {100 * chance:.0f}% of the time, so they are not "
        "hard. Keep the windows that score highest, and take their features from the level and "
        "the place where they were found.",
    )
    attempt.model  # noqa: B018 - training again must work too
    return f"{len(attempt.hard):,} hard negatives were added, and the model was trained again."


def _likeness(faces: Floats, others: Floats) -> Callable[[Floats], Floats]:
    """A score for rows, which is higher the further they lie towards the faces' mean."""
    spread = faces.var(axis=0) + others.var(axis=0)
    direction = (faces.mean(axis=0) - others.mean(axis=0)) / (spread + 0.01 * spread.mean() + 1e-12)
    return lambda rows: rows @ direction


def _detect_prefers_faces(attempt: Attempt) -> bool:
    """The face lies on the diagonal, where swapping x and y, a later slip, changes nothing."""
    model, faces = attempt.first_model, attempt.faces[typical(attempt.faces)]
    empty = attempt.detect(probe((132, 132)).image, model).scores.max(initial=-np.inf)

    def stands_out(face: Pixels, side: int) -> bool:
        scene = probe((132, 132), [(face, 48, 48, side)])
        best = attempt.detect(scene.image, model).above(empty).boxes[:1]
        return bool((iou(best, scene.boxes) >= DEFAULT_IOU).any())

    return any(sum(stands_out(face, side) for face in faces) >= 4 for side in (36, 48))
