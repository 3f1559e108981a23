from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

import hogface as hf
from hogface import course
from hogface.detection.network import Layer, Network
from hogface.detection.stages import corrected

small = st.integers(1, 3)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(small, small, small, st.integers(1, 70), st.permutations(range(4)), st.integers(0, 999))
def test_a_layer_equals_its_definition_in_any_layout(height, width, stride, count, order, seed):
    random = np.random.default_rng(seed)
    maps = random.standard_normal(random.integers([3, 3, 1, 1], [9, 9, 4, 6]), np.float32)
    weights = random.standard_normal((height, width, maps.shape[3], count), np.float32)
    layer = Layer(weights, random.standard_normal(count, np.float32), stride)
    under = sliding_window_view(maps, (height, width), (0, 1))[::stride, ::stride]
    expected = np.einsum("rcnkyx,yxkf->rcnf", under, weights) + layer.biases
    relaid = maps.transpose(order).copy().transpose(np.argsort(order))
    backwards = maps[::-1].copy()[::-1]
    spread = maps.repeat(2, axis=1)[:, ::2]
    for same in maps, relaid, backwards, spread, maps.astype(float):
        np.testing.assert_allclose(layer(same), expected, atol=1e-4)
    np.testing.assert_allclose(layer(maps, relu=True), expected.clip(0), atol=1e-4)


def test_pooling_keeps_the_strongest_of_each_square():
    maps = np.random.default_rng(0).standard_normal((4, 6, 2, 3), np.float32)
    same = Layer(np.eye(3, dtype=np.float32)[None, None], np.zeros(3, np.float32), pool=2)
    np.testing.assert_array_equal(same(maps), maps.reshape(2, 2, 3, 2, 2, 3).max(axis=(1, 3)))


def test_a_map_of_other_channels_is_refused_and_a_small_one_has_no_places():
    network = hf.load().network
    with pytest.raises(hf.HogfaceError, match="31 channels, and the map has 4"):
        network(np.zeros((20, 20, 1, 4), np.float32))
    assert network(np.zeros((5, 20, 1, 31), np.float32)).shape[0] == 0


def test_sliding_a_network_equals_scoring_each_window():
    network, cells = hf.load().network, hf.hog(course.photo().image[:120, 150:290], 4)
    windows = sliding_window_view(cells, network.shape)[:: network.stride, :: network.stride, 0]
    alone = network.predict(windows.reshape(-1, np.prod(network.shape)))
    np.testing.assert_allclose(network(cells[:, :, None]).reshape(alone.shape), alone, atol=1e-4)


def test_deltas_are_shares_of_the_sides():
    box, double = np.array([[0.0, 0, 10, 20]]), np.log(2)
    np.testing.assert_allclose(
        corrected(box, np.array([[0.5, -0.25, double, 0]])), [[0, -15, 20, 25]]
    )
    np.testing.assert_allclose(corrected(box, np.array([[0, 0, 0, double]])), [[-5, 5, 15, 15]])


@pytest.mark.parametrize("window", [(24, 24), (72, 24), (24, 48)])
def test_a_proposal_is_the_window_in_the_middle_of_what_the_network_sees(window):
    """This network's score is the amount of edge in the middle cell of 11 × 11."""
    weights = np.zeros((11, 11, 31, 1), np.float32)
    weights[5, 5, :18] = 1
    network = Network((Layer(weights, np.zeros(1, np.float32)),))
    detector = hf.Detector(hf.Recipe(window, 4, scales=[1]), None, network=network)
    image = np.zeros((150, 200), np.uint8)
    image[88:92, 58:62] = 255
    found = detector.candidates(image, 0.1)
    middle = np.average((found.boxes[:, :2] + found.boxes[:, 2:]) / 2, 0, found.scores)
    np.testing.assert_allclose(middle, [60, 90], atol=0.1 * max(window))
    np.testing.assert_allclose(found.boxes[0, 2:] - found.boxes[0, :2], window, atol=1)


def test_bands_and_threads_change_no_proposal(monkeypatch):
    detector, image = replace(hf.load(), stages=()), course.collage().image
    whole = detector.candidates(image, -2, threads=1).strongest()
    monkeypatch.setattr("hogface.detection.scan.BAND_WINDOWS", 500)
    monkeypatch.setattr("hogface.detection.scan.BAND_ROWS", 7)
    cut = detector.candidates(image, -2, threads=2).strongest()
    assert len(whole) > 20
    np.testing.assert_allclose(cut.boxes, whole.boxes, atol=0.01)
