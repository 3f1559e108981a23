import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hogface as hf
from hogface import Verdict
from hogface.course.experiments import uncertainty

BOX = [10, 10, 50, 50]
ELSEWHERE = [100, 100, 140, 140]


def scene(*boxes, ignored=()):
    return hf.Scene(
        "", np.zeros((1, 1), np.uint8), np.reshape(boxes, (-1, 4)), np.reshape(ignored, (-1, 4))
    )


def found(*rows):
    rows = np.array(rows, float).reshape(-1, 5)
    return hf.Detections(rows[:, :4], rows[:, 4])


def random_set(seed, levels=6):
    random = np.random.default_rng(seed)

    def boxes(count):
        corner = random.integers(0, 5, (count, 2)) * 12.0
        return np.hstack([corner, corner + 30])

    scenes = [scene(*boxes(random.integers(1, 4))) for _ in range(5)]
    return [hf.Detections(boxes(8), random.integers(0, levels, 8) * 1.0) for _ in scenes], scenes


@pytest.mark.real_data
def test_equals_the_courses_evaluator():
    path = Path(__file__).parents[1] / "reference/synthetic_detections.csv"
    rows = np.loadtxt(path, str, delimiter=",", skiprows=1)
    scenes = hf.load_scenes("test")
    result = hf.evaluate([found(*rows[rows[:, 0] == s.name, 1:]) for s in scenes], scenes)
    assert result.ap == pytest.approx(61.7362, abs=1e-4)
    assert (result.hits, result.false_positives) == (425, 716)
    assert (result.verdicts == Verdict.DUPLICATE).sum() == 284
    assert result.recall_at(10) == pytest.approx(100 * 93 / 511)


def test_a_false_positive_above_the_only_hit_halves_ap():
    result = hf.evaluate([found([*BOX, 0.9]), found([*BOX, 0.8])], [scene(), scene(BOX)])
    assert (result.ap, result.recall_at(0), result.recall_at(1)) == (50, 0, 100)


def test_ap_is_the_area_under_the_envelope():
    scenes = [scene(BOX), scene(), scene(), scene(BOX), scene(BOX), scene(BOX)]
    result = hf.evaluate([found([*BOX, -rank]) for rank in range(5)] + [found()], scenes)
    assert result.ap == pytest.approx(100 * (1 + 3 / 5 + 3 / 5) / 4)
    assert list(result.object_scores()) == [0, -3, -4, -np.inf]
    assert result.threshold_for(0.9) == -0.5
    assert result.above(result.threshold_for(0.6)).hits == 3


def test_each_verdict():
    crowd = [200, 0, 400, 200]
    detections = found([*BOX, 1], [*BOX, 2], [*ELSEWHERE, 3], [*crowd, 4], [210, 10, 230, 30, 5])
    verdicts, hit = hf.judge(detections, replace(scene(BOX, ignored=[crowd]), crowds=[crowd]))
    assert list(verdicts) == [Verdict.DUPLICATE, Verdict.HIT, Verdict.FALSE, *[Verdict.IGNORED] * 2]
    assert list(hit) == [-1, 0, -1, -1, -1]


def test_an_ignored_box_is_neither_hit_nor_miss():
    scenes = [scene(BOX, ignored=[ELSEWHERE])]
    assert hf.evaluate([found([*BOX, 1])], scenes).ap == 100
    assert hf.evaluate([found([*BOX, 1], [*ELSEWHERE, 2])], scenes).ap == 100


def test_no_detections_score_zero_and_no_objects_are_an_error():
    assert hf.evaluate([found()], [scene(BOX)]).ap == 0
    with pytest.raises(hf.HogfaceError, match="no object"):
        hf.evaluate([found([*BOX, 1])], [scene()])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 10**6))
def test_ap_depends_only_on_the_ranking_and_not_on_row_order(seed):
    detections, scenes = random_set(seed)
    order = np.random.default_rng(seed).permutation(8)
    shuffled = [hf.Detections(d.boxes, np.exp(d.scores))[order] for d in detections]
    assert hf.evaluate(shuffled[::-1], scenes[::-1]).ap == hf.evaluate(detections, scenes).ap


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 10**6))
def test_the_bootstrap_centres_on_the_evaluations_own_figures(seed):
    result = hf.evaluate(*random_set(seed))
    assert hf.estimate(result).mean == pytest.approx(result.ap)
    assert hf.estimate(result, uncertainty.recall_at(3)).mean == pytest.approx(result.recall_at(3))
    assert hf.estimate(result, uncertainty.detection_count).mean == 40


def test_the_interval_is_that_of_resampling_the_pictures():
    detections, scenes = random_set(1, levels=1000)
    draws = np.random.default_rng(5).integers(5, size=(600, 5))
    aps = [hf.evaluate([detections[i] for i in d], [scenes[i] for i in d]).ap for d in draws]
    estimate = hf.estimate(hf.evaluate(detections, scenes))
    np.testing.assert_allclose(
        [estimate.low, estimate.high], np.percentile(aps, [2.5, 97.5]), atol=4
    )


def test_pairing_cancels_the_luck_of_the_pictures():
    detections, scenes = random_set(2)
    result = hf.evaluate(detections, scenes)
    same = hf.compare(result, result)
    assert (same.low, same.high) == (0, 0)
    assert hf.estimate(result).high - hf.estimate(result).low > 10
    assert hf.compare(result, hf.evaluate([found()] * 5, scenes)).low > 0


def test_a_scene_takes_one_bare_box_and_a_colour_picture():
    one = hf.Scene("", np.zeros((60, 70, 3), np.uint8), BOX, [ELSEWHERE])
    result = hf.evaluate([found([*BOX, 1], [*ELSEWHERE, 2])], [one])
    assert (result.objects, result.ap, one.image.shape) == (1, 100, (60, 70))


def test_an_object_in_a_crowd_can_still_be_hit():
    crowded = replace(scene(BOX, ignored=[[9, 9, 50, 50]]), crowds=[[9, 9, 50, 50]])
    verdicts, _ = hf.judge(found([9, 9, 50, 50, 2], [*BOX, 1]), crowded)
    assert list(verdicts) == [Verdict.HIT, Verdict.IGNORED]


def test_one_scene_one_pair_and_a_function_will_do():
    one, pair = scene(BOX), ([BOX], [1])
    for form in found([*BOX, 1]), pair, [pair], iter([pair]), lambda image: pair:
        assert hf.evaluate(form, one).ap == hf.evaluate([pair], [one]).ap == 100


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (([found([50, 10, 10, 50, 1])], [scene(BOX)]), "x0 ≤ x1"),
        (([found([*BOX, 1])], [scene([50, 10, 10, 50])]), "labelled boxes must be"),
        ((found([*BOX, 1]), [scene(BOX)] * 2), "2 scenes but detections for 1"),
        (([scene(BOX)], [found([*BOX, 1])]), "scenes are wanted"),
        ((None, [scene(BOX)]), "not a NoneType"),
        (([found()], [scene(BOX)], "0.5"), "must be a number"),
    ],
)
def test_a_wrong_argument_is_named(arguments, says):
    with pytest.raises(hf.HogfaceError, match=says):
        hf.evaluate(*arguments)


def test_memory_grows_with_the_sum_of_labels_and_detections():
    corners = np.random.default_rng(0).random((2000, 2)) * 1e5
    truth = np.hstack([corners, corners + 30])
    tracemalloc.start()
    result = hf.evaluate((np.tile(truth, (4, 1)), np.ones(8000)), scene(*truth))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.hits, result.false_positives) == (2000, 6000)
    assert peak < 30e6  # one table of all the pairs is 128 MB
