import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

import hogface as hf
from hogface import course
from hogface.detection import detector as detector_module
from hogface.detection import scan
from hogface.detection.network import Layer, Network


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def random_detector(**parameters):
    recipe = hf.Recipe(**parameters)
    weights = np.random.default_rng(1).standard_normal(np.prod(recipe.shape), np.float32)
    return hf.Detector(recipe, hf.Linear(weights, 0.5), threshold=-np.inf)


def plain_scan(detector, image):
    recipe = detector.recipe
    padded = np.pad(image, recipe.padding * recipe.cell_size, "edge")
    windows = sliding_window_view(hf.hog(padded, recipe.cell_size), recipe.shape)[:, :, 0]
    scores = np.tensordot(windows, detector.template, 3)[:: recipe.step, :: recipe.step] + 0.5
    corner = np.indices(scores.shape)[::-1].reshape(2, -1).T * recipe.step - recipe.padding
    return np.hstack([corner * recipe.cell_size, corner * recipe.cell_size + recipe.size]), scores


@settings(derandomize=True, deadline=None, max_examples=60)
@given(*map(st.integers, (40, 40, 2, 2, 2, 1, 0), (130, 70, 6, 6, 6, 4, 3)))
def test_bands_score_every_window_as_one_plain_map_would(h, w, cell, rows, columns, step, padding):
    detector = random_detector(
        window=(columns * cell, rows * cell), cell_size=cell, scales=[1], step=step, padding=padding
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "BAND_WINDOWS", 10)
        patch.setattr(scan, "BAND_ROWS", 3)
        found = detector.candidates(noise(h, w))
    boxes, scores = plain_scan(detector, noise(h, w))
    np.testing.assert_allclose(found.boxes, boxes)
    np.testing.assert_allclose(found.scores, scores.ravel(), atol=1e-4)


def test_the_score_map_has_the_last_row_and_column():
    detector, image = random_detector(padding=0), noise(48, 60)
    assert detector.score_map(image).shape == (3, 5)
    np.testing.assert_allclose(detector.score_map(image), plain_scan(detector, image)[1], atol=1e-4)


def test_the_step_rule():
    assert [hf.Recipe(step=3).step_at(s) for s in (1, 0.9, 0.7, 0.6, 0.1)] == [3, 2, 2, 1, 1]


@pytest.mark.parametrize("scale", [1.7, 1, 0.77, 0.5, 0.31, 0.13])
def test_a_level_keeps_things_in_their_place(scale):
    y, x = np.mgrid[:301, :411] + 0.5
    spot = 255 * np.exp(-((x - 250) ** 2 + (y - 120) ** 2) / 800)
    level, pixel = hf.Pyramid(spot.round().astype(np.uint8)).level(scale)
    y, x = np.indices(level.shape) + 0.5
    centre = [np.average(x, weights=level), np.average(y, weights=level)] * pixel
    np.testing.assert_allclose(centre, [250, 120], atol=0.2)


def test_small_levels_and_crops_do_not_alias():
    stripes = np.tile(np.array([0, 255], np.uint8), (400, 200))
    assert np.ptp(hf.Pyramid(stripes).level(0.21)[0]) <= 1
    assert np.ptp(hf.crop(stripes, [10, 10, 181, 181])) <= 1


def test_crops_copy_pixels_and_repeat_the_edge():
    image = noise(60, 70)
    expected = np.pad(image, 10, "edge")[5:35, 50:90]
    np.testing.assert_array_equal(hf.crop(image, [40, -5, 80, 25], (40, 30))[0], expected)


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(detector_module, "WORTH_THREADS", 1)
    detector, image = hf.load(), course.photo().image
    one, three = (detector.detect(image, detector.floor, threads=n) for n in (1, 3))
    assert len(one) > 0
    np.testing.assert_array_equal(one.boxes, three.boxes)
    np.testing.assert_array_equal(one.scores, three.scores)


def test_a_stage_on_every_window_equals_the_same_template():
    detector, image = random_detector(step=2, scales=[1, 0.6]), noise(200, 260)
    staged = dataclasses.replace(detector, linear=None, stages=(hf.Stage(detector.linear),))
    np.testing.assert_array_equal(staged.candidates(image).boxes, detector.candidates(image).boxes)
    scores = detector.candidates(image).scores
    np.testing.assert_allclose(staged.candidates(image).scores, scores, atol=1e-4)


class Counting:
    rows = 0

    def decision_function(self, features):
        self.rows += len(features)
        return features[:, 0]


@pytest.mark.parametrize("view", [None, hf.Crop()])
def test_a_later_stage_sees_only_survivors(view):
    detector, image, last = random_detector(), noise(120, 120), Counting()
    bar = float(np.percentile(detector.candidates(image).scores, 80))
    stages = hf.Stage(detector.linear, bar), hf.Stage(last, view=view)
    dataclasses.replace(detector, stages=stages, propose_above=-np.inf).detect(image)
    assert 0 < last.rows == len(detector.candidates(image, bar + 1e-4))


@pytest.mark.parametrize(("mirror", "x"), [(False, 9), (True, -9)])
def test_a_network_moves_boxes_and_carries_scores(mirror, x):
    network = Network((Layer(np.zeros((6, 6, 31, 5)), np.array([2, 0.25, 0, 0, 0])),))
    stage = hf.Stage(network, view=hf.Crop(), carry=0.25, mirror=mirror)
    before = hf.Detections(np.array([[0.0, 0, 36, 36]]), np.array([6.0]))
    after = stage.look_again(hf.Pyramid(noise(50, 50)), before)
    np.testing.assert_allclose([*after.boxes[0], *after.scores], [x, 0, x + 36, 36, 3])


def test_min_size_sets_the_smallest_size_searched():
    detector = random_detector()
    assert detector.searched_sizes((500, 500), 20) == pytest.approx((20, 360))
    assert detector.searched_sizes((10, 500)) is None
    with pytest.raises(hf.HogfaceError, match="limit"):
        detector.searched_sizes((6000, 8000), 4)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"cell_size": 5}, "window=35"),
        ({"cellsize": 4}, "try cell_size"),
        ({"lam": 0}, "lam"),
        ({"scales": [1, -1]}, "scale"),
        ({"scales": 0.5}, "list"),
        ({"sampling": "all"}, "corner"),
        ({"window": 360, "cell_size": 2}, "limit"),
    ],
)
def test_a_bad_recipe_says_why(change, words):
    with pytest.raises(hf.HogfaceError, match=words):
        hf.DENSE.but(**change)


def test_a_band_may_lie_wholly_in_the_padding(monkeypatch):
    monkeypatch.setattr(scan, "BAND_WINDOWS", 50)
    monkeypatch.setattr(scan, "BAND_ROWS", 4)
    detector = random_detector(window=8, cell_size=4, scales=[1], padding=12)
    image = noise(30, 21)
    expected = detector.score_map(np.pad(image, 48, "edge")).ravel()
    np.testing.assert_allclose(detector.candidates(image).scores, expected, atol=1e-4)


def test_one_stage_may_serve_twice():
    detector, image = random_detector(scales=[1]), noise(80, 90)
    stage = hf.Stage(detector.linear, float(np.median(detector.candidates(image).scores)))
    once, twice = (
        dataclasses.replace(detector, stages=(stage,) * count, propose_above=-np.inf)
        for count in (1, 2)
    )
    assert len(once.candidates(image)) > 0
    np.testing.assert_array_equal(twice.candidates(image).boxes, once.candidates(image).boxes)


def test_a_small_min_size_adds_levels_and_keeps_the_recipes_own():
    scales = scan.search_scales(hf.DENSE, (900, 900), 18)
    assert scales[0] == 2 and scales[-10:] == list(hf.DENSE.scales)
    assert max(np.divide(scales[:-10], scales[1:-9])) <= 1 / 0.9
    assert scan.search_scales(hf.DENSE, (900, 900), 36) == list(hf.DENSE.scales)


def test_the_threshold_and_the_floor_are_changed_apart():
    detector, scene = random_detector(), hf.Scene("", noise(90, 90))
    assert (
        len(detector.detect(scene.image)) > 0 == len(detector.but(threshold=50).detect(scene.image))
    )
    assert detector.but(threshold=50).floor == detector.floor
    assert len(detector.but(floor=50).detect_all([scene])[0]) == 0
    assert hf.Recipe(threshold=0.7) == hf.DENSE.but(threshold=0.7) == hf.DENSE.but(floor=0.7)
    assert hf.STRICT.threshold == 0.7


def test_candidates_are_as_large_as_detections_and_mined_windows_are_not():
    plain, image = random_detector(scales=[1]), noise(60, 60)
    scaled = plain.but(box_scale=0.5)
    np.testing.assert_allclose(
        scaled.candidates(image).boxes, hf.resized(plain.candidates(image).boxes, 0.5)
    )
    mined = (hf.hard_negatives(one, hf.Scene("", image), -np.inf) for one in (plain, scaled))
    np.testing.assert_array_equal(*(one.patches for one in mined))


def test_an_enlarged_picture_gets_threads(monkeypatch):
    asked = []
    monkeypatch.setattr(detector_module, "bands", lambda *args: asked.append(args[-1]) or [])
    for min_size in None, 9:
        random_detector().detect(noise(300, 300), min_size=min_size, threads=2)
    assert asked == [1, 2]
