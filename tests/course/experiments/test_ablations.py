import numpy as np
import pytest

import hogface as hf
from hogface import course
from hogface.course.datasets.framings import FRAMINGS

QUICK = hf.Recipe(scales=[1, 0.6])

pytestmark = pytest.mark.usefixtures("practice_data_and_an_empty_cache")


def distance(first, second):
    return np.linalg.norm(first.template - second.template) / np.linalg.norm(second.template)


def test_training_again_in_the_same_order_changes_nothing():
    assert distance(course.train_again(QUICK, QUICK.seed), hf.train(QUICK)) == 0


def test_the_order_matters_far_more_to_a_solver_that_stops_early():
    solved = distance(course.train_again(QUICK, 1), course.train_again(QUICK, 2))
    stopped = distance(
        course.train_again(QUICK, 1, passes=1), course.train_again(QUICK, 2, passes=1)
    )
    assert 0 < 5 * solved < stopped


def test_training_from_the_map_adds_the_mined_windows_with_their_surroundings():
    recipe = QUICK.but(mining="top", mining_top=3, mining_threshold=-1)
    scenes = hf.load_scenes("non-face")
    mined = hf.hard_negatives(hf.train(QUICK), scenes, -1, per_picture=3, margin=12).patches
    patches = course.training_patches(recipe)

    def trained_with(hard):
        return hf.Detector(recipe, hf.train_svm(*hf.examples(recipe, *patches, hard)))

    assert distance(course.train_from_map(recipe), trained_with(mined)) == 0
    assert distance(course.train_from_map(recipe), trained_with(mined[:, 12:-12, 12:-12])) > 0.05


@pytest.mark.parametrize("mirror", [True, False])
def test_a_named_framing_and_its_box_give_the_same_template(mirror):
    recipe = QUICK.but(mirror=mirror)
    named = hf.train(recipe.but(caltech=False, lfw="all", framing="tight"))
    assert distance(course.train_framed(recipe, FRAMINGS["tight"]), named) == 0


def test_controls_refuse_what_they_cannot_do():
    with pytest.raises(hf.HogfaceError, match="top"):
        course.train_from_map(QUICK.but(mining="replace"))
    with pytest.raises(hf.HogfaceError, match="passes"):
        course.train_again(QUICK, 0, passes=0)


def test_a_reported_figure_ignores_only_what_makes_no_difference():
    assert course.reported_ap(hf.DENSE.but(seed=4, framing="whole")) == 86.7
    assert course.reported_ap(course.DENSE_LFW.but(framing="head")) == 86.2
    assert course.reported_ap(course.DENSE_LFW.but(lfw=2000)) == 87.6
    assert course.reported_ap(course.DENSE_LFW.but(lfw=2000, framing="head")) is None


def test_a_reported_gain_is_over_the_baseline_that_the_report_used():
    assert course.reported_gain(hf.DENSE.but(mining="replace"), hf.DENSE) == 0.9
    assert course.reported_gain(hf.DENSE.but(cell_size=4), hf.DENSE) == 4.8
    assert course.reported_gain(hf.DENSE.but(mining="top"), hf.DENSE) is None
