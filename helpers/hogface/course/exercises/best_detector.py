"""Checks for chapter 11: box deltas, the receptive field, and what the ReLU is for."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...detection.stages import corrected
from ...vision.boxes import centres, sizes
from .checking import attempt, close, exercise, expect, match, prediction, shown


@exercise
def deltas_between(answer: Callable[..., Any]) -> None:
    windows = np.array([[10.0, 20, 50, 60], [0, 0, 100, 100]])
    deltas = np.array([[0.25, -0.1, 0.4], [-0.05, 0.2, -0.3]])
    faces = corrected(windows, np.pad(deltas, [(0, 0), (0, 1)]))
    given = np.asarray(attempt(answer, windows, faces))
    expect(given.shape == (2, 3), f"Two windows need deltas of shape (2, 3), not {given.shape}.")
    shift, growth = centres(faces) - centres(windows), deltas[:, 2]
    match(
        given[:, :2],
        deltas[:, :2],
        f"From {shown(windows)} to {shown(faces)} the shifts are not {shown(given[:, :2])}.",
        {
            "They run from centre to centre, not from corner to corner.": (
                (faces - windows)[:, :2] / sizes(windows)
            ),
            "Divide by the window's side, not the face's.": shift / sizes(faces),
            "Those are pixels. Divide by the window's side.": shift,
            "They run from the window to the face.": -deltas[:, :2],
        },
    )
    match(
        given[:, 2],
        growth,
        f"The shifts are right, but the growths are not {shown(given[:, 2])}.",
        {"Take the logarithm.": np.exp(growth), "The face's side goes on top.": -growth},
    )


@exercise
def receptive_field(answer: Callable[..., Any]) -> None:
    def field(layers: list[tuple[int, int]]) -> int:
        return (field(layers[1:]) - 1) * layers[0][1] + layers[0][0] if layers else 1

    for layers in [(3, 1)], [(3, 1), (3, 1)], [(2, 2), (3, 2), (3, 1)], [(4, 3), (2, 2), (5, 2)]:
        given, sides = attempt(answer, layers), [side for side, _ in layers]
        match(
            given,
            field(layers),
            f"The layers {layers} see {field(layers)} cells, not {shown(given)}.",
            {
                "Neighbouring filters overlap, so sides do not simply add up.": sum(sides),
                "After a stride of 2, each further cell of a filter reaches 2 cells further.": (
                    sum(sides) - len(sides) + 1
                ),
                "You took the layers in the wrong order.": field(layers[::-1]),
            },
        )


@prediction("with", "without", "both", "neither")
def half_a_face(scores: Mapping[str, Any]) -> tuple[str, str]:
    linear = [name for name, (a, b, mix) in scores.items() if close(mix, (a + b) / 2, 0.01)]
    figures = [
        f"{name.capitalize()} the ReLU, the face scores {a:.1f}, the grass {b:.1f} "
        f"and the mixture {mix:.1f}."
        for name, (a, b, mix) in scores.items()
    ]
    return "both" if linear[1:] else linear[0] if linear else "neither", " ".join(figures)
