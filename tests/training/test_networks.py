import numpy as np
import pytest
from scipy.signal import correlate

import hogface as hf
from hogface.course.datasets import practice
from hogface.detection.layers import convolve, pool
from hogface.training.augmentation import Augmentation
from hogface.training.networks import MOVE_UNIT, MOVE_WEIGHT, Filters, NetworkLearner
from hogface.training.plans import Look, NetworkPlan, Plan
from hogface.training.samplers import objects_of
from hogface.training.stagewise import train_cascade

LAYERS = [(5,), (Filters(3, 2), Filters(4, 2, 2), 5)]


def test_convolving_and_pooling_equal_their_definitions():
    random = np.random.default_rng(0)
    maps, filters = random.normal(size=(7, 6, 3, 2)), random.normal(size=(2, 3, 3, 4))
    responses = convolve(maps, filters)
    expected = correlate(maps[..., 1], filters[..., 2], "valid")[..., 0]
    np.testing.assert_allclose(responses[:, :, 2, 1], expected)
    assert pool(responses, 2)[2, 1, 2, 1] == responses[4:6, 2:4, 2, 1].max()


@pytest.mark.parametrize("hidden", LAYERS)
def test_gradients_equal_finite_differences(hidden):
    random = np.random.default_rng(0)
    sample, positive = random.normal(size=(8, 6, 4, 2)), np.arange(8) % 2 == 0
    learner, moves = NetworkLearner(sample, hidden, 0, random), random.normal(0, 0.2, (8, 3))
    features = sample.reshape(8, -1)

    def loss():
        outputs = learner.inner.predict(features)
        off = abs(outputs[:, 1:] - moves / MOVE_UNIT)
        huber = np.where(off < 1, off**2 / 2, off - 0.5).sum(axis=1)
        logistic = np.logaddexp(0, np.where(positive, -1, 1) * outputs[:, 0])
        return (logistic + MOVE_WEIGHT * huber * positive).mean()

    for biases in learner.inner.biases:
        biases += 0.1  # away from the kink that a dead window would sit on
    _, gradients = learner.gradients(features, positive, moves)
    for values, gradient in zip(
        learner.inner.weights + learner.inner.biases, gradients, strict=True
    ):
        for index in random.choice(values.size, 4):
            before = loss()
            values.flat[index] += 1e-4
            assert (loss() - before) / 1e-4 == pytest.approx(gradient.flat[index], abs=2e-3)
            values.flat[index] -= 1e-4


@pytest.mark.parametrize("hidden", LAYERS)
def test_the_finished_network_takes_raw_features(hidden):
    random = np.random.default_rng(0)
    sample = random.normal([1, 3], 0.2, (8, 6, 4, 2)).astype(np.float32)
    learner = NetworkLearner(sample, hidden, 0, random)
    expected = learner.inner.predict(((sample - learner.mean) * learner.gain).reshape(8, -1))
    outputs = learner.network().predict(sample.reshape(8, -1))
    np.testing.assert_allclose(outputs, expected * [1, *[MOVE_UNIT] * 3], atol=5e-3)


def test_a_cascade_fits_its_boxes_better_than_its_template_and_repeats():
    limits = Augmentation(shift=0.15, zoom=0.2, mirror=True)
    recipe = hf.Recipe(24, 4, negatives=1000, scales=hf.geometric_scales(0.75, 5, 0.66))
    network = NetworkPlan((16,), None, limits, 80_000, (Look(-3),))
    plan, scenes = (
        Plan(recipe, Augmentation(), 500, networks=(network,)),
        practice.scenes("training"),
    )
    template, cascade = train_cascade(plan, objects_of(scenes), scenes)
    test = practice.scenes("test")
    before, after = (hf.evaluate(d.detect_all(test), test, iou=0.7).ap for d in (template, cascade))
    assert after > before + 10
    once, again = (
        [*train_cascade(plan.reduced(0.3), objects_of(scenes), scenes)][-1] for _ in "12"
    )
    np.testing.assert_array_equal(*(d.stages[0].scorer.weights[0] for d in (once, again)))
