from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hogface as hf

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def random_boxes(seed, count, spread=200):
    random = np.random.default_rng(seed)
    corner, size = random.uniform(-50, spread, (count, 2)), np.exp(random.uniform(0, 5, (count, 2)))
    return np.hstack([corner, corner + size]), random.integers(0, 30, count).astype(float)


def test_iou_of_known_boxes():
    others = [[0, 0, 2, 2], [1, 0, 3, 2], [2, 0, 4, 2], [5, 5, 6, 6], [1, 1, 1, 1]]
    np.testing.assert_allclose(hf.iou([0, 0, 2, 2], others), [[1, 1 / 3, 0, 0, 0]])


@seeded
@given(st.integers(0, 10**6))
def test_iou_is_symmetric_bounded_and_unmoved_by_shift_or_scale(seed):
    boxes, _ = random_boxes(seed, 12)
    overlaps = hf.iou(boxes, boxes)
    np.testing.assert_allclose(overlaps, overlaps.T)
    np.testing.assert_allclose(overlaps.diagonal(), 1)
    np.testing.assert_allclose(hf.iou(3 * boxes + 7, 3 * boxes + 7), overlaps, atol=1e-9)
    assert 0 <= overlaps.min() <= overlaps.max() <= 1 + 1e-12


def test_suppression_equals_the_courses():
    rows = np.loadtxt(
        Path(__file__).parents[1] / "reference/nms_boxes.csv", delimiter=",", skiprows=1
    )
    assert sorted(hf.suppress(rows[:, :4], rows[:, 4])) == list(np.flatnonzero(rows[:, 5]))


@seeded
@given(st.integers(0, 10**6), st.integers(0, 150), st.floats(0.05, 0.9), st.booleans())
def test_suppression_equals_the_plain_rule(seed, count, overlap, centre_rule):
    boxes, scores = random_boxes(seed, count, spread=10 + seed % 1000)
    kept = []
    for i in np.argsort(-scores, kind="stable"):
        centre = (boxes[i, :2] + boxes[i, 2:]) / 2
        inside = ((boxes[kept, :2] < centre) & (centre < boxes[kept, 2:])).all(axis=1).any()
        if not (centre_rule and inside) and (hf.iou(boxes[i], boxes[kept]) <= overlap).all():
            kept.append(i)
    assert list(hf.suppress(boxes, scores, overlap, centre_rule)) == kept


def test_suppression_keeps_100000_separate_boxes():
    corners = np.indices((400, 250)).reshape(2, -1).T * 10.0
    assert len(hf.suppress(np.hstack([corners, corners + 9]), np.zeros(100_000))) == 100_000


@pytest.mark.parametrize(
    ("boxes", "scores"),
    [([[0, 0, 1, 1]], [1, 2]), ([[0, 0, np.nan, 1]], [1]), ([[2, 0, 1, 1]], [1]), ([[0, 1]], [1])],
)
def test_suppression_refuses_bad_boxes(boxes, scores):
    with pytest.raises(hf.HogfaceError):
        hf.suppress(boxes, scores)
