"""Changing close-ups, and counting the heads that are still found."""

import numpy as np
import pytest

import hogface as hf
from hogface import course


@pytest.fixture(scope="module")
def close_ups():
    return course.head_close_ups([course.photo("astronaut"), course.photo("hopper")])


def test_a_close_up_has_its_head_in_the_middle_half_and_small_heads_are_left_out():
    image = np.zeros((200, 300), np.uint8)
    image[60:124, 100:164] = 200
    scene = hf.Scene("square", image, np.array([[100.0, 60, 164, 124], [0, 0, 31, 31]]))
    (close_up,) = course.head_close_ups([scene], head=32)
    np.testing.assert_array_equal(close_up, np.pad(np.full((32, 32), 200), 16))


def test_tilt_is_anticlockwise_about_the_centre(close_ups):
    np.testing.assert_array_equal(course.tilt(close_ups[0], 90), np.rot90(close_ups[0]))


@pytest.mark.parametrize(
    ("change", "amount"),
    [(course.tilt, 0), (course.shrink, 64), (course.blur, 0), (course.add_noise, 0)],
)
def test_no_change_changes_nothing(close_ups, change, amount):
    np.testing.assert_array_equal(change(close_ups[0], amount), close_ups[0])


def test_blur_and_noise_have_the_deviation_that_is_asked_for():
    line = np.zeros((41, 41), np.uint8)
    line[:, 20] = 255
    spread = np.average((np.arange(41) - 20) ** 2, weights=course.blur(line, 3)[20]) ** 0.5
    assert spread == pytest.approx(3, abs=0.15)
    grey = np.full((128, 128), 128, np.uint8)
    assert course.add_noise(grey, 20).std() == pytest.approx(20, abs=0.5)
    np.testing.assert_array_equal(course.add_noise(grey, 20), course.add_noise(grey, 20))
    assert (course.add_noise(grey * 0, 20) < 128).all()  # clipped, not wrapped round


def test_small_heads_are_found_only_when_they_are_looked_for(close_ups):
    models = {"default": hf.load()}
    table = course.robustness(models, close_ups, course.shrink, [64, 14])
    assert table["default"].to_dict() == {64: 100, 14: 0}
    assert course.robustness(models, close_ups, course.shrink, [14], min_size=14).iat[0, 0] > 0


def test_a_face_away_from_the_middle_does_not_count(close_ups):
    def aside(close_up, pixels):
        return np.pad(close_up, ((0, pixels), (0, pixels)), "edge")

    assert len(hf.load().detect(aside(close_ups[0], 128)))
    assert course.robustness({"default": hf.load()}, close_ups, aside, [128]).iat[0, 0] == 0


def test_bad_input_is_refused(close_ups):
    for change in course.shrink, course.blur, course.add_noise:
        with pytest.raises(hf.HogfaceError, match="or more, not -1"):
            change(close_ups[0], -1)
    with pytest.raises(hf.HogfaceError, match="no labelled head of 500 px"):
        course.head_close_ups([course.photo()], 500)
    with pytest.raises(hf.HogfaceError, match="no close-ups"):
        course.robustness({"default": hf.load()}, close_ups[:0], course.tilt, [0])
