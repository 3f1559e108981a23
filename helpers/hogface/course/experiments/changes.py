"""How detection falls off as the same faces are tilted, shrunk, blurred or made noisy.

A *close-up* is a square picture whose middle half is a head. A *change* takes one close-up and
an amount, and returns another close-up, of any size.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

import cv2
import numpy as np
import pandas as pd

from ..._support.arrays import Pixels
from ..._support.errors import HogfaceError
from ..._support.progress import progress
from ...detection.detector import Detector
from ...detection.own_detectors import DetectorLike, OwnDetector, as_detector
from ...formats.scenes import Scene
from ...vision.boxes import DEFAULT_IOU, iou, resized, sizes
from ...vision.pyramid import crop
from .cache import cached
from .sweeps import labelled

Change = Callable[[Pixels, float], Pixels]


def head_close_ups(scenes: Sequence[Scene], head: int = 64) -> Pixels:
    """A close-up of each labelled head of `head` pixels or more, shrunk to that size."""
    if head < 1:
        raise HogfaceError(f"a head must be 1 px or more, not {head}")
    large = [(scene, scene.boxes[sizes(scene.boxes).min(axis=1) >= head]) for scene in scenes]
    cut = [crop(scene.image, resized(boxes, 2), 2 * head) for scene, boxes in large if len(boxes)]
    if not cut:
        raise HogfaceError(f"these scenes have no labelled head of {head} px or more")
    return np.concatenate(cut)


def tilt(close_up: Pixels, degrees: float) -> Pixels:
    """Turned anticlockwise about its centre."""
    side = len(close_up)
    turn = cv2.getRotationMatrix2D(((side - 1) / 2, (side - 1) / 2), degrees, 1)
    turned = cv2.warpAffine(close_up, turn, (side, side), borderMode=cv2.BORDER_REFLECT)
    return np.asarray(turned, np.uint8)


def shrink(close_up: Pixels, head: float) -> Pixels:
    """Resized so that the head is so many pixels wide."""
    if not head >= 1:
        raise HogfaceError(f"a head must be 1 px or more, not {head}")
    side = round(2 * head)
    return np.asarray(cv2.resize(close_up, (side, side), interpolation=cv2.INTER_AREA), np.uint8)


def blur(close_up: Pixels, sigma: float) -> Pixels:
    """Blurred by a Gaussian whose standard deviation is `sigma` pixels."""
    _check_deviation(sigma)
    return np.asarray(cv2.GaussianBlur(close_up, (0, 0), sigma), np.uint8) if sigma else close_up


def add_noise(close_up: Pixels, sigma: float) -> Pixels:
    """With Gaussian noise whose standard deviation is `sigma` grey levels."""
    _check_deviation(sigma)
    # Seeded by the pixels, so that each face has noise of its own, and the same on every run.
    noise = np.random.default_rng(int(close_up.sum())).normal(0, sigma, close_up.shape)
    return (close_up + noise).round().clip(0, 255).astype(np.uint8)


def robustness(
    detectors: Mapping[str, DetectorLike],
    close_ups: Pixels,
    change: Change,
    amounts: Iterable[float],
    min_size: float | None = None,
) -> pd.DataFrame:
    """The percentage of the heads that are found, each detector at its own threshold.

    The table has a row for each amount of the change, and a column for each detector.
    """
    if not len(close_ups):
        raise HogfaceError("there are no close-ups to change")
    rows, models = {}, [as_detector(one) for one in detectors.values()]
    for amount in progress(list(amounts), "Changing and scanning"):
        changed = np.array([change(close_up, amount) for close_up in close_ups])
        rows[amount] = [_percent_found(one, changed, min_size) for one in models]
    return labelled(pd.DataFrame(rows, index=list(detectors)).T)


@cached
def _percent_found(
    detector: Detector | OwnDetector, close_ups: Pixels, min_size: float | None
) -> float:
    height, width = close_ups.shape[1:3]
    head = resized([0, 0, width, height], 0.5)
    found = (detector.detect(close_up, min_size=min_size) for close_up in close_ups)
    return 100 * float(np.mean([(iou(one.boxes, head) >= DEFAULT_IOU).any() for one in found]))


def _check_deviation(sigma: float) -> None:
    if not sigma >= 0:
        raise HogfaceError(f"a standard deviation must be 0 or more, not {sigma}")
