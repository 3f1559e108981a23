"""Checks for chapter 1: a histogram of directions, and what changes to a picture do to HoG."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...vision.hog import hog
from .checking import attempt, close, exercise, expect


@exercise
def soft_histogram(answer: Callable[..., Any]) -> None:
    def histogram(angles: list[float], magnitudes: list[float]) -> Any:
        return np.asarray(attempt(answer, np.array(angles), np.array(magnitudes)))

    bins = np.eye(18)
    given = histogram([45.0], [2.0])
    expect(given.shape == (18,), "Return 18 sums, one for each direction.")
    expect(
        close(given, 1.5 * bins[2] + 0.5 * bins[3]),
        "45° is a quarter of the way from bin 2 to bin 3, so a magnitude of 2 gives them 1.5 "
        "and 0.5: the nearer bin gets more.",
    )
    expect(
        close(histogram([350.0], [2.0]), bins[17] + bins[0]),
        "Directions wrap round: 350° lies between bin 17 and bin 0.",
    )
    expect(
        close(histogram([20.0, 20.0, 30.0], [1.0, 2.0, 4.0]), 5 * bins[1] + 2 * bins[2]),
        "Votes for one bin must add up. `sums[bins] += votes` counts a repeated index once.",
    )


@exercise
def negative_picture(answer: Any) -> None:
    image = np.random.default_rng(0).integers(0, 256, (36, 36), np.uint8)
    cells, inverted = hog(image), hog(255 - image)
    order = np.asarray(answer)
    expect(order.shape == (31,), "Give 31 channel numbers.")
    moved = cells[..., order]
    expect(
        close(moved[..., :18], inverted[..., :18]),
        "Look at the directed channels: every gradient now points the opposite way.",
    )
    expect(
        close(moved[..., 18:], inverted[..., 18:]),
        "Look at channels 18 to 30: can they tell a direction from its opposite?",
    )
