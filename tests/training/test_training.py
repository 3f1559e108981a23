import tracemalloc

import numpy as np
import pytest
from sklearn.svm import LinearSVC

import hogface as hf
from hogface.course.datasets import practice
from hogface.detection.stages import corrected
from hogface.training.augmentation import Augmentation, warp
from hogface.training.rounds import training_rounds
from hogface.training.sampling import negative_boxes
from hogface.vision.boxes import sizes

RECIPE = hf.Recipe(negatives=300, scales=[1, 0.7, 0.5])


@pytest.fixture(scope="module")
def scenes():
    return practice.scenes("non-face")


def rounds(recipe, scenes, learn=None):
    negatives = hf.negative_patches(recipe, scenes)
    return list(training_rounds(recipe, practice.faces(), negatives, scenes, learn))


@pytest.fixture(scope="module")
def detector(scenes):
    return rounds(RECIPE, scenes)[0].detector


@pytest.mark.parametrize("lam", [0.001, 0.01, 0.1])
def test_the_svm_reaches_scikit_learns_optimum(lam):
    random = np.random.default_rng(0)
    labels = np.where(random.random(1500) < 0.4, 1, -1)
    features = (random.normal(1, 0.4, (1500, 40)) + 0.08 * labels[:, None]).astype(np.float32)

    def objective(weights, bias):
        return (
            lam / 2 * weights @ weights + (1 - labels * (features @ weights + bias)).clip(0).mean()
        )

    ours = hf.train_svm(features, labels, lam)
    theirs = LinearSVC(loss="hinge", C=1 / (lam * 1500), intercept_scaling=10, max_iter=10**6)
    theirs.fit(features - features.mean(axis=0), labels)
    bias = theirs.intercept_[0] - theirs.coef_[0] @ features.mean(axis=0)
    best = objective(theirs.coef_[0], bias)
    assert objective(ours.weights, ours.bias) == pytest.approx(best, rel=0.01)


def test_the_svm_needs_both_classes():
    with pytest.raises(hf.HogfaceError, match="both"):
        hf.train_svm(np.ones((3, 2)), [1, 1, 1])


def test_training_finds_held_out_faces(detector):
    test = practice.scenes("test")
    assert hf.evaluate(detector.detect_all(test), test).ap > 85


def test_a_seed_fixes_the_result_at_any_thread_count(scenes, monkeypatch):
    recipe, templates = RECIPE.but(mining="replace", mining_threshold=-1), []
    for threads, seed in (1, 0), (3, 0), (3, 1):
        monkeypatch.setattr("hogface._support.threads.thread_count", lambda _, n=threads: n)
        templates.append(rounds(recipe.but(seed=seed), scenes)[-1].detector.template)
    np.testing.assert_array_equal(templates[0], templates[1])
    assert not np.allclose(templates[0], templates[2])


def test_the_three_ways_to_sample_negatives(scenes):
    boxes, _ = negative_boxes(RECIPE, scenes, 500)
    assert len(boxes) == 500
    assert (boxes >= 0).all() and (boxes <= np.array([240, 180, 240, 180]) + 1e-9).all()
    assert 36 <= sizes(boxes).min() < 38 and 150 < sizes(boxes).max() <= 180
    boxes, picture = negative_boxes(RECIPE.but(sampling="corner"), scenes, 500)
    assert (boxes == [0, 0, 36, 36]).all() and len(set(picture)) == len(scenes)
    boxes, _ = negative_boxes(RECIPE.but(sampling="grid"), scenes[:1], 500)
    assert len(boxes) == 6 * 5 + 5 * 4 + 4 * 3


def test_grid_negatives_are_windows_of_the_map(scenes):
    recipe = RECIPE.but(sampling="grid")
    boxes, _ = negative_boxes(recipe, scenes[:1], 300)
    features, _ = hf.examples(recipe, hf.negative_patches(recipe, scenes[:1]))
    (index,) = np.flatnonzero((boxes == [36, 72, 72, 108]).all(axis=1))
    np.testing.assert_allclose(
        features[index], hf.hog(scenes[0].image)[12:18, 6:12].ravel(), atol=1e-5
    )


def test_mining_keeps_the_hardest_of_all_scenes(detector, scenes):
    every = np.concatenate([detector.detect(scene.image, -1).scores for scene in scenes])
    mined = hf.hard_negatives(detector, scenes, -1, limit=7)
    np.testing.assert_array_equal(mined.scores, np.sort(every)[::-1][:7])
    expected = hf.crop(scenes[mined.picture[3]].image, mined.boxes[3])[0]
    np.testing.assert_array_equal(mined.patches[3], expected)
    assert (
        np.bincount(hf.hard_negatives(detector, scenes, -np.inf, per_picture=2).picture).max() == 2
    )


def test_labelled_and_ignored_objects_are_never_mined(detector):
    scene = practice.scenes("test")[3]
    split = hf.Scene("", scene.image, scene.boxes[:2], scene.boxes[2:])
    mined = hf.hard_negatives(detector, [split], -1, suppress=False)
    assert len(mined) and hf.iou(mined.boxes, scene.boxes).max() < 0.3
    assert hf.iou(detector.candidates(scene.image, -1).boxes, scene.boxes).max(axis=0).min() > 0.3


def test_mining_ten_times_the_pictures_takes_the_same_memory(detector, scenes, monkeypatch):
    monkeypatch.setattr("hogface._support.threads.thread_count", lambda _: 1)
    peaks = []
    for copies in 1, 1, 10:  # the first run loads the kernels
        tracemalloc.start()
        hf.hard_negatives(detector, scenes * copies, -np.inf, limit=500, suppress=False)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


@pytest.mark.parametrize("policy", ["replace", "add", "top"])
def test_each_policy_trains_on_what_it_mined(policy, detector, scenes):
    seen = []

    def learn(features, labels):
        seen.append(features[labels < 0])
        return detector

    mined = rounds(RECIPE.but(mining=policy, mining_threshold=-0.5), scenes, learn)[1].mined
    assert len(seen[1]) == (300 if policy == "replace" else 300 + len(mined))
    hardest = RECIPE.hog.describe(mined.patches[:1])
    assert [np.isclose(rows, hardest, atol=1e-5).all(axis=1).any() for rows in seen] == [
        False,
        True,
    ]


@pytest.mark.parametrize("aspect", [None, 1, 3])
def test_a_warps_deltas_lead_back_to_the_object(aspect):
    y, x = np.mgrid[:300, :400] + 0.5
    ellipse = (255 * (np.hypot((x - 170) / 2, y - 140) < 30)).astype(np.uint8)
    most = Augmentation(degrees=10, shift=0.2, zoom=0.2, reshape=0.3, mirror=True)
    boxes, crop = np.tile([110.0, 110, 230, 170], (30, 1)), hf.Crop((80, 80), context=4)
    random = np.random.default_rng(0)
    patches, deltas, _ = warp([hf.Pyramid(ellipse)] * 30, boxes, crop, most, random, aspect)
    windows = np.tile([30.0, 30, 50, 50], (30, 1))
    for patch, box in zip(patches, corrected(windows, deltas), strict=True):
        rows, columns = np.nonzero(patch > 127)
        np.testing.assert_allclose(
            [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], box, atol=1
        )


def test_a_recipe_with_no_faces_is_refused():
    with pytest.raises(hf.HogfaceError, match="no faces to train on"):
        hf.positive_patches(hf.Recipe(caltech=False))
