"""Checks for chapter 1: a histogram of directions, and what changes to a picture do to HoG."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checking import attempt, exercise, expect, match, shown

BINS = np.eye(18)


def _filled(histogram: Any) -> str:
    return ", ".join(f"{histogram[i]:.4g} in bin {i}" for i in np.flatnonzero(histogram)) or "zeros"


@exercise
def soft_histogram(answer: Callable[..., Any]) -> None:
    def compare(angles: list[float], magnitudes: list[float], right: Any, slips: Any) -> None:
        given = attempt(answer, angles, magnitudes)
        expect(np.shape(given) == (18,), f"Return 18 sums, not the shape {np.shape(given)}.")
        case = f"The angles {shown(angles)} with magnitudes {shown(magnitudes)}"
        match(given, right, f"{case} put {_filled(right)}. You give {_filled(given)}.", slips)

    slips = {
        "The nearer bin gets more.": 0.5 * BINS[2] + 1.5 * BINS[3],
        "A vote is shared between two bins.": 2 * BINS[2],
        "A vote is as large as its magnitude.": 0.75 * BINS[2] + 0.25 * BINS[3],
    }
    compare([45.0], [2.0], 1.5 * BINS[2] + 0.5 * BINS[3], slips)
    compare([75.0], [4.0], BINS[3] + 3 * BINS[4], {})
    wrap = "Directions wrap round: 350° lies between bin 17 and bin 0."
    compare([350.0], [2.0], BINS[17] + BINS[0], {wrap: BINS[17]})
    compare([100.0], [2.0], 2 * BINS[5], {})
    repeated = "Votes for one bin must add up. `sums[bins] += votes` counts a repeated index once."
    compare([25.0, 30.0], [4.0, 2.0], 4 * BINS[1] + 2 * BINS[2], {repeated: BINS[1] + BINS[2]})


@exercise
def negative_picture(answer: Any) -> None:
    order, same = np.array(list(answer)), np.arange(31)
    expect(order.shape == (31,), "Give 31 channel numbers.")
    match(
        order[:18],
        (same[:18] + 9) % 18,
        "The directed channels, 0 to 17, are not in their places.",
        {
            "Every gradient now points the opposite way.": same[:18],
            "A gradient is turned by 180°, and not reflected.": same[17::-1],
        },
    )
    match(order[18:], same[18:], "The directed channels are right. Channels 18 to 30 are not.")
