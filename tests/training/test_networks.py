from dataclasses import replace

import numpy as np
import pytest

import hogface as hf
from hogface.course.datasets import practice
from hogface.training.backpropagation import (
    DELTA_UNIT,
    DELTA_WEIGHT,
    NetworkLearner,
    loss_gradient,
)
from hogface.training.thresholds import balanced_threshold

LAYERS = [
    (hf.Filters(16, side=5),),
    (hf.Filters(16, side=1), hf.Filters(32, stride=2), hf.Filters(16, side=2)),
]

PROPOSAL = hf.StageConfig(
    layers=(hf.Filters(16, side=1), hf.Filters(16, stride=2), hf.Filters(16, side=4)),
    object_size=24,
    patches=120_000,
    augmentation=hf.Augmentation(shift=0.26, zoom=0.3, mirror=True),
    negatives=2000,
    rate=0.008,
)


def learner_and_batch(hidden):
    random = np.random.default_rng(0)
    learner = NetworkLearner(3, hidden, 0, random)
    learner.last.weights.values[:] = random.normal(0, 0.3, learner.last.weights.values.shape)
    return learner, random.standard_normal((5, 5, 24, 3), np.float32) + 1, random


@pytest.mark.parametrize("hidden", LAYERS)
def test_gradients_equal_finite_differences(hidden):
    learner, maps, random = learner_and_batch(hidden)
    positive, deltas = np.arange(24) % 2 == 0, random.normal(0, 0.2, (24, 4))

    def loss():
        outputs = learner.forward(maps).astype(float)
        off = abs(outputs[:, 1:] - deltas / DELTA_UNIT)
        huber = np.where(off < 1, off**2 / 2, off - 0.5).sum(axis=1)
        logistic = np.logaddexp(0, np.where(positive, -1, 1) * outputs[:, 0])
        return (logistic + DELTA_WEIGHT * huber * positive).mean()

    learner.backward(loss_gradient(learner.forward(maps), positive, deltas) / 24)
    for parameter in learner.parameters:
        length = np.linalg.norm(parameter.gradient)
        step = 5e-4 * parameter.gradient / length
        parameter.values += step
        above = loss()
        parameter.values -= 2 * step
        slope = (above - loss()) / 1e-3
        parameter.values += step
        assert slope == pytest.approx(length, rel=0.02)


@pytest.mark.parametrize("hidden", LAYERS)
def test_the_finished_network_has_the_batch_normalisation_folded_in(hidden):
    learner, maps, _ = learner_and_batch(hidden)
    for _ in range(300):
        expected = learner.forward(maps) * [1, *[DELTA_UNIT] * 4]
    np.testing.assert_allclose(learner.network()(maps)[0, 0], expected, atol=0.01)


def test_deltas_fit_the_boxes_and_a_seed_repeats():
    scenes, test = practice.scenes("training"), practice.scenes("test")
    plan = hf.Plan(proposal=PROPOSAL, second=replace(PROPOSAL, patches=8000), smallest=36)
    alone, both = hf.train_cascade(plan, hf.objects_of(scenes), scenes)
    unmoved = replace(alone, network=alone.network.without_deltas())
    before, after = (hf.evaluate(d.detect_all(test), test, iou=0.7).ap for d in (unmoved, alone))
    assert after > before + 10
    assert hf.evaluate(both.detect_all(test), test).ap > 80

    short = [replace(plan, second=None, seed=seed).reduced(0.05) for seed in (0, 0, 1)]
    once, again, other = (
        next(hf.train_cascade(one, hf.objects_of(scenes), scenes)).network.layers[0].weights
        for one in short
    )
    assert np.array_equal(once, again) and not np.array_equal(once, other)


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: hf.Filters(20), "multiple of 16"),
        (lambda: replace(PROPOSAL, patches=0), "patches"),
        (lambda: replace(PROPOSAL, layers=()), "needs a layer"),
        (lambda: hf.Plan(proposal=replace(PROPOSAL, object_size=25)), "multiple of 4"),
        (lambda: hf.Plan(proposal=PROPOSAL).reduced(0), "share"),
    ],
)
def test_a_plan_that_cannot_work_is_refused(make, says):
    with pytest.raises(hf.HogfaceError, match=says):
        make()


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_from_a_few_objects_is_near_the_best_for_many(seed):
    def scored(count):
        boxes = np.arange(4 * count)[:, None] * [20, 0, 20, 0] + [0, 0, 10, 10]
        scores = np.append(random.normal(4, 2, count), random.normal(-3, 2, 3 * count))
        return hf.evaluate([(boxes, scores)], [hf.Scene("", np.zeros((9, 9)), boxes[:count])])

    def f1(result):
        return 200 * result.hits / (result.hits + result.false_positives + result.objects)

    random = np.random.default_rng(seed)
    threshold, many = balanced_threshold(scored(15)), scored(500)
    assert f1(many.above(threshold)) > max(f1(many.above(t / 4)) for t in range(-8, 16)) - 5
