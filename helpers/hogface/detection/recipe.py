"""Every parameter of a detector, as one value."""

import dataclasses
import difflib
import functools
import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np

from .._support.errors import HogfaceError, require_whole
from ..vision.hog import Hog

CHOICES: dict[str, tuple[str, ...]] = {
    "framing": ("head", "tight", "whole"),
    "sampling": ("random", "corner", "grid"),
    "mining": ("none", "replace", "add", "top"),
}

#: What can be changed in a detector that is already trained.
SCAN_PARAMETERS = ("scales", "step", "padding", "threshold", "overlap", "centre_rule", "box_scale")

# A scan asks for its recipe's features at every level, so check each choice only once.
_checked_hog = functools.lru_cache(typed=True)(Hog)

#: The most numbers that may describe one window.
MAX_FEATURES = 50_000


@dataclass(frozen=True)
class Recipe:
    """How to train a detector and how to scan with it. The defaults are the ``dense`` report's.

    Features
        window: the side in pixels, or ``(width, height)``; whole cells each way.
        cell_size, orientations, variant: see `hog`.
    Positives
        caltech: whether to use the Caltech faces.
        mirror: whether to add each face's mirror image.
        lfw: how many LFW faces to add, drawn with replacement after mirroring, or ``"all"``.
        framing: the part of an LFW portrait to use: ``"head"``, ``"tight"`` or ``"whole"``.
        augment: how many randomly disturbed copies of the faces to add.
        balance: whether to resample the positives to the number of negatives.
    Negatives
        negatives: how many.
        sampling: ``"random"`` places and scales, each scene's top-left ``"corner"``, or a
            ``"grid"`` of windows of the HoG map at three scales.
    SVM
        lam: λ in ``λ/2·‖w‖² + mean hinge loss``.
    Hard negatives
        mining: ``"none"``; ``"replace"`` half of the negatives by the hardest detections;
            ``"add"`` every window over the threshold; or add the ``"top"`` few of each scene.
        mining_threshold: the score over which a window is hard.
        mining_top: how many the ``"top"`` policy takes from a scene.
        mining_rounds: how often to mine and train again.
    Scan
        scales: the pyramid's levels. A scale above 1 finds objects smaller than the window.
        step: windows lie ``max(floor(step · min(scale, 1)), 1)`` cells apart.
        padding: how many cells a window may reach beyond the picture's edge.
        threshold: the lowest score that is listed for a PR curve.
        overlap: suppression's limit on IoU.
        centre_rule: whether suppression also drops a box whose centre is in a stronger one.
        box_scale: the side of the reported box, as a multiple of the window's.
    seed
        fixes every random choice.
    """

    window: int | tuple[int, int] = 36
    cell_size: int = 6
    orientations: int = 9
    variant: str = "uoctti"
    caltech: bool = True
    mirror: bool = True
    lfw: int | Literal["all"] = 0
    framing: str = "head"
    augment: int = 0
    balance: bool = False
    negatives: int = 20_000
    sampling: str = "random"
    lam: float = 0.0025
    mining: str = "none"
    mining_threshold: float = 0.0
    mining_top: int = 10
    mining_rounds: int = 1
    scales: tuple[float, ...] = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)
    step: int = 1
    padding: int = 1
    threshold: float = -1.5
    overlap: float = 0.3
    centre_rule: bool = True
    box_scale: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            object.__setattr__(self, field.name, _plain(getattr(self, field.name)))
        self._check_window()
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise HogfaceError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")
        for name in ("caltech", "mirror", "balance", "centre_rule"):
            if getattr(self, name) not in (True, False):
                raise HogfaceError(f"{name} must be True or False, not {getattr(self, name)!r}")
        for name in ("negatives", "mining_top"):
            require_whole(name, getattr(self, name), 1)
        for name in ("augment", "mining_rounds", "seed"):
            require_whole(name, getattr(self, name), 0)
        require_whole("step", self.step, 1, 10_000)
        require_whole("padding", self.padding, 0, 64)
        if self.lfw != "all":
            require_whole('lfw, unless it is "all",', self.lfw, 0)
        if not (self.caltech or self.lfw):
            raise HogfaceError("with caltech=False and lfw=0 there are no faces to train on")
        if not isinstance(self.scales, tuple) or not self.scales:
            raise HogfaceError(f"scales must be a list such as [1.0, 0.5], not {self.scales!r}")
        positive = [("lam", self.lam), ("box_scale", self.box_scale), ("overlap", self.overlap)]
        for name, value in positive + [("each scale", scale) for scale in self.scales]:
            if not (isinstance(value, Real) and 0 < value < math.inf):
                raise HogfaceError(f"{name} must be a number above 0, not {value!r}")
        for name in ("threshold", "mining_threshold"):
            if not isinstance(value := getattr(self, name), Real) or math.isnan(value):
                raise HogfaceError(f"{name} must be a number, not {value!r}")

    def _check_window(self) -> None:
        cell = Hog(self.cell_size, self.orientations, self.variant).cell_size  # which checks them
        if len(self.size) != 2:
            raise HogfaceError(f"window must be one side or (width, height), not {self.window}")
        for side in self.size:
            require_whole("window", side, 3, 1024)
            if side % cell:
                raise HogfaceError(
                    f"a window side of {side} px is not a whole number of {cell} px cells: "
                    f"change the window too, for example to {max(round(side / cell), 1) * cell}"
                )
        if (features := math.prod(self.shape)) > MAX_FEATURES:
            raise HogfaceError(
                f"a window would have {features:,} features, and the limit is {MAX_FEATURES:,}: "
                "use larger cells, a smaller window or fewer orientations"
            )

    @property
    def hog(self) -> Hog:
        """The features."""
        return _checked_hog(self.cell_size, self.orientations, self.variant)

    @property
    def size(self) -> tuple[int, int]:
        """The window's ``(width, height)`` in pixels."""
        return self.window if isinstance(self.window, tuple) else (self.window, self.window)

    @property
    def shape(self) -> tuple[int, int, int]:
        """The template's ``(rows, columns, channels)``."""
        return self.size[1] // self.cell_size, self.size[0] // self.cell_size, self.hog.channels

    def step_at(self, scale: float) -> int:
        """The cells between neighbouring windows at `scale`. Levels above 1 step as 1 does."""
        return max(math.floor(self.step * min(scale, 1) + 1e-9), 1)

    def but(self, **changes: Any) -> "Recipe":
        """This recipe with some parameters changed."""
        names = [field.name for field in dataclasses.fields(self)]
        for name in changes.keys() - names:
            near = difflib.get_close_matches(name, names) or names
            raise HogfaceError(f"a recipe has no parameter {name!r}; try {', '.join(near)}")
        return dataclasses.replace(self, **changes)

    def for_training(self) -> "Recipe":
        """This recipe less all that cannot affect the template, so that recipes can share one."""
        unused = ["step", "threshold", "box_scale"]
        if self.mining == "none" or self.mining_rounds == 0:
            unused += ["mining", "mining_threshold", "mining_top", "mining_rounds"]
            unused += ["scales", "padding", "overlap", "centre_rule"]
        if not self.lfw:
            unused += ["framing"]
        return self.but(**{name: getattr(Recipe, name) for name in unused})


def _plain(value: Any) -> Any:
    """numpy's numbers as Python's and lists as tuples, so that recipes hash, compare and save."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value
