"""A detector: a template or a network proposes windows, stages rescore them, NMS keeps the best."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._support.arrays import Floats, Integers
from .._support.errors import HogfaceError, require_number
from .._support.progress import progress
from .._support.threads import in_threads, libraries_on_one_thread, thread_count
from ..formats.arguments import as_scenes
from ..formats.scenes import Scene
from ..vision.boxes import Detections, resized
from ..vision.images import as_grey
from ..vision.pyramid import Pyramid
from .network import Network
from .proposals import propose
from .recipe import SCAN_PARAMETERS, Recipe
from .scan import BAND_WINDOWS, Band, bands, batched, search_scales
from .scorers import Linear
from .stages import CHUNK, Stage
from .windows import score_windows, window_counts, window_features

#: Below so many pixels, starting threads for one picture costs more than it saves.
WORTH_THREADS = 600_000

THRESHOLDS = "threshold", "propose_above"


@dataclass(frozen=True, eq=False)
class Detector:
    """Finds one kind of object in pictures.

    recipe: the features, the window and the scan.
    linear: the template that scores every window. With none, every window goes to the stages.
    network: a proposal network, which scores every window in the template's place.
    stages: rescore, in turn, the windows that score over `propose_above`.
    threshold: the score that `detect` asks for unless told otherwise.
    scores: figures that were measured when it was trained, by name.

    >>> detector = hf.load("linear")
    >>> len(detector.detect(image)), len(detector.but(threshold=50).detect(image))
    (1, 0)
    """

    recipe: Recipe
    linear: Linear | None
    stages: tuple[Stage, ...] = ()
    propose_above: float = -1.0
    threshold: float = 0.0
    scores: Mapping[str, float] = field(default_factory=dict)
    network: Network | None = None

    def __post_init__(self) -> None:
        if self.network and (self.linear or not all(stage.view for stage in self.stages)):
            raise HogfaceError("a proposal network goes with no template, and stages with a view")
        if not (self.linear or self.network or self.stages):
            raise HogfaceError("a detector needs a template, a proposal network or a stage")
        if not (self.linear or self.network) and self.stages[0].carry:
            raise HogfaceError("with no template, the first stage has no score to carry")
        for name in THRESHOLDS:
            require_number(name, getattr(self, name))
        if self.linear is not None and self.linear.weights.size != math.prod(self.recipe.shape):
            raise HogfaceError(
                f"the template has {self.linear.weights.size:,} weights, but the recipe's "
                f"windows have {math.prod(self.recipe.shape):,} features"
            )
        cutting = [stage.view is not None for stage in self.stages]
        if cutting != sorted(cutting):
            raise HogfaceError("stages that read the HoG map must come before those with a view")

    @property
    def template(self) -> Floats:
        """The template's weights, laid out as a window is: ``(rows, columns, channels)``."""
        if self.linear is None:
            raise HogfaceError('this detector has no template; of the shipped ones, "linear" has')
        return self.linear.weights.reshape(self.recipe.shape)

    @property
    def floor(self) -> float:
        """The lowest score that `detect_all` lists, since a PR curve needs the weak ones too."""
        return self.recipe.floor

    def but(self, **changes: Any) -> "Detector":
        """This detector with another `threshold`, `floor` or scan. Nothing is retrained."""
        own = {name: changes.pop(name) for name in THRESHOLDS if name in changes}
        for name in changes.keys() - SCAN_PARAMETERS:
            raise HogfaceError(
                f"a trained detector can change only {', '.join(THRESHOLDS + SCAN_PARAMETERS)}; "
                f"for another {name}, change the recipe and train again"
            )
        return replace(self, recipe=self.recipe.but(**changes), **own)

    def detect(
        self,
        image: ArrayLike,
        threshold: float | None = None,
        min_size: float | None = None,
        threads: int | None = None,
    ) -> Detections:
        """The objects in a picture, strongest first.

        `min_size` is the shorter side, in pixels, of the smallest object to look for. A small one
        enlarges the picture, and a large one is quick. `threads` defaults to one for each core.
        """
        return self._reported(self.suppress(self.windows(image, threshold, min_size, threads)))

    def detect_all(self, scenes: Sequence[Scene], threads: int | None = None) -> list[Detections]:
        """What `evaluate` needs: each scene's detections, right down to the `floor`."""
        scenes = as_scenes(scenes)

        def scan(scene: Scene) -> Detections:
            return self.detect(scene.image, self.floor, threads=1)

        with libraries_on_one_thread:
            return list(progress(in_threads(scan, scenes, threads), "Scanning", len(scenes)))

    def candidates(
        self,
        image: ArrayLike,
        threshold: float | None = None,
        min_size: float | None = None,
        threads: int | None = None,
    ) -> Detections:
        """What `detect` finds before non-maximum suppression."""
        return self._reported(self.windows(image, threshold, min_size, threads))

    def windows(
        self,
        image: ArrayLike,
        threshold: float | None = None,
        min_size: float | None = None,
        threads: int | None = None,
    ) -> Detections:
        """The scan itself: every window that scores over the threshold, with no `box_scale`."""
        threshold = self.threshold if threshold is None else threshold
        require_number("the threshold", threshold)
        with libraries_on_one_thread:
            pyramid = Pyramid(image)
            picture = pyramid.octaves[0]
            scales = search_scales(self.recipe, picture.shape, min_size)
            enlarged = picture.size * max([1, *scales]) ** 2
            threads = min(thread_count(threads), 1 + int(enlarged // WORTH_THREADS))
            first = self.propose_above if self.stages else threshold
            if self.network:
                found = propose(self.network, self.recipe, pyramid, scales, first, threads)
            else:
                parts = bands(self.recipe, pyramid, scales, threads)
                jobs = batched(parts, Band.windows, BAND_WINDOWS)
                found = Detections.join(in_threads(partial(self._scan, first), jobs, threads))
            for stage in self.stages:
                if stage.view is not None:
                    found = stage.look_again(pyramid, found, threads)
        return found.above(threshold) if self.stages else found

    def suppress(self, found: Detections) -> Detections:
        """Those that the recipe's non-maximum suppression keeps, strongest first."""
        if self.recipe.suppression is None or not len(found):
            return found.suppressed(self.recipe.overlap, self.recipe.centre_rule)
        kept = self.recipe.suppression(found.boxes.copy(), found.scores.copy())
        return found[_as_indices(kept, len(found))].strongest()

    def score_map(self, image: ArrayLike) -> Floats:
        """The first score of every window of a picture at its own scale, unpadded."""
        cells = self.recipe.descriptor.map(as_grey(image))
        if self.network:
            return self.network(cells[:, :, None])[:, :, 0, 0]
        return self._score(cells.transpose(2, 0, 1), 1)

    def searched_sizes(
        self, shape: tuple[int, ...], min_size: float | None = None
    ) -> tuple[float, float] | None:
        """The smallest and largest object looked for in a picture of ``(height, width)`` pixels.

        There are none if the picture is smaller than the smallest.
        """
        scales = search_scales(self.recipe, shape, min_size)
        side = min(self.recipe.size) * self.recipe.box_scale
        return (side / max(scales), side / min(scales)) if scales else None

    def _reported(self, found: Detections) -> Detections:
        if self.recipe.box_scale == 1:
            return found
        return Detections(resized(found.boxes, self.recipe.box_scale), found.scores)

    def _score(self, planes: Floats, step: int) -> Floats:
        bias = self.linear.bias if self.linear else 0.0
        return score_windows(planes, self.template, bias, step)

    def _propose(self, band: Band, threshold: float) -> tuple[Detections, Integers, Floats]:
        """The band's windows that pass the template, their places in its map, and that map."""
        planes, above = band.planes()
        if self.linear is None:
            every = np.full(window_counts(planes, self.recipe.shape), np.inf, np.float32)
            scores = every[:: band.step, :: band.step]
        else:
            scores = self._score(planes, band.step)
        return *band.pick(scores, above, float(threshold)), planes

    def _scan(self, threshold: float, parts: list[Band]) -> Detections:
        """The bands' windows that pass the template and the stages that read the map."""
        readers = [stage for stage in self.stages if stage.view is None]
        if not readers:
            return Detections.join(self._propose(band, threshold)[0] for band in parts)

        def described() -> Iterator[tuple[Detections, Floats]]:
            for found, places, planes in (self._propose(band, threshold) for band in parts):
                for start in range(0, len(found), CHUNK):
                    chunk = slice(start, start + CHUNK)
                    yield found[chunk], window_features(planes, self.recipe.shape, places[chunk])

        survivors = []
        # Small levels have few windows each, so a stage takes several levels' at once.
        for batch in batched(described(), lambda part: len(part[0]), CHUNK):
            found = Detections.join(part[0] for part in batch)
            features = np.concatenate([part[1] for part in batch]) if batch[1:] else batch[0][1]
            for number, stage in enumerate(readers, 1):
                if len(found):
                    found, passed = stage.judge(features, found)
                    features = features[passed] if number < len(readers) else features
            survivors.append(found)
        return Detections.join(survivors)

    def __repr__(self) -> str:
        width, height = self.recipe.size
        steps: list[object] = [self.linear or self.network or "every window"]
        steps += ["its mirror image" if one.mirror else one.scorer for one in self.stages]
        return (
            f"Detector({width}×{height} px window, {self.recipe.cell_size} px cells, "
            f"{', then '.join(map(str, steps))}, threshold {self.threshold:.2f})"
        )


def _as_indices(kept: Any, count: int) -> Integers:
    """What the reader's own suppression returned for `count` boxes, checked."""
    with suppress(ValueError):  # rows of several lengths, such as (boxes, scores)
        array = np.asarray(kept)
        whole = array.dtype.kind in "iu" or not array.size
        if array.ndim == 1 and whole and ((array >= 0) & (array < count)).all():
            return np.unique(array).astype(int)
    raise HogfaceError(
        "suppression(boxes, scores) must return the indices of the boxes to keep: a list of "
        f"whole numbers from 0 to {count - 1}, not {' '.join(repr(kept).split()):.60}"
    )
