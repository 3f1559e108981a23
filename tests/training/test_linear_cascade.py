"""Cascades, trained and run on the practice set."""

from dataclasses import replace

import numpy as np
import pytest

import hogface as hf
from hogface.course.datasets import practice
from hogface.detection.windows import score_windows
from hogface.training.linear_cascade import Cascade, cascade_stages

RECIPE = hf.Recipe(negatives=400, scales=(1.0, 0.7, 0.5))
FACES, SCENES = practice.faces(), practice.scenes("non-face")[:6]
IMAGE = practice.scenes("test")[3].image


def train(weights, lose=0.05, recipe=RECIPE):
    negatives = hf.negative_patches(recipe, SCENES)
    return Cascade(recipe, tuple(cascade_stages(recipe, FACES, negatives, SCENES, weights, lose)))


@pytest.fixture(scope="module")
def cascade():
    return train([10, 30, None])


def test_each_stage_loses_its_share_of_the_faces_that_reach_it(cascade):
    left = cascade.passes(FACES)
    assert left == pytest.approx([0.95, 0.95**2, 0.95**3], abs=0.006)
    assert [stage.faces for stage in cascade.stages[1:]] == pytest.approx(left[:2] * len(FACES))


def test_a_stage_keeps_to_its_weights(cascade):
    assert [np.count_nonzero(stage.linear.weights) for stage in cascade.stages[:2]] == [10, 30]


def test_the_scan_skips_weights_of_zero():
    """Small first stages and `time_split` rely on it. Even 0 times NaN would be NaN."""
    planes, template = np.ones((2, 8, 8), np.float32), np.zeros((3, 3, 2), np.float32)
    planes[1], template[..., 0] = np.nan, 2
    assert (score_windows(planes, template, 1.0) == 19).all()


def test_a_stage_trains_on_the_survivors_of_all_before_it(cascade):
    for number, stage in enumerate(cascade.stages[1:], 1):
        left = sum(len(cascade.detector(number).candidates(scene.image)) for scene in SCENES)
        assert stage.survivors == min(left, RECIPE.negatives) > 0


def test_later_stages_score_only_survivors(cascade):
    seen = []

    class Counting:
        def decision_function(self, features):
            seen.append(len(features))
            return cascade.stages[2].linear.decision_function(features)

    whole = cascade.detector()
    replace(whole, stages=(whole.stages[0], hf.Stage(Counting()))).candidates(IMAGE)
    one, two = (len(cascade.detector(number).candidates(IMAGE)) for number in (1, 2))
    assert 0 < sum(seen) == two < one


@pytest.mark.parametrize("sampling", ["random", "grid"])
def test_training_goes_on_when_nothing_survives(sampling):
    assert train([None] * 3, 0.5, RECIPE.but(sampling=sampling)).stages[-1].survivors == 0


def test_a_cascade_can_lose_nothing():
    assert train([None, None], lose=0).passes(FACES).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("weights", "lose", "says"),
    [([], 0.01, "one stage"), ([0], 0.01, "weights"), ([5], 1, "share")],
)
def test_bad_settings_are_refused(weights, lose, says):
    with pytest.raises(hf.HogfaceError, match=says):
        train(weights, lose)
